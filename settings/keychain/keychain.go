// Package keychain keeps secrets in the operating system's keychain. No other package touches it.
package keychain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/zalando/go-keyring"
	"golang.org/x/sync/singleflight"

	"backlog-mcp/internal/safe"
)

const (
	service = "backlog-mcp"
	// A locked keychain blocks on its password prompt, perhaps for ever.
	timeout = 5 * time.Second
)

var (
	// ErrUnusable marks a keychain that is missing, locked or not answering.
	ErrUnusable = errors.New("the OS keychain cannot be used")
	// ErrNotFound marks a secret that the keychain does not hold.
	ErrNotFound = errors.New("the keychain holds no such secret")
)

// Keychain holds one secret for each account name.
type Keychain interface {
	Get(ctx context.Context, account string) (string, error)
	Set(ctx context.Context, account, secret string) error
	Delete(ctx context.Context, account string) error
}

// System returns the operating system's keychain.
func System() Keychain { return &system{} }

type system struct{ reading singleflight.Group }

func (s *system) Get(ctx context.Context, account string) (string, error) {
	return ask(ctx, func() (string, error) {
		// Calls that arrive while a password prompt is up share that prompt.
		shared, err, _ := s.reading.Do(account, func() (any, error) { return keyring.Get(service, account) })
		secret, _ := shared.(string)
		return secret, err
	})
}

func (s *system) Set(ctx context.Context, account, secret string) error {
	defer s.reading.Forget(account)
	_, err := ask(ctx, func() (string, error) { return "", keyring.Set(service, account, secret) })
	return err
}

func (s *system) Delete(ctx context.Context, account string) error {
	defer s.reading.Forget(account)
	_, err := ask(ctx, func() (string, error) { return "", keyring.Delete(service, account) })
	return err
}

// ask makes a request that cannot be cancelled, and stops waiting for it in time.
func ask(ctx context.Context, request func() (string, error)) (string, error) {
	if !SessionBusAvailable() {
		return "", fmt.Errorf("%w: there is no D-Bus session", ErrUnusable)
	}
	var secret string
	answered := make(chan error, 1)
	go func() {
		answered <- safe.Do(func() (err error) {
			secret, err = request()
			return err
		})
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(timeout):
		return "", fmt.Errorf("%w: it did not answer, and may be waiting for its password", ErrUnusable)
	case err := <-answered:
		if errors.Is(err, keyring.ErrNotFound) {
			return "", ErrNotFound
		}
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrUnusable, err)
		}
		return secret, nil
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
