// Package pipeline is the one way that every call takes, whether it comes from
// stdio, HTTP, the command line or the window: switch, arguments, run, fit, log.
package pipeline

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/space"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

// CallTimeout covers a whole call, approval included. Clients give up at 60 s.
const CallTimeout = 50 * time.Second

// Config is what a pipeline is made of.
type Config struct {
	Store  *settings.Store
	Log    *activity.Log
	Spaces *space.Registry
	Tools  []tool.Tool
	// Custom is nil where there are no custom tools.
	Custom  Source
	Commits *commit.Committer
}

// Source supplies custom tools, which come and go while a server runs.
type Source interface {
	// Tools returns the current tools of the named packages.
	Tools(ctx context.Context, packages []string) []tool.Tool
	// Problems says why any of their tools did not load.
	Problems(ctx context.Context, packages []string) []string
	// Watch calls changed whenever those tools may have changed, until ctx ends.
	Watch(ctx context.Context, changed func()) error
}

// Pipeline runs calls. It is safe for concurrent use.
type Pipeline struct {
	config Config
}

// Caller is who makes a call, and how.
type Caller struct {
	Client, Transport string
	Filter            Filter
	// Progress, if set, hears how far a long call has got.
	Progress func(done, total int)
	// Within, if set, picks the space and caps the access, for work that was stored earlier.
	Within *space.Served
}

// New returns a pipeline. It touches no file, keychain or network.
func New(config Config) *Pipeline { return &Pipeline{config: config} }

// Spaces returns the spaces that the pipeline serves.
func (p *Pipeline) Spaces() *space.Registry { return p.config.Spaces }

// Log returns the log that the pipeline writes.
func (p *Pipeline) Log() *activity.Log { return p.config.Log }

// Call runs the listed tool with this name.
func (p *Pipeline) Call(ctx context.Context, caller Caller, name string, raw json.RawMessage) result.Result {
	// Finding a custom tool runs its package's code, so the deadline and the switch come first.
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	found, isBuiltin := findNamed(p.config.Tools, name)
	if !isBuiltin {
		_, err := p.stateIfOn()
		if err == nil {
			found, err = p.Find(ctx, caller.Filter, name)
		}
		if err != nil {
			return p.refuse(caller, text.Shorten(name, 64), err)
		}
	}
	return p.Run(ctx, caller, found, raw)
}

// refuse logs and answers a call that has no tool to run.
func (p *Pipeline) refuse(caller Caller, name string, err error) result.Result {
	return p.newCall(caller, tool.Tool{Spec: tool.Spec{Name: name}}).finish(nil, err)
}

// Run takes any tool through the pipeline, also one that is never listed.
func (p *Pipeline) Run(ctx context.Context, caller Caller, called tool.Tool, raw json.RawMessage) (answer result.Result) {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	c := p.newCall(caller, called)
	panicked := safe.Do(func() error {
		answer = c.finish(c.run(ctx, raw))
		return nil
	})
	if panicked != nil {
		return c.finish(nil, panicked)
	}
	return answer
}

func (c *call) run(ctx context.Context, raw json.RawMessage) (any, error) {
	state, err := c.pipeline.stateIfOn()
	if err != nil {
		return nil, err
	}
	bound, err := c.admit(state, raw)
	if err != nil {
		return nil, err
	}
	c.logErr = c.pipeline.config.Log.Append(c.entry())
	value, err := c.runBound(ctx, bound)
	if err == nil && !c.tool.Writes && errors.Is(ctx.Err(), context.Canceled) {
		// A tool that answers with what it has must not be logged as a success.
		return nil, ctx.Err()
	}
	if withheld := c.checkStillShown(); withheld != nil {
		return nil, withheld
	}
	return value, err
}

// checkStillShown fails if the user hid a project while the call ran, since the answer may quote it.
// A built-in write checks each of its own projects, and must still say what it did.
func (c *call) checkStillShown() error {
	if c.tool.Writes && c.tool.Package == "" {
		return nil
	}
	state, err := c.pipeline.config.Spaces.State()
	if err != nil {
		return err
	}
	now, err := c.spaceIn(state, c.Space.URL)
	if err != nil || !now.HidesMoreThan(c.Space) {
		return err
	}
	advice := "Call again."
	if c.tool.Writes {
		advice = "Changes that it made stay; check them before calling again."
	}
	return refusal.New(refusal.Hidden, "The user changed the access settings during the call, so its result is not shown. "+advice)
}

func (c *call) runBound(ctx context.Context, bound tool.Bound) (any, error) {
	switch {
	case bound.Plan != nil:
		return c.write(ctx, bound)
	case bound.Script != nil:
		c.ForScript = true
		return bound.Script(ctx, &tool.ScriptCall{Call: c.Call, Host: c})
	}
	return bound.Read(ctx, c.Call)
}

// stateIfOn reads the settings afresh, so that a change in the tray reaches every running server.
func (p *Pipeline) stateIfOn() (space.State, error) {
	state, err := p.config.Spaces.State()
	if err == nil && !state.On {
		err = refusal.ErrOff
	}
	return state, err
}
