// Package approval carries a server's question "may I make this change?" to
// the running app, over an owner-only socket that also keeps the app single.
package approval

import (
	"slices"
	"time"
)

// Action is what a change does.
type Action string

// The actions of a change.
const (
	Create  Action = "create"
	Update  Action = "update"
	Comment Action = "comment"
	Upload  Action = "upload"
	Delete  Action = "delete"
)

// Field is one value before and after a change, in names rather than ids.
type Field struct {
	Name string `json:"name"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
	Long bool   `json:"long,omitempty"` // show as a diff
}

// Change is one write to Backlog as the user is shown it.
type Change struct {
	Action Action `json:"action"`
	// Kind is "issue", "comment", "wiki", "document", "pull_request",
	// "milestone", "category", "project", "watching" or "notification".
	Kind      string  `json:"kind"`
	ProjectID int64   `json:"project_id,omitempty"`
	Project   string  `json:"project,omitempty"` // the key; empty if the change belongs to none
	Target    string  `json:"target,omitempty"`  // such as "APP-3 Login fails"
	Fields    []Field `json:"fields,omitempty"`
	AlwaysAsk bool    `json:"always_ask,omitempty"` // no standing grant covers it
}

// Request is all the changes of one call.
type Request struct {
	ID       string    `json:"id"`
	Client   string    `json:"client"`
	Tool     string    `json:"tool"`
	Space    string    `json:"space"`
	Demo     bool      `json:"demo,omitempty"`
	Changes  []Change  `json:"changes"`
	Deadline time.Time `json:"deadline"` // when the asker gives up; Ask fills it in if zero
}

// Grantable reports whether AllowForAWhile may be offered for the request, and may cover it.
func (r Request) Grantable() bool {
	return len(r.Changes) > 0 && !slices.ContainsFunc(r.Changes, func(c Change) bool {
		return c.AlwaysAsk || c.Action == Delete
	})
}

// Decision is the user's answer.
type Decision int

// The answers to a request. The zero value denies.
const (
	Deny Decision = iota
	Allow
	// AllowForAWhile also allows, for GrantLifetime, that client's grantable
	// requests in the same space and projects.
	AllowForAWhile
)
