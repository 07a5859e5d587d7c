package keychain

import (
	"context"
	"sync"
)

// InMemory returns an empty keychain that lasts as long as the process, for tests.
func InMemory() Keychain { return &memory{} }

type memory struct{ secrets sync.Map }

func (m *memory) Get(_ context.Context, account string) (string, error) {
	secret, found := m.secrets.Load(account)
	if !found {
		return "", ErrNotFound
	}
	return secret.(string), nil
}

func (m *memory) Set(_ context.Context, account, secret string) error {
	m.secrets.Store(account, secret)
	return nil
}

func (m *memory) Delete(_ context.Context, account string) error {
	if _, found := m.secrets.LoadAndDelete(account); !found {
		return ErrNotFound
	}
	return nil
}
