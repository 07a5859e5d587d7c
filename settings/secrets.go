package settings

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"backlog-mcp/settings/keychain"
)

const (
	tokenAccount = "http-token"
	proxyAccount = "proxy "
)

// ErrNoKey marks a space whose API key the keychain does not hold.
var ErrNoKey = errors.New("no API key is stored")

// cachedSecret spares a trip to the keychain on each call, until any process changes a secret.
type cachedSecret struct {
	revision int
	value    string
}

// Secret returns what the keychain holds for an account, or keychain.ErrNotFound.
func (s *Store) Secret(ctx context.Context, account string) (string, error) {
	settings, err := s.Load()
	if err != nil {
		return "", err
	}
	held, _ := s.secrets.Load(account)
	if secret, ok := held.(cachedSecret); ok && secret.revision == settings.KeychainRevision {
		return secret.value, nil
	}
	value, err := s.keychain.Get(ctx, account)
	if err == nil {
		s.secrets.Store(account, cachedSecret{settings.KeychainRevision, value})
	}
	return value, err
}

// SetSecret stores a secret, and has running processes read theirs again.
func (s *Store) SetSecret(ctx context.Context, account, value string) error {
	return s.changeSecret(func() error { return s.keychain.Set(ctx, account, value) })
}

// DeleteSecret removes a secret, if there is one.
func (s *Store) DeleteSecret(ctx context.Context, account string) error {
	err := s.changeSecret(func() error { return s.keychain.Delete(ctx, account) })
	if errors.Is(err, keychain.ErrNotFound) {
		return nil
	}
	return err
}

func (s *Store) changeSecret(change func() error) error {
	// With unreadable settings, other processes could not be told of the change.
	if _, err := s.Load(); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	return s.Update(func(settings *Settings) error {
		settings.KeychainRevision++
		return nil
	})
}

// APIKey returns the key that is bound to a space's URL.
func (s *Store) APIKey(ctx context.Context, spaceURL string) (string, error) {
	key, err := s.Secret(ctx, spaceURL)
	if errors.Is(err, keychain.ErrNotFound) {
		return "", fmt.Errorf("%w for %s. Enter it in the backlog-mcp app, or run: backlog-mcp login %[2]s", ErrNoKey, spaceURL)
	}
	return key, withKeyAdvice(err)
}

// SetAPIKey stores the key of a space.
func (s *Store) SetAPIKey(ctx context.Context, spaceURL, key string) error {
	return withKeyAdvice(s.SetSecret(ctx, spaceURL, key))
}

// DeleteAPIKey removes the key of a space, if there is one.
func (s *Store) DeleteAPIKey(ctx context.Context, spaceURL string) error {
	return s.DeleteSecret(ctx, spaceURL)
}

func withKeyAdvice(err error) error {
	if errors.Is(err, keychain.ErrUnusable) {
		return fmt.Errorf("%w. Unlock it and try again, or set %s and %s, which need no keychain", err, URLVariable, KeyVariable)
	}
	return err
}

// ProxyPassword returns the password that is bound to a proxy's address, or "".
func (s *Store) ProxyPassword(ctx context.Context, address string) (string, error) {
	password, err := s.Secret(ctx, proxyAccount+address)
	if errors.Is(err, keychain.ErrNotFound) {
		return "", nil
	}
	return password, err
}

// SetProxy stores a proxy's address and, unless it is empty, its password.
// The password of the address before it is removed.
func (s *Store) SetProxy(ctx context.Context, address, password string) error {
	if password != "" {
		if err := s.SetSecret(ctx, proxyAccount+address, password); err != nil {
			return err
		}
	}
	var earlier string
	err := s.Update(func(settings *Settings) error {
		earlier, settings.Proxy = settings.Proxy, address
		return nil
	})
	if err != nil || earlier == address || !strings.Contains(earlier, "@") {
		return err
	}
	return s.DeleteSecret(ctx, proxyAccount+earlier)
}

// Token returns the HTTP bearer token, and makes one on first need.
func (s *Store) Token(ctx context.Context) (string, error) {
	if token := tidy(s.getenv(TokenVariable)); token != "" {
		return token, nil
	}
	token, err := s.Secret(ctx, tokenAccount)
	if errors.Is(err, keychain.ErrNotFound) {
		token, err = s.firstToken(ctx)
	}
	if errors.Is(err, keychain.ErrUnusable) {
		return "", fmt.Errorf("%w. Unlock it and try again, or set %s to a token of your own", err, TokenVariable)
	}
	return token, err
}

// firstToken takes a lock, so that two processes that start together end up with the same token.
func (s *Store) firstToken(ctx context.Context) (string, error) {
	unlock, err := s.lock("token.lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	token, err := s.Secret(ctx, tokenAccount)
	if errors.Is(err, keychain.ErrNotFound) {
		return s.NewToken(ctx)
	}
	return token, err
}

// NewToken replaces the HTTP bearer token. Running servers stop taking the old one.
func (s *Store) NewToken(ctx context.Context) (string, error) {
	if tidy(s.getenv(TokenVariable)) != "" {
		return "", fmt.Errorf("the token comes from %s; change it there", TokenVariable)
	}
	token := rand.Text()
	if err := s.SetSecret(ctx, tokenAccount, token); err != nil {
		return "", err
	}
	return token, nil
}
