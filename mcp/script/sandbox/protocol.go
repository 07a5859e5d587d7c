// Package sandbox runs JavaScript in a worker process. The child holds no key
// and does no I/O: it asks its parent for everything.
package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"backlog-mcp/mcp/worker"
)

// What a script may use.
const (
	TimeLimit   = 10 * time.Second
	MemoryLimit = 256 << 20

	maxMessageBytes = 8 << 20
	maxConsoleLines = 1000
	maxConsoleBytes = 100 << 10
)

// Task is the one piece of work that a child does: it describes modules, or runs one.
type Task struct {
	// Builtin maps the name of each built-in tool to whether it writes.
	Builtin  map[string]bool `json:"builtin"`
	Describe []string        `json:"describe,omitempty"`
	Run      *Run            `json:"run,omitempty"`
	// TimeLimit is set by the Runner.
	TimeLimit time.Duration `json:"timeLimit"`
}

// Run is a call of a tool's execute, or of one of its asyncFunctions.
type Run struct {
	Module   string `json:"module"`
	Function string `json:"function,omitempty"`
	// Arguments are fitted to Schema in the child, where a costly schema meets the limits.
	Schema    json.RawMessage `json:"schema,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Settings  json.RawMessage `json:"settings"`
	SpaceURL  string          `json:"spaceURL"`
	// Response is that of the async request which Function handles.
	Response json.RawMessage `json:"response,omitempty"`
	// Stored is what ctx.store kept along a chain of async functions, of which this is number Hops.
	Stored json.RawMessage `json:"stored,omitempty"`
	Hops   int             `json:"hops"`
	// MaxHops and MaxDelay, in milliseconds, let ctx.invokeAsync refuse at the script's own line.
	MaxHops  int   `json:"maxHops"`
	MaxDelay int64 `json:"maxDelay"`
}

// Description is a module's aiTool without its functions.
type Description struct {
	Name         string          `json:"name"`
	Description  string          `json:"description,omitempty"`
	InputSchema  json.RawMessage `json:"inputSchema,omitempty"`
	OutputSchema json.RawMessage `json:"outputSchema,omitempty"`
	Annotations  struct {
		Title        string `json:"title,omitempty"`
		ReadOnly     bool   `json:"readOnlyHint,omitempty"`
		Destructive  *bool  `json:"destructiveHint,omitempty"`
		Idempotent   bool   `json:"idempotentHint,omitempty"`
		OpenWorld    bool   `json:"openWorldHint,omitempty"`
		ReturnDirect bool   `json:"returnDirect,omitempty"`
	} `json:"annotations"`
}

// Module is what loading one file showed. A library has neither tool nor problem.
type Module struct {
	File    string       `json:"file"`
	Tool    *Description `json:"tool,omitempty"`
	Problem string       `json:"problem,omitempty"`
	// HasRule is set for a file that exports a workflow rule or an HTTP handler.
	HasRule bool `json:"hasRule,omitempty"`
}

// Outcome is what a task left behind, also when it failed.
type Outcome struct {
	// Value is the JSON of what the function returned.
	Value   json.RawMessage
	Modules []Module
	Console []string
}

// ScriptError is a fault of the script, as opposed to one of the machine.
type ScriptError struct {
	Message string `json:"message"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	// CauseNumber counts from 1 among the errors that the parent replied with.
	CauseNumber int `json:"cause,omitempty"`

	cause error
}

func (f *ScriptError) Error() string {
	if f.File == "" {
		return f.Message
	}
	return f.Message + "\nat " + f.place()
}

// Unwrap returns the parent's error that the script let through, if any.
func (f *ScriptError) Unwrap() error { return f.cause }

// In words the failure as a problem of a module, place first.
func (f *ScriptError) In(module string) string {
	switch f.File {
	case "":
		return module + ": " + strings.TrimPrefix(f.Message, module+": ")
	case module:
		return f.place() + ": " + f.Message
	}
	return fmt.Sprintf("%s: %s (required by %s)", f.place(), f.Message, module)
}

func (f *ScriptError) place() string {
	if f.Line == 0 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// fromChild has one of its parts set. Only a Method gets a reply.
type fromChild struct {
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Console *string         `json:"console,omitempty"`
	Module  *Module         `json:"module,omitempty"`
	Done    bool            `json:"done,omitempty"`
	Value   json.RawMessage `json:"value,omitempty"`
	Failure *ScriptError    `json:"failure,omitempty"`
}

// reply is the parent's answer to a Method.
type reply struct {
	Result json.RawMessage `json:"result,omitempty"`
	Error  *replyError     `json:"error,omitempty"`
}

type replyError struct {
	Message string `json:"message"`
	Kind    string `json:"kind"`
	Number  int    `json:"number"`
}

const stackOverflow = "The script was stopped by a stack overflow. " +
	"Look for a function that calls itself without end, or a value that contains itself."

// limitMessage tells a script's author which limit was reached. For any other error it is empty.
func limitMessage(err error, timeLimit time.Duration) string {
	switch {
	case errors.Is(err, worker.ErrTimeLimit):
		return fmt.Sprintf("The script was stopped at the time limit of %g s of its own running time. "+
			"Look for an endless loop, or do less in one call.", timeLimit.Seconds())
	case errors.Is(err, worker.ErrMemoryLimit):
		return fmt.Sprintf("The script was stopped at the memory limit of %d MB. "+
			"Hold less at once, and look for a loop that never stops adding.", MemoryLimit>>20)
	case errors.Is(err, worker.ErrStackOverflow):
		return stackOverflow
	}
	return ""
}
