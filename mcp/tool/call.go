package tool

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

// Call is one running call, as its tool sees it.
type Call struct {
	ID     string
	Caller Caller
	// Backlog reads within the access settings. Only Commit can write.
	Backlog *backlog.Session
	// Space and Settings are as they stood when the call began.
	Space    ActiveSpace
	Settings settings.Settings

	pipeline *Pipeline
	tool     Tool
	started  time.Time
	// logErr is why the call's start is not in the log.
	logErr error
	// byUser marks an undo, which the user asked for: no dialog, and no record to undo it by.
	byUser bool

	mu       sync.Mutex
	targets  targets
	console  []string
	undoable bool
	undoes   string
	undo     undoLedger
}

func (p *Pipeline) newCall(caller Caller, tool Tool) *Call {
	return &Call{ID: activity.NewID(), Caller: caller, pipeline: p, tool: tool, started: time.Now()}
}

// Pipeline returns the pipeline that runs the call.
func (c *Call) Pipeline() *Pipeline { return c.pipeline }

// SetConsole hands a script's printed lines to whoever tries it. They are not logged.
func (c *Call) SetConsole(lines []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.console = lines
}

// Progress tells the client how far the call has got, if it asked.
func (c *Call) Progress(done, total int) {
	if c.Caller.Progress != nil {
		c.Caller.Progress(done, total)
	}
}

// Now returns the time in the space's zone.
func (c *Call) Now(ctx context.Context) (time.Time, error) {
	zone, err := c.Backlog.Zone(ctx)
	if err != nil {
		return time.Time{}, err
	}
	return time.Now().In(zone), nil
}

// Invoke runs a built-in tool inside this call, with its space, access, deadline and log entry.
func (c *Call) Invoke(ctx context.Context, name string, raw json.RawMessage) Result {
	tool, ready, err := c.bindBuiltin(ctx, name, raw)
	if err != nil {
		return render(tool, nil, err)
	}
	value, err := ready.run(ctx, c)
	return render(tool, value, err)
}

// Plan returns what a built-in write tool would change, for one Commit of several.
func (c *Call) Plan(ctx context.Context, name string, raw json.RawMessage) ([]Change, error) {
	_, ready, err := c.bindBuiltin(ctx, name, raw)
	if err != nil {
		return nil, err
	}
	if ready.plan == nil {
		return nil, BadInput("%s changes nothing.", name)
	}
	return ready.plan(ctx, c)
}

func (c *Call) bindBuiltin(ctx context.Context, name string, raw json.RawMessage) (Tool, bound, error) {
	tool, err := c.pipeline.Find(ctx, Filter{}, name)
	if err != nil {
		return tool, bound{}, err
	}
	state, err := c.pipeline.State()
	if err == nil {
		err = state.withheld(tool, Filter{})
	}
	if err != nil {
		return tool, bound{}, err
	}
	given, err := parseArguments(raw)
	if err != nil {
		return tool, bound{}, err
	}
	ready, err := tool.bind(given)
	return tool, ready, err
}

// currentSpace reads the switch and the access again, for a request that is about to leave.
func (c *Call) currentSpace() (ActiveSpace, error) {
	state, err := c.pipeline.State()
	if err != nil {
		return ActiveSpace{}, err
	}
	if !state.On {
		return ActiveSpace{}, ErrOff
	}
	return c.spaceIn(state, c.Space.URL)
}

func (c *Call) spaceIn(state State, url string) (ActiveSpace, error) {
	space, err := state.Space(url)
	if err == nil && c.Caller.Within != nil {
		space = space.narrow(*c.Caller.Within)
	}
	return space, err
}

func (c *Call) entry() activity.Entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := activity.Entry{
		ID: c.ID, Time: c.started, Client: c.Caller.Client, Transport: c.Caller.Transport, Tool: c.tool.Name,
		Space: c.Space.URL, Demo: c.Space.Demo || c.pipeline.config.Demo, Outcome: activity.Running,
		Undoable: c.undoable, Undoes: c.undoes,
	}
	entry.SetTargets(c.targets.best())
	return entry
}

// finish fits the tool's answer to the budget and logs the outcome.
func (c *Call) finish(value any, err error) Result {
	result := render(c.tool, value, err)
	result.ID, result.Console = c.ID, c.console

	entry := c.entry()
	entry.Outcome, entry.Reason = outcomeOf(result.Err)
	if errors.Is(err, ErrUnknownTool) {
		entry.Outcome, entry.Reason = activity.Refused, "unknown_tool"
	}
	entry.Duration, entry.Bytes = time.Since(c.started), len(result.Text)
	if result.Image != nil {
		entry.Bytes += len(result.Image.Data)
	}
	if c.Backlog != nil {
		usage := c.Backlog.Usage()
		entry.Requests, entry.Writes = usage.Requests, usage.Writes
		if rate := usage.Rate; rate.Limit > 0 {
			entry.Rate = &activity.Rate{Bucket: rate.Bucket, Remaining: rate.Remaining, Limit: rate.Limit, Reset: rate.Reset}
		}
	}
	if err := c.pipeline.config.Log.Append(entry); err != nil {
		slog.Warn("a call is missing from the activity log", "tool", c.tool.Name, "cause", err)
	}
	return result
}
