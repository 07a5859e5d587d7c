package settings

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/zalando/go-keyring"
	"golang.org/x/sync/singleflight"
)

const (
	keychainService = "backlog-mcp"
	tokenAccount    = "http-token"
	proxyAccount    = "proxy "
	// A locked keychain blocks on its password prompt, perhaps for ever.
	keychainTimeout = 5 * time.Second
)

var (
	// ErrKeychain marks a keychain that is missing, locked or not answering.
	ErrKeychain = errors.New("the OS keychain cannot be used")
	// ErrNoKey marks a secret that the keychain does not hold.
	ErrNoKey = errors.New("no API key is stored")
)

// APIKey returns the key that is bound to a space's URL.
func (s *Store) APIKey(ctx context.Context, spaceURL string) (string, error) {
	key, err := s.secret(ctx, spaceURL)
	if errors.Is(err, ErrNoKey) {
		return "", fmt.Errorf("%w for %s. Enter it in the backlog-mcp app, or run: backlog-mcp login %[2]s", err, spaceURL)
	}
	return key, withKeyAdvice(err)
}

// SetAPIKey stores the key of a space.
func (s *Store) SetAPIKey(ctx context.Context, spaceURL, key string) error {
	return withKeyAdvice(s.changeSecret(ctx, func() error { return keyring.Set(keychainService, spaceURL, key) }))
}

// DeleteAPIKey removes the key of a space, if there is one.
func (s *Store) DeleteAPIKey(ctx context.Context, spaceURL string) error {
	return s.deleteSecret(ctx, spaceURL)
}

func (s *Store) deleteSecret(ctx context.Context, account string) error {
	err := s.changeSecret(ctx, func() error { return keyring.Delete(keychainService, account) })
	if errors.Is(err, ErrNoKey) {
		return nil
	}
	return err
}

// ProxyPassword returns the password that is bound to a proxy's address, or "".
func (s *Store) ProxyPassword(ctx context.Context, address string) (string, error) {
	password, err := s.secret(ctx, proxyAccount+address)
	if errors.Is(err, ErrNoKey) {
		return "", nil
	}
	return password, err
}

// SetProxy stores a proxy's address and, unless it is empty, its password.
// The password of the address before it is removed.
func (s *Store) SetProxy(ctx context.Context, address, password string) error {
	if password != "" {
		if err := s.changeSecret(ctx, func() error { return keyring.Set(keychainService, proxyAccount+address, password) }); err != nil {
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
	return s.deleteSecret(ctx, proxyAccount+earlier)
}

// Token returns the HTTP bearer token, and makes one on first need.
func (s *Store) Token(ctx context.Context) (string, error) {
	if token := tidy(os.Getenv(TokenVariable)); token != "" {
		return token, nil
	}
	token, err := s.secret(ctx, tokenAccount)
	if errors.Is(err, ErrNoKey) {
		// Two processes that start together must end up with the same token.
		err = s.locked("token.lock", func() (err error) {
			if token, err = s.secret(ctx, tokenAccount); errors.Is(err, ErrNoKey) {
				token, err = s.NewToken(ctx)
			}
			return err
		})
	}
	if errors.Is(err, ErrKeychain) {
		return "", fmt.Errorf("%w. Unlock it and try again, or set %s to a token of your own", err, TokenVariable)
	}
	return token, err
}

// NewToken replaces the HTTP bearer token. Running servers stop taking the old one.
func (s *Store) NewToken(ctx context.Context) (string, error) {
	if tidy(os.Getenv(TokenVariable)) != "" {
		return "", fmt.Errorf("the token comes from %s; change it there", TokenVariable)
	}
	token := rand.Text()
	if err := s.changeSecret(ctx, func() error { return keyring.Set(keychainService, tokenAccount, token) }); err != nil {
		return "", err
	}
	return token, nil
}

func withKeyAdvice(err error) error {
	if errors.Is(err, ErrKeychain) {
		return fmt.Errorf("%w. Unlock it and try again, or set %s and %s, which need no keychain", err, URLVariable, KeyVariable)
	}
	return err
}

// secretCache spares a keychain round trip on each call. Failures are not kept.
type secretCache struct {
	values  sync.Map // account → revisedSecret
	reading singleflight.Group
}

type revisedSecret struct {
	revision int
	value    string
}

func (s *Store) secret(ctx context.Context, account string) (string, error) {
	settings, err := s.Load()
	if err != nil {
		return "", err
	}
	held, _ := s.secrets.values.Load(account)
	if secret, ok := held.(revisedSecret); ok && secret.revision == settings.KeychainRevision {
		return secret.value, nil
	}
	return askKeychain(ctx, func() (string, error) {
		// Calls that arrive while a password prompt is up share that prompt.
		shared, err, _ := s.secrets.reading.Do(fmt.Sprint(settings.KeychainRevision, account), func() (any, error) {
			return keyring.Get(keychainService, account)
		})
		value, _ := shared.(string)
		if err == nil {
			s.secrets.values.Store(account, revisedSecret{settings.KeychainRevision, value})
		}
		return value, err
	})
}

func (s *Store) changeSecret(ctx context.Context, change func() error) error {
	if _, err := s.Load(); err != nil {
		return err
	}
	_, err := askKeychain(ctx, func() (string, error) { return "", change() })
	if err != nil {
		return err
	}
	return s.Update(func(settings *Settings) error {
		settings.KeychainRevision++
		return nil
	})
}

func askKeychain(ctx context.Context, request func() (string, error)) (string, error) {
	if !SessionBusAvailable() {
		return "", fmt.Errorf("%w: there is no D-Bus session", ErrKeychain)
	}
	type answer struct {
		value string
		err   error
	}
	answered := make(chan answer, 1)
	go func() {
		value, err := request()
		answered <- answer{value, err}
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(keychainTimeout):
		return "", fmt.Errorf("%w: it did not answer, and may be waiting for its password", ErrKeychain)
	case got := <-answered:
		if errors.Is(got.err, keyring.ErrNotFound) {
			return "", ErrNoKey
		}
		if got.err != nil {
			return "", fmt.Errorf("%w: %w", ErrKeychain, got.err)
		}
		return got.value, nil
	}
}

// SessionBusAvailable reports whether D-Bus can be reached, or is not needed.
// Without this check the D-Bus library starts a bus of its own and leaks it.
func SessionBusAvailable() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return true
	}
	if address := os.Getenv("DBUS_SESSION_BUS_ADDRESS"); address != "" && address != "autolaunch:" {
		return true
	}
	_, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid()))
	return err == nil
}
