// Package space says which Backlog spaces are served and with what access, and holds their API clients.
package space

import (
	"context"
	"net/http"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/settings"
)

// Registry knows the spaces that this process serves. It keeps one API client for
// each, until its key or the proxy changes. It is safe for concurrent use.
type Registry struct {
	// SearchPause is the time between two searches while an index fills. Only tests shorten it.
	SearchPause time.Duration

	store    *settings.Store
	demoOnly bool
	demo     demoSpace
	fileText FileText

	mu      sync.Mutex
	clients map[string]pooledClient
	// listed holds the key of each listedProject that Projects has returned.
	listed  sync.Map
	indexes map[string]heldIndex
}

// NewRegistry returns the spaces of a store or, with demoOnly, the demo space in place of any other.
func NewRegistry(store *settings.Store, demoOnly bool) *Registry {
	return &Registry{
		SearchPause: time.Second, store: store, demoOnly: demoOnly, demo: newDemoSpace(),
		clients: map[string]pooledClient{}, indexes: map[string]heldIndex{},
	}
}

// DemoOnly reports whether the demo space is served whatever the settings say.
func (r *Registry) DemoOnly() bool { return r.demoOnly }

type pooledClient struct {
	*backlog.Client
	proxy    string
	keyPlace backlog.KeyPlace
	revision int
}

// Client returns the API client of a space in a state.
func (r *Registry) Client(state State, space Served) (*backlog.Client, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	held, ok := r.clients[space.URL]
	keyPlace := keyPlaceOf(state.Settings, space)
	current := held.proxy == state.Settings.Proxy && held.keyPlace == keyPlace && held.revision == state.Settings.KeychainRevision
	if ok && (space.Demo || current) {
		return held.Client, nil
	}
	transport, err := r.transportFor(state.Settings, space)
	if err != nil {
		return nil, err
	}
	if ok {
		held.Close()
	}
	client := backlog.NewClient(space.URL, r.keyFor(space), transport)
	client.SetKeyPlace(keyPlace)
	client.OnWrite(func(ctx context.Context, path string) { r.noteWrite(ctx, space.URL, path) })
	r.clients[space.URL] = pooledClient{client, state.Settings.Proxy, keyPlace, state.Settings.KeychainRevision}
	return client, nil
}

// keyPlaceOf is what login learned. A space from the environment has had no login, so its first request finds out.
func keyPlaceOf(stored settings.Settings, space Served) backlog.KeyPlace {
	switch known := stored.Space(space.URL); {
	case known == nil:
		return backlog.KeyPlaceUnknown
	case known.KeyInQuery:
		return backlog.KeyInQuery
	}
	return backlog.KeyInHeader
}

// ClientAt returns the API client of the served space with this URL.
func (r *Registry) ClientAt(spaceURL string) (*backlog.Client, error) {
	state, err := r.State()
	if err != nil {
		return nil, err
	}
	space, err := state.Space(spaceURL)
	if err != nil {
		return nil, err
	}
	return r.Client(state, space)
}

func (r *Registry) transportFor(stored settings.Settings, space Served) (http.RoundTripper, error) {
	if space.Demo {
		return r.demo.transport(), nil
	}
	return backlog.NewTransport(stored.Proxy, func(ctx context.Context) (string, error) {
		return r.store.ProxyPassword(ctx, stored.Proxy)
	})
}

func (r *Registry) keyFor(space Served) backlog.KeyFunc {
	return func(ctx context.Context) (string, error) {
		switch {
		case space.Demo:
			return demo.APIKey, nil
		case space.FromEnv:
			env, err := r.store.Environment()
			if err != nil {
				return "", err
			}
			return backlog.ParseAPIKey(env.APIKey)
		}
		return r.store.APIKey(ctx, space.URL)
	}
}
