package tool

import "backlog-mcp/mcp/activity"

// Recorder is what Commit needs of the pipeline to keep a call's earlier values.
type Recorder interface {
	Log() *activity.Log
	// LogRunning writes the call's entry as it stands.
	LogRunning() error
	// LogErr is why the call's start is not in the log.
	LogErr() error
	PipelineID() string
}

type undoState struct {
	// byUser marks an undo, which the user asked for: no dialog, and no record to undo it by.
	byUser   bool
	undoable bool
	undoes   string
	undo     undoLedger
}

// UndoState returns whether the call can be undone, and which call it undid.
func (c *Call) UndoState() (undoable bool, undoes string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.undoable, c.undoes
}

// ExplainsError implements result.Partial.
func (r Report) ExplainsError() bool { return len(r.Items) > 1 }
