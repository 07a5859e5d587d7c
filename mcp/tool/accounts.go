package tool

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/settings"
)

// Account is who a key belongs to.
type Account struct{ URL, Space, User string }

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

func (p *Pipeline) transportFor(stored settings.Settings, space ActiveSpace) (http.RoundTripper, error) {
	if space.Demo {
		return demo.New(demo.Options{}).Transport(), nil
	}
	return backlog.NewTransport(stored.Proxy, func(ctx context.Context) (string, error) {
		return p.config.Store.ProxyPassword(ctx, stored.Proxy)
	})
}

// SetProxy stores a proxy's address, and any password in it in the keychain.
// Empty text leaves the choice to the environment.
func (p *Pipeline) SetProxy(ctx context.Context, text string) error {
	address, err := backlog.ParseProxy(text)
	if err != nil {
		return err
	}
	if address == nil {
		return p.config.Store.SetProxy(ctx, "", "")
	}
	password, given := address.User.Password()
	if given {
		address.User = url.User(address.User.Username())
	}
	return p.config.Store.SetProxy(ctx, address.String(), password)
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

// Login checks a key with Backlog and stores it. A new space starts switched
// on and read-only; a stored one keeps its access.
func (p *Pipeline) Login(ctx context.Context, address, typedKey string, allowHTTP bool) (Account, error) {
	url, err := backlog.ParseSpaceURL(address, allowHTTP)
	if err != nil {
		return Account{}, err
	}
	key, err := backlog.ParseAPIKey(typedKey)
	if err != nil {
		return Account{}, err
	}
	stored, err := p.config.Store.Load()
	if err != nil {
		return Account{}, err
	}
	transport, err := p.transportFor(stored, ActiveSpace{})
	if err != nil {
		return Account{}, err
	}
	client := backlog.NewClient(url, func(context.Context) (string, error) { return key, nil }, transport)
	defer client.Close()
	account, err := accountOf(ctx, client)
	if backlog.KindOf(err) == backlog.BadKey {
		err = backlog.Errorf(backlog.BadKey, "%s refused this API key. Copy it again, or issue a new one, at %s", backlog.Host(url), backlog.APIKeyPage(url))
	}
	if backlog.KindOf(err) == backlog.NotFound {
		err = backlog.Errorf(backlog.NotFound, "There is no Backlog space at %s. Check the address; an on-premise one usually ends in /backlog.", url)
	}
	if err != nil {
		return Account{}, err
	}
	if err := p.config.Store.SetAPIKey(ctx, url, key); err != nil {
		return Account{}, err
	}
	return account, p.config.Store.Update(func(current *settings.Settings) error {
		if current.Space(url) == nil {
			current.Spaces = append(current.Spaces, settings.Space{URL: url, Access: settings.Access{Level: settings.Read}})
			current.On, current.UseDemo = true, false
		}
		current.Space(url).Name, current.Space(url).User = account.Space, account.User
		return nil
	})
}

// Logout removes a space's key and then the space, with its access settings.
func (p *Pipeline) Logout(ctx context.Context, spaceURL string) error {
	if err := p.config.Store.DeleteAPIKey(ctx, spaceURL); err != nil {
		return fmt.Errorf("the key of %s is still stored: %w", spaceURL, err)
	}
	return p.config.Store.Update(func(current *settings.Settings) error {
		current.Spaces = slices.DeleteFunc(current.Spaces, func(space settings.Space) bool { return space.URL == spaceURL })
		return nil
	})
}

// Check tests a served space's key with Backlog, now.
func (p *Pipeline) Check(ctx context.Context, spaceURL string) (Account, error) {
	client, err := p.clientAt(spaceURL)
	if err != nil {
		return Account{}, err
	}
	return accountOf(ctx, client)
}

// Projects lists every project of a served space, hidden ones too. It is for
// the user's own eyes, on the page where access is set.
func (p *Pipeline) Projects(ctx context.Context, spaceURL string) ([]backlog.Project, error) {
	client, err := p.clientAt(spaceURL)
	if err != nil {
		return nil, err
	}
	return client.Session(backlog.Guard{}).Projects().Fresh().All(ctx)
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

func accountOf(ctx context.Context, client *backlog.Client) (Account, error) {
	session := client.Session(backlog.Guard{})
	user, err := session.CheckKey(ctx)
	if err != nil {
		return Account{}, err
	}
	space, err := session.Space(ctx)
	return Account{URL: session.URL(), Space: space.Name, User: user.Name}, err
}
