package tool

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/space"
)

// Call is one running call, as its tool sees it. It cannot write, and reaches neither the settings nor the pipeline.
type Call struct {
	ID string
	// Client is the name of the program that made the call.
	Client string
	// Backlog reads within the access settings.
	Backlog *backlog.Session
	// Index is nil where the space has no local index.
	Index *space.Index
	// Space and Folders are as they stood when the call began.
	Space   space.Served
	Folders Folders
	// ForScript is set while a custom tool runs a built-in one, and Sending while it plans several writes together.
	ForScript bool
	Sending   Sending
	// FromSheet is set once the call takes its values from a file, which a person wrote and not the model.
	FromSheet bool

	runner Runner
	tool   Tool

	mu      sync.Mutex
	targets targets
	console []string
	origins map[string]int
	remark  string
}

// Sending is what the writes of one send of a script share.
type Sending struct {
	// Planned are the changes that create issues, which later ones can name as "#1".
	Planned []change.Change
	// Issues were just read, and go by their keys.
	Issues map[string]backlog.Issue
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
	// Proposals returns the user's open and recent proposals in the call's space, or the one with an id.
	Proposals(ctx context.Context, id string) ([]change.Status, error)
}

// NewCall returns a call of a tool. The pipeline fills in the rest as it admits the call.
func NewCall(id string, tool Tool, runner Runner) *Call {
	return &Call{ID: id, tool: tool, runner: runner}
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

// SetRemark adds a note to the result of a writing tool, whatever becomes of its changes.
func (c *Call) SetRemark(remark string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.remark = remark
}

// Remark returns what SetRemark was given.
func (c *Call) Remark() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.remark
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
func (c *Call) MayChange(project backlog.Project) error {
	if !c.tool.Writes {
		return DeclaredReadOnly(c.tool.Name)
	}
	return c.Space.MayChange(project)
}

// DeclaredReadOnly refuses a change by a custom tool that says that it only reads.
func DeclaredReadOnly(name string) error {
	return refusal.New(refusal.ReadOnly, name+" declares readOnlyHint, so it cannot change anything.")
}

// Proposals returns the user's open and recent proposals in the call's space, or the one with an id.
func (c *Call) Proposals(ctx context.Context, id string) ([]change.Status, error) {
	return c.runner.Proposals(ctx, id)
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
