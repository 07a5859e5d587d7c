package tool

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
func (p *Pipeline) Adopt(ctx context.Context, address, foundKey string) (Adoption, error) {
	url, err := backlog.ParseSpaceURL(address, false)
	if err != nil {
		return Adoption{}, err
	}
	account, heldKey, err := p.workingKey(ctx, url)
	switch {
	case err != nil:
		return Adoption{}, err
	case heldKey == foundKey:
		return Adoption{Account: account}, nil
	case heldKey != "":
		_, err := p.testKey(ctx, url, foundKey)
		return Adoption{Account: account, Kept: true, Refused: backlog.KindOf(err) == backlog.BadKey}, nil
	}
	account, err = p.Login(ctx, url, foundKey, false)
	return Adoption{Account: account}, err
}

// workingKey gives no key for a space that is not stored, has none, or has one that Backlog refuses.
func (p *Pipeline) workingKey(ctx context.Context, url string) (account Account, key string, err error) {
	stored, err := p.config.Store.Load()
	if err != nil || stored.Space(url) == nil {
		return Account{}, "", err
	}
	if key, err = p.config.Store.APIKey(ctx, url); err == nil {
		account, err = p.testKey(ctx, url, key)
	}
	if errors.Is(err, settings.ErrNoKey) || backlog.KindOf(err) == backlog.BadKey {
		return Account{}, "", nil
	}
	return account, key, err
}

// testKey asks Backlog whose key this is, and stores nothing.
func (p *Pipeline) testKey(ctx context.Context, url, key string) (Account, error) {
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
	return accountOf(ctx, client)
}
