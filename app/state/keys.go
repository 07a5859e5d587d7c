package state

import (
	"context"
	"fmt"
	"slices"
	"time"

	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/space"
)

// Keys is the last test of each space's API key.
type Keys struct {
	// Eager tests every key. Otherwise only one that has failed is tested, so that the tray makes no request of its own.
	Eager bool

	loop     *Loop
	spaces   *space.Registry
	settings *Settings
	checks   map[string]keyCheck // by space
}

type keyCheck struct {
	// basis is what the result depends on; a change of it calls for another test.
	basis   string
	at      time.Time
	running bool
	account space.Account
	err     error
}

// Account is who a space's key belongs to, as far as that is known.
func (k *Keys) Account(served space.Served) space.Account {
	current := k.settings.Stored()
	if stored := current.Space(served.URL); stored != nil && !served.FromEnv {
		return space.Account{URL: served.URL, Space: stored.Name, User: stored.User}
	}
	return k.checks[served.URL].account
}

func (k *Keys) basis() string {
	stored := k.settings.Stored()
	return fmt.Sprint(stored.KeychainRevision, " ", stored.Proxy)
}

// CheckUntested tests the keys that have changed since their last test.
func (k *Keys) CheckUntested() {
	if !k.settings.On {
		return
	}
	for _, served := range k.settings.Spaces {
		check := k.checks[served.URL]
		if check.basis != k.basis() && (k.Eager || check.err != nil) {
			k.Check(served)
		}
	}
}

// CheckFailed tests again the keys whose last test failed.
func (k *Keys) CheckFailed() {
	for _, served := range k.settings.Spaces {
		if k.settings.On && k.checks[served.URL].err != nil {
			k.Check(served)
		}
	}
}

// Check tests a space's key now.
func (k *Keys) Check(served space.Served) {
	if served.Demo {
		return
	}
	check := k.checks[served.URL]
	check.basis, check.at, check.running = k.basis(), time.Now(), true
	k.checks[served.URL] = check
	Background(k.loop, func(ctx context.Context) (space.Account, error) {
		ctx, cancel := context.WithTimeout(ctx, BacklogTimeout)
		defer cancel()
		return k.spaces.Check(ctx, served.URL)
	}, func(account space.Account, err error) {
		if k.checks[served.URL].at.Equal(check.at) { // no later test has begun
			check.account, check.err, check.running = account, err, false
			k.checks[served.URL] = check
		}
	})
}

func (k *Keys) noteCall(entry activity.Entry) {
	unreachable := []string{
		string(backlog.BadKey), string(backlog.Network), string(backlog.Timeout), words.ReasonNoKey, words.ReasonKeychain,
	}
	failed := slices.Contains(unreachable, entry.Reason)
	reached := entry.Outcome == activity.OK && entry.Requests > 0
	if failed || reached {
		k.noteContact(entry.Space, failed)
	}
}

// noteContact tests a space again when an exchange with it contradicts the last test.
func (k *Keys) noteContact(spaceURL string, failed bool) {
	served, err := k.settings.Space(spaceURL)
	check := k.checks[spaceURL]
	if err == nil && !check.running && failed != (check.err != nil) {
		k.Check(served)
	}
}
