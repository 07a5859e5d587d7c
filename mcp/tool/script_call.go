package tool

import (
	"context"
	"encoding/json"
	"time"

	"backlog-mcp/mcp/change"
)

// ScriptCall is a Call of a custom tool. Unlike a built-in tool's, it can run other tools and have changes made.
type ScriptCall struct {
	*Call
	Host ScriptHost
}

// ScriptHost is what the pipeline does for a custom tool.
type ScriptHost interface {
	// Builtin returns a built-in tool, unless the settings withhold it.
	Builtin(name string) (Tool, error)
	// Commit has changes made, under the same access levels and approval as those of a built-in tool.
	Commit(ctx context.Context, send Send) (change.Report, error)
}

// Send is changes that are approved and made together.
type Send struct {
	Changes []change.Change
	// ReadAt is when the values that they replace began to be read.
	ReadAt time.Time
	// NeedsOutcome marks a script that goes on afterwards, so its changes cannot be left waiting.
	NeedsOutcome bool
	// Effects are applied once all the changes are made.
	Effects json.RawMessage
	// BeforeAsking, if set, is called before the wait for the user, during which no lock may be held.
	BeforeAsking func()
}

// Invoke runs a built-in tool that reads, with this call's space, access, deadline and log entry.
func (c *ScriptCall) Invoke(ctx context.Context, name string, raw json.RawMessage) (any, error) {
	bound, err := c.bindBuiltin(name, raw)
	if err != nil {
		return nil, err
	}
	if bound.Read == nil {
		return nil, BadInput("%s changes Backlog, so it cannot be used for reading.", name)
	}
	return bound.Read(ctx, c.Call)
}

// InvokeForModel is Invoke within a model's budget.
func (c *ScriptCall) InvokeForModel(ctx context.Context, name string, raw json.RawMessage) (any, error) {
	c.ForScript = false
	defer func() { c.ForScript = true }()
	return c.Invoke(ctx, name, raw)
}

// Plan returns what a built-in tool that writes would change.
func (c *ScriptCall) Plan(ctx context.Context, name string, raw json.RawMessage) ([]change.Change, error) {
	bound, err := c.bindBuiltin(name, raw)
	if err != nil {
		return nil, err
	}
	if bound.Plan == nil {
		return nil, BadInput("%s changes nothing.", name)
	}
	return bound.Plan(ctx, c.Call)
}

func (c *ScriptCall) bindBuiltin(name string, raw json.RawMessage) (Bound, error) {
	builtin, err := c.Host.Builtin(name)
	if err != nil {
		return Bound{}, err
	}
	given, err := ParseArguments(raw)
	if err != nil {
		return Bound{}, err
	}
	return builtin.Bind(given)
}
