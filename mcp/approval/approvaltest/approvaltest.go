// Package approvaltest stands in for the app and its user, and answers proposals as they appear.
package approvaltest

import (
	"context"
	"slices"
	"sync"
	"testing"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
)

// Answer is what the user does with a proposal.
type Answer int

// The answers.
const (
	Ignore Answer = iota
	Allow
	AllowForAWhile
	Deny
)

// App holds the app's lock of a home folder until the test ends or Quit is called.
type App struct {
	Quit func()

	mu    sync.Mutex
	shown []*proposal.Proposal
}

// Always returns a user who gives every proposal the same answer.
func Always(answer Answer) func() Answer { return func() Answer { return answer } }

// Start asks decide once about each proposal that waits.
func Start(t testing.TB, home string, decide func() Answer) *App {
	t.Helper()
	unlock, err := approval.Lock(home)
	if err != nil {
		t.Fatal(err)
	}
	store := proposal.Open(home, activity.Open(home))
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	app := &App{Quit: sync.OnceFunc(func() {
		cancel()
		watching.Wait()
		unlock()
	})}
	t.Cleanup(app.Quit)
	seen := map[string]bool{}
	answerNew := func() {
		for _, p := range store.Unfinished() {
			if p.State != proposal.Waiting || seen[p.ID] {
				continue
			}
			seen[p.ID] = true
			app.mu.Lock()
			app.shown = append(app.shown, p)
			app.mu.Unlock()
			if err := give(store, home, p.ID, decide()); err != nil {
				t.Errorf("answering %s: %v", p.ID, err)
			}
		}
	}
	watching.Go(func() {
		if err := store.Watch(ctx, answerNew); err != nil {
			t.Error(err)
		}
	})
	return app
}

func give(store *proposal.Store, home, id string, answer Answer) error {
	p, err := store.Get(id)
	if err != nil || answer == Ignore {
		return err
	}
	if answer == Deny {
		return store.Deny(p, "")
	}
	if answer == AllowForAWhile {
		if err := approval.GrantFor(home, p); err != nil {
			return err
		}
	}
	return store.Allow(p, nil)
}

// Shown returns the proposals so far, each as it was when the user was asked.
func (a *App) Shown() []*proposal.Proposal {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.shown)
}

// Rows returns all that the user was shown of the changes.
func (a *App) Rows() (rows []change.Row) {
	for _, p := range a.Shown() {
		for _, planned := range p.Changes {
			rows = append(rows, planned.Rows()...)
		}
	}
	return rows
}
