package pipeline

import (
	"context"
	"encoding/json"
	"path/filepath"
	"time"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/space"
	"backlog-mcp/mcp/tool"
)

// call is the pipeline's side of one running call. It implements tool.Runner and tool.ScriptHost.
type call struct {
	// Call is the tool's side.
	*tool.Call
	pipeline *Pipeline
	caller   Caller
	tool     tool.Tool
	started  time.Time
	// asked is a read's arguments, as the log keeps them.
	asked json.RawMessage
	// arguments is a digest of a custom tool's name and arguments, by which a repeat is recognised.
	arguments string
	// page names the wiki page or document that a write is about.
	page string
	// logErr is why the call's start is not in the log.
	logErr error
	// stored counts the sets of changes that the call has sent.
	stored int
	// unfinished is the proposal in which some of them go on in the background.
	unfinished string
	undoable   bool
	undoes     string
}

func (p *Pipeline) newCall(caller Caller, called tool.Tool) *call {
	c := &call{pipeline: p, caller: caller, tool: called, started: time.Now()}
	c.Call = tool.NewCall(activity.NewID(), called, c)
	c.Client = caller.Client
	return c
}

// admit takes a call through the switch, its arguments and the choice of space.
func (c *call) admit(state space.State, raw json.RawMessage) (tool.Bound, error) {
	if err := withheld(state, c.tool, c.caller.Filter); err != nil {
		return tool.Bound{}, err
	}
	given, err := tool.ParseArguments(raw)
	if err != nil {
		return tool.Bound{}, err
	}
	var namedSpace string
	if len(state.Offered()) > 1 {
		namedSpace = given.TakeSpace()
	}
	bound, err := c.tool.Bind(given)
	if err != nil {
		return tool.Bound{}, err
	}
	if !c.tool.Writes {
		c.asked = activity.Arguments(given, c.tool.Package != "")
	}
	if c.tool.Package != "" {
		c.arguments = change.Digest(result.MustEncode([]any{c.tool.Name, given}))
	}
	if c.caller.Within != nil {
		// An async function runs once, so it repeats nothing.
		c.arguments = c.ID
		c.Space, err = c.spaceIn(state, c.caller.Within.URL)
	} else {
		c.Space, err = state.Pick(namedSpace, bound.Refs)
	}
	if err != nil {
		return tool.Bound{}, err
	}
	c.NoteRefs(bound.Refs)
	home := c.pipeline.config.Store.Home()
	c.Folders = tool.Folders{Home: home, Downloads: filepath.Join(home, "downloads"), Uploads: state.Settings.UploadFolders}

	client, err := c.pipeline.config.Spaces.Client(state, c.Space)
	if err != nil {
		return tool.Bound{}, err
	}
	guard := c.Space.Guard()
	guard.SkipsUnreadable = !c.tool.Writes
	guard.MaySend = func() error {
		_, err := c.CurrentSpace()
		return err
	}
	c.Backlog = client.Session(guard)
	c.Index = c.pipeline.config.Spaces.Index(state, c.Space, client, c.Backlog)
	return bound, nil
}

// CurrentSpace reads the switch and the access again, for a request that is about to leave.
func (c *call) CurrentSpace() (space.Served, error) {
	state, err := c.pipeline.stateIfOn()
	if err != nil {
		return space.Served{}, err
	}
	return c.spaceIn(state, c.Space.URL)
}

func (c *call) spaceIn(state space.State, url string) (space.Served, error) {
	served, err := state.Space(url)
	if err == nil && c.caller.Within != nil {
		served = served.Narrow(*c.caller.Within)
	}
	return served, err
}

func (c *call) Progress(done, total int) {
	if c.caller.Progress != nil {
		c.caller.Progress(done, total)
	}
}

func (c *call) Builtin(name string) (tool.Tool, error) {
	builtin, err := c.pipeline.Find(context.Background(), Filter{}, name)
	if err != nil {
		return tool.Tool{}, err
	}
	state, err := c.pipeline.config.Spaces.State()
	if err != nil {
		return tool.Tool{}, err
	}
	return builtin, withheld(state, builtin, Filter{})
}
