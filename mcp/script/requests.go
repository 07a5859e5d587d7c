package script

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/script/stored"
	"backlog-mcp/mcp/script/web"
	"backlog-mcp/mcp/tool"
)

// requests are one run's HTTP requests.
type requests struct {
	library *Library
	call    *tool.Call
	// name is the package's.
	name     string
	secrets  []Secret
	readOnly bool

	// client is made at the first request, since reading secrets may bring up the keychain's prompt.
	client *web.Client
	// lastOrigin is where the latest request went.
	lastOrigin web.Origin
	// acted describes each request that may have changed something.
	acted []string
}

func (r *requests) open(ctx context.Context) error {
	if r.client != nil {
		return nil
	}
	secrets, err := r.library.secretValues(ctx, r.secrets)
	if err != nil {
		return err
	}
	proxy, err := r.library.spaces.Proxy()
	if err != nil {
		return err
	}
	r.client = &web.Client{Permit: r.permit, Sending: r.note, Secrets: secrets, ReadOnly: r.readOnly, Network: web.SystemNetwork(proxy)}
	return nil
}

// permit reads the switch and the user's list again for each request.
func (r *requests) permit(origin web.Origin) error {
	state, err := r.library.spaces.State()
	if err != nil {
		return err
	}
	if !state.On {
		return refusal.ErrOff
	}
	if isSpaceHost(state, origin) {
		return refusal.New(refusal.Origin, fmt.Sprintf("%s is a connected Backlog space, so no request was sent. "+
			"A script reaches it through its entities and require('backlog').", origin))
	}
	network, err := stored.Read[Network](r.library.networkFile(r.name))
	if err != nil || slices.Contains(network.Allowed, origin) {
		return err
	}
	if err := r.library.noteRefusal(r.name, origin); err != nil {
		slog.Warn("a refused origin will not be offered in the window", "package", r.name, "cause", err)
	}
	return refusal.New(refusal.Origin, fmt.Sprintf("The package %s may not reach %s, so no request was sent there. "+
		"The user can allow it under Tools in the backlog-mcp app.", r.name, origin))
}

func (r *requests) note(origin web.Origin) {
	r.lastOrigin = origin
	r.call.NoteOrigin(string(origin))
}

func (r *requests) check(ctx context.Context, request web.Request) (struct{}, error) {
	if err := r.open(ctx); err != nil {
		return struct{}{}, err
	}
	return struct{}{}, asRefusal(r.client.Check(ctx, request))
}

func (r *requests) send(ctx context.Context, request web.Request) (web.Response, error) {
	if err := r.open(ctx); err != nil {
		return web.Response{}, err
	}
	r.lastOrigin = ""
	response, err := r.client.Do(ctx, request)
	if r.lastOrigin != "" && !request.IsRead() {
		r.acted = append(r.acted, request.Method+" to "+string(r.lastOrigin))
	}
	return response, asRefusal(err)
}

func asRefusal(err error) error {
	if errors.Is(err, web.ErrReadOnly) {
		return refusal.New(refusal.ReadOnly, err.Error())
	}
	return err
}

// withWhatWasSent tells the model of the requests that calling again would repeat.
func (r *requests) withWhatWasSent(err error) error {
	if len(r.acted) == 0 {
		return err
	}
	return fmt.Errorf("%w\nThese HTTP requests (%d) had already been sent, and another call would send them again: %s.",
		err, len(r.acted), strings.Join(slices.Compact(slices.Clone(r.acted)), "; "))
}

func (r *requests) close() {
	if r.client != nil {
		r.client.Close()
	}
}
