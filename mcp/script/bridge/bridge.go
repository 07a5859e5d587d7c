// Package bridge answers what a script asks about Backlog. Every request goes
// through the call's session and pipeline, so the access settings hold.
package bridge

import (
	"context"
	"encoding/json"
	"fmt"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/tool"
)

// Bridge serves one running script, one request at a time.
type Bridge struct {
	// Repeated is set once a change was left out because an earlier call had made it.
	Repeated bool

	call    *tool.ScriptCall
	session *backlog.Session
	methods map[string]Method
	people  []backlog.User
	// lastRead is the latest read through a built-in tool, and lastImage the latest that had a picture.
	lastRead, lastImage finishedRead
	// copies has each issue as it was given to the script, for telling later whether it has changed.
	copies []backlog.Issue
	// last is the changes that wait for the script's end.
	last tool.Send
	// sent words each change that has, or may have, reached Backlog.
	sent []string
	// denial ends all writing, so that a script cannot ask until the user gives in.
	denial error
}

// Method answers one kind of a script's requests.
type Method func(ctx context.Context, params json.RawMessage) (any, error)

// Typed decodes a script's parameters for a function that answers it.
func Typed[In, Out any](answer func(context.Context, In) (Out, error)) Method {
	return func(ctx context.Context, params json.RawMessage) (any, error) {
		var in In
		if err := json.Unmarshal(params, &in); err != nil {
			return nil, tool.BadInput("A value has the wrong type: %v.", err)
		}
		return answer(ctx, in)
	}
}

// New returns the bridge of a call.
func New(call *tool.ScriptCall) *Bridge {
	b := &Bridge{call: call, session: call.Backlog}
	b.methods = map[string]Method{
		"read":         Typed(b.read),
		"write":        Typed(b.write),
		"send":         Typed(b.send),
		"sendAtEnd":    Typed(b.sendAtEnd),
		"mayChange":    Typed(b.mayChange),
		"issue":        Typed(b.issue),
		"issues":       Typed(b.issues),
		"countIssues":  Typed(b.countIssues),
		"related":      Typed(b.related),
		"comments":     Typed(b.comments),
		"article":      Typed(b.article),
		"articles":     Typed(b.articles),
		"project":      Typed(b.project),
		"projects":     Typed(b.projects),
		"values":       Typed(b.values),
		"value":        Typed(b.value),
		"customFields": Typed(b.customFields),
		"myself":       Typed(b.myself),
		"language":     Typed(b.language),
		"users":        Typed(b.users),
		"members":      Typed(b.members),
		"member":       Typed(b.member),
		"zone":         Typed(b.zone),
		"search":       Typed(b.search),
		"resolvedAt":   Typed(b.resolvedAt),
	}
	return b
}

// Answer implements sandbox.Host.
func (b *Bridge) Answer(ctx context.Context, name string, params json.RawMessage) (any, error) {
	answer, known := b.methods[name]
	if !known {
		return nil, fmt.Errorf("the script asked for %q, which does not exist", text.Shorten(name, 40))
	}
	return answer(ctx, params)
}

// query is what the look-ups take. Each reads the parts that it needs.
type query struct {
	ID        int64  `json:"id"`
	ProjectID int64  `json:"projectId"`
	Name      string `json:"name"`
	// Kind picks a list of values, and ID then the custom field.
	Kind string `json:"kind"`
	// From is an offset, or the id to continue after.
	From int64 `json:"from"`
}

// page is a part of a list. Next is 0 after the last.
type page[T any] struct {
	Items []T   `json:"items"`
	Next  int64 `json:"next"`
}

// unlessMissing lets a look-up answer null, as YouTrack's do. What is hidden is missing too.
func unlessMissing(err error) error {
	if backlog.IsMissing(err) {
		return nil
	}
	return err
}

// toolCall is a call of a built-in tool.
type toolCall struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}
