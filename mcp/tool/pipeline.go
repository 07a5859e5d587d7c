package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

// CallTimeout covers a whole call, approval included. Clients give up at 60 s.
const CallTimeout = 50 * time.Second

// Config is what a pipeline is made of.
type Config struct {
	Store *settings.Store
	Log   *activity.Log
	// Demo serves the demo space in place of any other.
	Demo   bool
	Tools  []Tool
	Custom Source
	Undo   UndoPlanner
}

// Pipeline runs calls. It is safe for concurrent use.
type Pipeline struct {
	config Config
	pool   clientPool
	shown  shownTexts
	// id tells this pipeline's demo space from those of others.
	id string
}

// Caller is who makes a call, and how.
type Caller struct {
	Client, Transport string
	Filter            Filter
	// Progress, if set, hears how far a long call has got.
	Progress func(done, total int)
	// Within, if set, picks the space and caps the access, for work that was
	// stored earlier.
	Within *ActiveSpace
}

// NewPipeline returns a pipeline. It touches no file, keychain or network.
func NewPipeline(config Config) *Pipeline {
	return &Pipeline{config: config, id: activity.NewID(), pool: clientPool{clients: map[string]pooledClient{}}}
}

// Store returns the settings that the pipeline follows.
func (p *Pipeline) Store() *settings.Store { return p.config.Store }

// Log returns the log that the pipeline writes.
func (p *Pipeline) Log() *activity.Log { return p.config.Log }

// Call runs the listed tool with this name.
func (p *Pipeline) Call(ctx context.Context, caller Caller, name string, raw json.RawMessage) Result {
	tool, err := p.Find(ctx, caller.Filter, name)
	if err != nil {
		call := p.newCall(caller, Tool{Spec: Spec{Name: backlog.Shorten(name, 40)}})
		return call.finish(nil, err)
	}
	return p.Run(ctx, caller, tool, raw)
}

// Run takes any tool through the pipeline, also one that is never listed.
func (p *Pipeline) Run(ctx context.Context, caller Caller, tool Tool, raw json.RawMessage) (result Result) {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	call := p.newCall(caller, tool)
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a tool panicked", "tool", tool.Name, "fault", fault, "stack", string(debug.Stack()))
			result = call.finish(nil, errors.New("backlog-mcp hit a bug of its own in this call. If it was to change something, check Backlog before repeating it"))
		}
	}()
	ready, err := call.admit(raw)
	if err != nil {
		return call.finish(nil, err)
	}
	call.logErr = p.config.Log.Append(call.entry())
	value, err := ready.run(ctx, call)
	if err == nil && !tool.Writes && errors.Is(ctx.Err(), context.Canceled) {
		// A tool that answers with what it has must not be logged as a success.
		err = ctx.Err()
	}
	return call.finish(value, err)
}

// admit takes a call through the switch, its arguments and the choice of space.
func (c *Call) admit(raw json.RawMessage) (bound, error) {
	state, err := c.pipeline.State()
	if err != nil {
		return bound{}, err
	}
	if !state.On {
		return bound{}, ErrOff
	}
	if err := state.withheld(c.tool, c.Caller.Filter); err != nil {
		return bound{}, err
	}
	given, err := parseArguments(raw)
	if err != nil {
		return bound{}, err
	}
	var namedSpace string
	if len(state.offered()) > 1 {
		if !isBlank(given[spaceArgument]) {
			namedSpace = fmt.Sprint(given[spaceArgument])
		}
		delete(given, spaceArgument)
	}
	ready, err := c.tool.bind(given)
	if err != nil {
		return bound{}, err
	}
	if c.Caller.Within != nil {
		c.Space, err = c.spaceIn(state, c.Caller.Within.URL)
	} else {
		c.Space, err = state.pickSpace(namedSpace, ready.refs)
	}
	if err != nil {
		return bound{}, err
	}
	c.Settings = state.Settings
	c.noteRefs(ready.refs)

	client, err := c.pipeline.client(state, c.Space)
	if err != nil {
		return bound{}, err
	}
	guard := backlog.Guard{MaySend: func() error { _, err := c.currentSpace(); return err }}
	if space := c.Space; space.hidesProjects() {
		guard.Shows = func(project backlog.Project) bool { return space.Level(project) > settings.Hidden }
	}
	c.Backlog = client.Session(guard)
	return ready, nil
}
