package space

import (
	"context"
	"errors"

	"backlog-mcp/backlog"
	"backlog-mcp/settings"
)

// Adoption is what became of a key from another program's config file.
type Adoption struct {
	// Account is that of the key that the space now has.
	Account
	// Kept means that the space had another key that works, and still has it.
	Kept bool
	// Refused means that Backlog no longer takes the file's key.
	Refused bool
}

// Adopt is Login for a key that the user did not type, and so never replaces a
// stored key that works. It fails with BadKey only if neither key works.
func (r *Registry) Adopt(ctx context.Context, address, foundKey string) (Adoption, error) {
	url, err := backlog.ParseSpaceURL(address, false)
	if err != nil {
		return Adoption{}, err
	}
	account, heldKey, err := r.workingKey(ctx, url)
	switch {
	case err != nil:
		return Adoption{}, err
	case heldKey == foundKey:
		return Adoption{Account: account}, nil
	case heldKey != "":
		_, err := r.testKey(ctx, url, foundKey)
		return Adoption{Account: account, Kept: true, Refused: backlog.KindOf(err) == backlog.BadKey}, nil
	}
	account, err = r.Login(ctx, url, foundKey, false)
	return Adoption{Account: account}, err
}

// workingKey gives no key for a space that is not stored, has none, or has one that Backlog refuses.
func (r *Registry) workingKey(ctx context.Context, url string) (account Account, key string, err error) {
	stored, err := r.store.Load()
	if err != nil || stored.Space(url) == nil {
		return Account{}, "", err
	}
	if key, err = r.store.APIKey(ctx, url); err == nil {
		account, err = r.testKey(ctx, url, key)
	}
	if errors.Is(err, settings.ErrNoKey) || backlog.KindOf(err) == backlog.BadKey {
		return Account{}, "", nil
	}
	return account, key, err
}

// testKey asks Backlog whose key this is, and stores nothing.
func (r *Registry) testKey(ctx context.Context, url, key string) (Account, error) {
	stored, err := r.store.Load()
	if err != nil {
		return Account{}, err
	}
	transport, err := r.transportFor(stored, Served{})
	if err != nil {
		return Account{}, err
	}
	client := backlog.NewClient(url, func(context.Context) (string, error) { return key, nil }, transport)
	defer client.Close()
	client.SetKeyPlace(backlog.KeyPlaceUnknown)
	return accountOf(ctx, client)
}
