package state

import (
	"context"
	"sync"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/settings"
)

// Client is an AI client with what its config file held at the last look.
type Client struct {
	clients.Client
	Status clients.Status
}

// IsAdded reports whether the client's file has an entry that works.
func (c Client) IsAdded() bool { return c.Status.State == clients.Added }

// Clients is the AI clients that are supported, installed or not.
type Clients struct {
	// All is nil until the first scan has ended.
	All []Client

	loop     *Loop
	store    *settings.Store
	settings *Settings
	scans    int // only the latest counts
}

// Entry says how a client should reach this program. It runs off the loop.
func (c *Clients) Entry(ctx context.Context, current settings.Settings, overHTTP bool) (clients.Entry, error) {
	entry, err := clients.LocalEntry(c.store.Home(), current)
	entry.Demo, entry.HTTP = c.settings.OnlyDemo, overHTTP
	if err == nil && overHTTP {
		entry.Token, err = c.store.Token(ctx)
	}
	return entry, err
}

// Scan looks at the clients' config files again.
func (c *Clients) Scan() {
	current := c.settings.Stored()
	c.scans++
	scan := c.scans
	Background(c.loop, func(ctx context.Context) (found []Client, _ error) {
		entry, _ := c.Entry(ctx, current, false) // Add and Copy report a program without a lasting path
		token := sync.OnceValues(func() (string, error) { return c.store.Token(ctx) })
		for _, client := range clients.All() {
			status, _ := client.InspectWithToken(entry, token)
			found = append(found, Client{client, status})
		}
		return found, nil
	}, func(found []Client, _ error) {
		if scan == c.scans {
			c.All = found
		}
	})
}

// Snippet makes a client's config for the clipboard, with the words that confirm the copy.
func (c *Clients) Snippet(client clients.Client, overHTTP bool, done func(snippet, confirmation string, err error)) {
	current := c.settings.Stored()
	confirmation := i18n.T("Copied the config for %s.", client.Name)
	if overHTTP {
		confirmation = i18n.T("Copied the config for %s. It holds the HTTP token, so keep it private.", client.Name)
	}
	Background(c.loop, func(ctx context.Context) (string, error) {
		entry, err := c.Entry(ctx, current, overHTTP)
		if err != nil {
			return "", err
		}
		return client.Snippet(entry)
	}, func(snippet string, err error) { done(snippet, confirmation, err) })
}
