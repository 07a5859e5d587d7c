package doctor

import (
	"context"
	"errors"
	"strings"
	"sync"

	"backlog-mcp/app/clients"
	"backlog-mcp/mcp/host"
	"backlog-mcp/settings"
)

func checkClients(ctx context.Context, host *host.Host, current settings.Settings) []Check {
	store := host.Store
	entry, err := clients.LocalEntry(store.Home(), current)
	if err != nil {
		return []Check{found("program_path", "", err)}
	}
	token := sync.OnceValues(func() (string, error) { return store.Token(ctx) })
	seen, _ := host.Log.LastSeen() // with no record, no client has connected
	var checks []Check
	anyAdded := false
	for _, client := range clients.All() {
		status, _ := client.InspectWithToken(entry, token)
		if !status.Found {
			continue
		}
		anyAdded = anyAdded || status.State == clients.Added || status.State == clients.Moved
		_, connected := client.LastSeen(seen)
		add := func(code string, cause error) {
			check := found(code, client.Name, cause)
			check.Client = client.ID
			check.Fix = strings.NewReplacer("{client}", client.ID, "{http}", httpFlag(status)).Replace(check.Fix)
			checks = append(checks, check)
		}
		if code := clientCode(status, connected); code != "" {
			add(code, status.Err)
		}
		switch {
		case errors.Is(status.Warning, clients.ErrUTF16):
			add("client_utf16", nil)
		case errors.Is(status.Warning, clients.ErrBOM):
			add("client_bom", nil)
		case errors.Is(status.Warning, clients.ErrNotStrict):
			add("client_not_strict", nil)
		}
		if status.Nulab != nil {
			add("client_nulab_key", nil)
		}
	}
	if !anyAdded {
		checks = append(checks, found("no_client", "", nil))
	}
	return checks
}

func httpFlag(status clients.Status) string {
	if status.HTTP {
		return " --http"
	}
	return ""
}

func clientCode(status clients.Status, connected bool) string {
	switch {
	case status.State == clients.Unreadable:
		return "client_unreadable"
	case status.State == clients.NotAdded:
		return "client_not_added"
	case status.State == clients.Taken && status.Nulab != nil && status.Nulab.Name == clients.ServerName:
		return "" // client_nulab_key says it
	case status.State == clients.Taken:
		return "client_name_taken"
	case status.State == clients.Moved:
		return "client_" + string(status.Reason)
	case status.Disabled:
		return "client_disabled"
	case !connected:
		return "client_never_seen"
	}
	return "client_connected"
}
