package space

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/settings"
)

// Account is who a key belongs to.
type Account struct {
	URL, Space, User string
	KeyInQuery       bool // the host is too old to take the key in a header
}

// SetProxy stores a proxy's address, and any password in it in the keychain.
// Empty text leaves the choice to the environment and the system.
func (r *Registry) SetProxy(ctx context.Context, text string) error {
	address, err := backlog.ParseProxy(text)
	if err != nil {
		return err
	}
	if address == nil {
		return r.store.SetProxy(ctx, "", "")
	}
	password, given := address.User.Password()
	if given {
		address.User = url.User(address.User.Username())
	}
	return r.store.SetProxy(ctx, address.String(), password)
}

// Login checks a key with Backlog and stores it. A new space starts switched
// on and read-only; a stored one keeps its access.
func (r *Registry) Login(ctx context.Context, address, typedKey string, allowHTTP bool) (Account, error) {
	url, err := backlog.ParseSpaceURL(address, allowHTTP)
	if err != nil {
		return Account{}, err
	}
	key, err := backlog.ParseAPIKey(typedKey)
	if err != nil {
		return Account{}, err
	}
	account, err := r.testKey(ctx, url, key)
	if backlog.KindOf(err) == backlog.BadKey {
		err = backlog.Errorf(backlog.BadKey,
			"%s refused this API key. Copy it again, or issue a new one, at %s", backlog.Host(url), backlog.APIKeyPage(url))
	}
	if backlog.KindOf(err) == backlog.NotFound {
		err = backlog.Errorf(backlog.NotFound,
			"There is no Backlog space at %s. Check the address; an on-premise one usually ends in /backlog.", url)
	}
	if err != nil {
		return Account{}, err
	}
	if err := r.store.SetAPIKey(ctx, url, key); err != nil {
		return Account{}, err
	}
	return account, r.store.Update(func(current *settings.Settings) error {
		if current.Space(url) == nil {
			current.Spaces = append(current.Spaces, settings.Space{URL: url, Access: settings.Access{Level: settings.Read}})
			current.On, current.UseDemo = true, false
		}
		stored := current.Space(url)
		stored.Name, stored.User, stored.KeyInQuery = account.Space, account.User, account.KeyInQuery
		return nil
	})
}

// Logout removes a space's key and then the space, with its access settings and every local index of it.
func (r *Registry) Logout(ctx context.Context, spaceURL string) error {
	if err := r.store.DeleteAPIKey(ctx, spaceURL); err != nil {
		return fmt.Errorf("the key of %s is still stored: %w", spaceURL, err)
	}
	removed := r.store.Update(func(current *settings.Settings) error {
		current.Spaces = slices.DeleteFunc(current.Spaces, func(space settings.Space) bool { return space.URL == spaceURL })
		return nil
	})
	return errors.Join(removed, r.TurnIndexOff(spaceURL))
}

// Check tests a served space's key with Backlog, now.
func (r *Registry) Check(ctx context.Context, spaceURL string) (Account, error) {
	client, err := r.ClientAt(spaceURL)
	if err != nil {
		return Account{}, err
	}
	return accountOf(ctx, client)
}

// Projects lists every project of a served space, hidden ones too. It is for
// the user's own eyes, on the page where access is set.
func (r *Registry) Projects(ctx context.Context, spaceURL string) ([]backlog.Project, error) {
	client, err := r.ClientAt(spaceURL)
	if err != nil {
		return nil, err
	}
	projects, err := client.Session(backlog.Guard{ShowsAll: true}).Projects().Fresh().All(ctx)
	for _, project := range projects {
		r.listed.Store(listedProject{spaceURL, project.ID}, project.Key)
	}
	return projects, err
}

type listedProject struct {
	spaceURL string
	id       int64
}

// ListedProjectKey returns the key of a project that Projects has returned in this process, or "".
func (r *Registry) ListedProjectKey(spaceURL string, id int64) string {
	stored, _ := r.listed.Load(listedProject{spaceURL, id})
	key, _ := stored.(string)
	return key
}

func accountOf(ctx context.Context, client *backlog.Client) (Account, error) {
	session := client.Session(backlog.Guard{ShowsAll: true})
	user, err := session.CheckKey(ctx)
	if err != nil {
		return Account{}, err
	}
	space, err := session.Space(ctx)
	return Account{URL: session.URL(), Space: space.Name, User: user.Name, KeyInQuery: client.KeyPlace() == backlog.KeyInQuery}, err
}

// KeyOwner asks Backlog whose key this process holds for a served space.
func (r *Registry) KeyOwner(ctx context.Context, spaceURL string) (backlog.User, error) {
	client, err := r.ClientAt(spaceURL)
	if err != nil {
		return backlog.User{}, err
	}
	return client.Session(backlog.Guard{ShowsAll: true}).CheckKey(ctx)
}
