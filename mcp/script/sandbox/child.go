package sandbox

import (
	"encoding/json"
	"fmt"
	"sync/atomic"

	"github.com/dop251/goja"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/script/schema"
	"backlog-mcp/mcp/worker"
)

// child is the child process's end.
type child struct {
	parent  *worker.Parent
	running atomic.Pointer[goja.Runtime]

	consoleLines, consoleBytes int
	consoleIsFull              bool
}

func serveParent(parent *worker.Parent) {
	c := &child{parent: parent}
	var task Task
	parent.Receive(&task)
	// An interrupted script names the line that it was on.
	parent.OnLimit(func(limit error) {
		if vm := c.running.Load(); vm != nil {
			vm.Interrupt(limitMessage(limit, task.TimeLimit))
		}
	})
	last := c.do(task)
	if parent.IsOverMemoryLimit() {
		last = fromChild{Failure: &ScriptError{Message: limitMessage(worker.ErrMemoryLimit, task.TimeLimit)}}
	}
	parent.Send(last)
}

func (c *child) print(line string) {
	if c.consoleIsFull {
		return
	}
	line = text.Shorten(line, maxConsoleBytes/10)
	c.consoleLines++
	c.consoleBytes += len(line)
	if c.consoleLines > maxConsoleLines || c.consoleBytes > maxConsoleBytes {
		c.consoleIsFull = true
		line = fmt.Sprintf("(The rest is left out: the console holds %d lines or %d KB.)", maxConsoleLines, maxConsoleBytes>>10)
	}
	c.parent.Send(fromChild{Console: &line})
}

func (c *child) do(task Task) fromChild {
	if task.Run != nil {
		value, failure := c.run(task)
		return fromChild{Done: true, Value: value, Failure: failure}
	}
	for _, file := range task.Describe {
		module, stopped := c.describe(task, file)
		if stopped != nil {
			return fromChild{Failure: stopped}
		}
		c.parent.Send(fromChild{Module: &module})
	}
	return fromChild{Done: true}
}

func (c *child) run(task Task) (json.RawMessage, *ScriptError) {
	if run := task.Run; run.Function == "" {
		fitted, err := schema.Fit(run.Schema, run.Arguments)
		if err != nil {
			return nil, &ScriptError{Message: fmt.Sprintf("The arguments do not fit the tool's schema: %v.", err)}
		}
		run.Arguments, run.Schema = fitted, nil
	}
	return newEngine(c, task).run()
}

// describe returns a failure only for a limit, which ends this child's work.
func (c *child) describe(task Task, file string) (Module, *ScriptError) {
	engine := newEngine(c, task)
	module, failure := engine.describe(file)
	tool := module.Tool
	switch {
	case engine.stopped:
		return module, failure
	case failure != nil:
		module.Problem = failure.In(file)
		return module, nil
	case tool == nil:
		return module, nil
	}
	if err := schema.CheckInput(tool.InputSchema); err != nil {
		module.Tool = nil
		module.Problem = fmt.Sprintf("%s: inputSchema: %v.", file, err)
		return module, nil
	}
	if tool.OutputSchema != nil {
		if err := schema.CheckOutput(tool.OutputSchema); err != nil {
			tool.OutputSchema = nil
			module.Problem = fmt.Sprintf("%s: outputSchema is left out: %v.", file, err)
		}
	}
	return module, nil
}
