package tool

import (
	"context"
	"net/http"
	"sync"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/settings"
)

// clientPool keeps one client for each space, until its key or the proxy changes.
type clientPool struct {
	mu      sync.Mutex
	clients map[string]pooledClient
}

type pooledClient struct {
	*backlog.Client
	proxy    string
	revision int
}

func (p *Pipeline) client(state State, space ActiveSpace) (*backlog.Client, error) {
	p.pool.mu.Lock()
	defer p.pool.mu.Unlock()
	held, ok := p.pool.clients[space.URL]
	if ok && (space.Demo || held.proxy == state.Settings.Proxy && held.revision == state.Settings.KeychainRevision) {
		return held.Client, nil
	}
	transport, err := p.transportFor(state.Settings, space)
	if err != nil {
		return nil, err
	}
	if ok {
		held.Close()
	}
	client := backlog.NewClient(space.URL, p.keyFor(space), transport)
	p.pool.clients[space.URL] = pooledClient{client, state.Settings.Proxy, state.Settings.KeychainRevision}
	return client, nil
}

func (p *Pipeline) clientAt(spaceURL string) (*backlog.Client, error) {
	state, err := p.State()
	if err != nil {
		return nil, err
	}
	space, err := state.Space(spaceURL)
	if err != nil {
		return nil, err
	}
	return p.client(state, space)
}

func (p *Pipeline) transportFor(stored settings.Settings, space ActiveSpace) (http.RoundTripper, error) {
	if space.Demo {
		return demo.New(demo.Options{}).Transport(), nil
	}
	return backlog.NewTransport(stored.Proxy, func(ctx context.Context) (string, error) {
		return p.config.Store.ProxyPassword(ctx, stored.Proxy)
	})
}

func (p *Pipeline) keyFor(space ActiveSpace) backlog.KeyFunc {
	return func(ctx context.Context) (string, error) {
		switch {
		case space.Demo:
			return demo.APIKey, nil
		case space.FromEnv:
			env, err := settings.ReadEnvironment()
			if err != nil {
				return "", err
			}
			return backlog.ParseAPIKey(env.APIKey)
		}
		return p.config.Store.APIKey(ctx, space.URL)
	}
}
