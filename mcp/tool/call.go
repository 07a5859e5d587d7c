package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// Call is one running call, as its tool sees it. It reaches neither the settings nor the pipeline.
type Call struct {
	ID string
	// Client is the name of the program that made the call.
	Client string
	// Backlog reads within the access settings.
	Backlog *backlog.Session
	// Space and Folders are as they stood when the call began.
	Space   space.Served
	Folders Folders

	runner  Runner
	tool    Tool
	started time.Time

	mu      sync.Mutex
	targets targets
	console []string
	origins map[string]int
	undoState
}

// Folders are the places on this computer that tools need to know.
type Folders struct {
	// Home holds this program's own state, which is never uploaded.
	Home string
	// Downloads is where tools save files.
	Downloads string
	// Uploads are those that the user allowed files to be sent from.
	Uploads []string
}

// Runner is what the pipeline does for a running call.
type Runner interface {
	// Progress tells the client how far the call has got, if it asked.
	Progress(done, total int)
	// Builtin returns a built-in tool, unless the settings withhold it.
	Builtin(name string) (Tool, error)
	// CurrentSpace reads the switch and the access again.
	CurrentSpace() (space.Served, error)
	Recorder
}

// NewCall returns a call of a tool. The pipeline fills in the rest as it admits the call.
func NewCall(id string, tool Tool, runner Runner) *Call {
	return &Call{ID: id, tool: tool, runner: runner, started: time.Now()}
}

// Progress tells the client how far the call has got, if it asked.
func (c *Call) Progress(done, total int) { c.runner.Progress(done, total) }

// Now returns the time in the space's zone.
func (c *Call) Now(ctx context.Context) (time.Time, error) {
	zone, err := c.Backlog.Zone(ctx)
	if err != nil {
		return time.Time{}, err
	}
	return time.Now().In(zone), nil
}

// SetConsole hands a script's printed lines to whoever tries it. They are not logged.
func (c *Call) SetConsole(lines []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.console = lines
}

// Console returns what SetConsole was given.
func (c *Call) Console() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.console
}

// NoteOrigin counts a request to a server other than Backlog, for the log.
func (c *Call) NoteOrigin(origin string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.origins == nil {
		c.origins = map[string]int{}
	}
	c.origins[origin]++
}

// Origins returns how often NoteOrigin was given each origin.
func (c *Call) Origins() map[string]int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return maps.Clone(c.origins)
}

// MayChange fails unless the call may write to a project, or to the space for
// the zero Project. Plans call it before they look at anything else.
func (c *Call) MayChange(project backlog.Project) error { return c.mayChange(c.Space, project) }

func (c *Call) mayChange(served space.Served, project backlog.Project) error {
	switch {
	case !c.tool.Writes:
		return refusal.New(refusal.ReadOnly, c.tool.Name+" declares readOnlyHint, so it cannot change anything.")
	case served.Level(project) >= settings.Ask:
		return nil
	case project.ID == 0:
		return refusal.NotWritable("The space")
	case served.Level(project) == settings.Hidden:
		return refusal.New(refusal.Hidden, "The user changed the access settings during the call, so nothing was changed.")
	}
	return refusal.NotWritable("Project " + project.Key)
}

// MayUseKey fails for a project key that this server would not show.
func (c *Call) MayUseKey(key string) error {
	only := c.Space.OnlyProjects
	if key == "" || len(only) == 0 || slices.Contains(only, key) {
		return nil
	}
	return refusal.New(refusal.Hidden, fmt.Sprintf(
		"Nothing was changed: the user limited this server to %s, so no project can be given the key %s.", strings.Join(only, ", "), key))
}

// Invoke runs a built-in tool inside this call, with its space, access, deadline and log entry.
func (c *Call) Invoke(ctx context.Context, name string, raw json.RawMessage) result.Result {
	bound, err := c.bindBuiltin(name, raw)
	if err != nil {
		return result.Render(nil, err)
	}
	return result.Render(bound.Run(ctx, c))
}

// Plan returns what a built-in write tool would change, for one Commit of several.
func (c *Call) Plan(ctx context.Context, name string, raw json.RawMessage) ([]Change, error) {
	bound, err := c.bindBuiltin(name, raw)
	if err != nil {
		return nil, err
	}
	if bound.Plan == nil {
		return nil, BadInput("%s changes nothing.", name)
	}
	return bound.Plan(ctx, c)
}

func (c *Call) bindBuiltin(name string, raw json.RawMessage) (Bound, error) {
	builtin, err := c.runner.Builtin(name)
	if err != nil {
		return Bound{}, err
	}
	given, err := ParseArguments(raw)
	if err != nil {
		return Bound{}, err
	}
	return builtin.Bind(given)
}
