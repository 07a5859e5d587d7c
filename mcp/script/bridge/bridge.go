// Package bridge answers what a script asks about Backlog. Every request goes
// through the call's session and pipeline, so the access settings hold.
package bridge

import (
	"context"
	"encoding/json"
	"fmt"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

// Bridge serves one running script, one request at a time.
type Bridge struct {
	// LastImage is the latest result of a built-in tool that had a picture.
	LastImage tool.Result

	call    *tool.Call
	session *backlog.Session
	methods map[string]method
	// sent words each change that has, or may have, reached Backlog.
	sent []string
	// denial ends all writing, so that a script cannot ask until the user gives in.
	denial error
}

type method func(ctx context.Context, params json.RawMessage) (any, error)

func typed[In, Out any](answer func(context.Context, In) (Out, error)) method {
	return func(ctx context.Context, params json.RawMessage) (any, error) {
		var in In
		if err := json.Unmarshal(params, &in); err != nil {
			return nil, tool.BadInput("A value has the wrong type: %v.", err)
		}
		return answer(ctx, in)
	}
}

// New returns the bridge of a call.
func New(call *tool.Call) *Bridge {
	b := &Bridge{call: call, session: call.Backlog}
	b.methods = map[string]method{
		"read": typed(b.read), "write": typed(b.write), "mayChange": typed(b.mayChange),
	}
	return b
}

// Answer implements sandbox.Host.
func (b *Bridge) Answer(ctx context.Context, name string, params json.RawMessage) (any, error) {
	answer, known := b.methods[name]
	if !known {
		return nil, fmt.Errorf("the script asked for %q, which does not exist", backlog.Shorten(name, 40))
	}
	return answer(ctx, params)
}

// toolCall is a call of a built-in tool.
type toolCall struct {
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
}

func (b *Bridge) read(ctx context.Context, in toolCall) (any, error) {
	result := b.call.Invoke(ctx, in.Tool, in.Arguments)
	if result.Image != nil {
		b.LastImage = result
	}
	if text := []byte(result.Text); json.Valid(text) && (text[0] == '{' || text[0] == '[') {
		return json.RawMessage(text), result.Err
	}
	return result.Text, result.Err
}
