// Package doctor checks what the server needs in order to work, and says how to mend what is wrong.
package doctor

import (
	"context"
	"errors"
	"os"
	"slices"

	"backlog-mcp/app/autostart"
	"backlog-mcp/app/clients"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// Status is how bad a finding is.
type Status int

// The statuses, from best to worst.
const (
	OK Status = iota
	Warning
	Failed
)

// Check is one finding. A translation goes by Code, and fills in Subject and Cause.
type Check struct {
	Topic   string // settings, keychain, proxy, network, key, port, client or login; in a full check also space, tool or backlog
	Subject string // a host, port, path, count, or the name of a client, tool or field
	Status  Status
	Code    string // one of Codes
	Detail  string // in English
	Fix     string // in English; "" if there is nothing to do
	Cause   string // the underlying error, which Detail does not repeat
	Client  string // the id of the client that it is about
}

// Run makes every check. It changes no setting and no client's file, and sends Backlog only reads.
func Run(ctx context.Context, host *host.Host) []Check {
	store := host.Store
	state, err := host.Spaces.State()
	if errors.Is(err, settings.ErrUnreadable) { // every other check starts from the settings
		return []Check{found("settings_unreadable", store.Path(), err)}
	}
	parts := []func() []Check{
		func() []Check { return []Check{checkSettings(store, state, err)} },
		func() []Check { return []Check{checkKeychain(ctx, store, state)} },
		func() []Check { return checkProxy(ctx, state) },
	}
	for _, space := range state.Spaces {
		parts = append(parts, func() []Check { return checkSpace(ctx, host.Spaces, space) })
	}
	parts = append(parts,
		func() []Check { return []Check{checkPort(ctx, state.Settings.Port)} },
		func() []Check { return checkClients(ctx, host, state.Settings) },
		checkLogin)

	// Together, so that a locked keychain and a dead network are waited for once.
	results := make([][]Check, len(parts))
	var running safe.Group
	for i, part := range parts {
		running.Go(func() error {
			results[i] = part()
			return nil
		})
	}
	if err := running.Wait(); err != nil {
		results = append(results, []Check{found("check_crashed", "", nil)})
	}
	return slices.Concat(results...)
}

func checkSettings(store *settings.Store, state space.State, err error) Check {
	switch {
	case err != nil:
		return found("environment_bad", "", err)
	case len(state.Spaces) == 0:
		return found("no_space", "", nil)
	case !state.On:
		return found("switched_off", "", nil)
	}
	return found("settings_ok", store.Path(), nil)
}

func checkKeychain(ctx context.Context, store *settings.Store, state space.State) Check {
	// "No such key" shows that the keychain answers, without a write.
	_, err := store.APIKey(ctx, "doctor")
	unused := len(state.Spaces) > 0 && (state.Spaces[0].FromEnv || state.Spaces[0].Demo)
	switch {
	case err == nil || errors.Is(err, settings.ErrNoKey):
		return found("keychain_ok", "", nil)
	case unused && os.Getenv(settings.TokenVariable) != "":
		return found("keychain_not_needed", "", nil)
	case unused:
		return found("keychain_unused", "", errors.Unwrap(err))
	}
	return found("keychain_failed", "", errors.Unwrap(err))
}

func checkLogin() []Check {
	if executable, err := clients.Executable(); err == nil && autostart.Stale(executable) {
		return []Check{found("login_stale", "", nil)}
	}
	return nil
}
