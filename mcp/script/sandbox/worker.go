package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/script/schema"
)

const (
	maxGoStackBytes = 64 << 20
	memoryInterval  = 5 * time.Millisecond
	// memoryGrace lets a script name its line. Native code never does, and is ended.
	memoryGrace = 20 * time.Millisecond
)

// ServeIfChild does a parent's task and exits, if this process was started for one.
func ServeIfChild() {
	if len(os.Args) != 2 || os.Args[1] != workerFlag {
		return
	}
	debug.SetMaxStack(maxGoStackBytes)
	// Collecting early keeps garbage from counting against the limit.
	debug.SetMemoryLimit(MemoryLimit * 3 / 4)
	w := &worker{out: json.NewEncoder(os.Stdout), replies: make(chan fromParent, 1)}
	w.out.SetEscapeHTML(false)
	go w.listen()

	first := <-w.replies
	go w.watchMemory()
	if first.Version != protocolVersion || first.Task == nil {
		os.Exit(exitUpgraded)
	}
	last := w.do(*first.Task)
	if overMemoryLimit() {
		last = fromChild{Failure: &ScriptError{Message: outOfMemory()}}
	}
	w.send(last)
	os.Exit(0)
}

// worker is the child's end.
type worker struct {
	out     *json.Encoder
	replies chan fromParent
	running atomic.Pointer[goja.Runtime]

	consoleLines, consoleBytes int
}

// listen ends the process when the pipe closes, so that no child outlives its parent.
func (w *worker) listen() {
	for in := json.NewDecoder(os.Stdin); ; {
		var message fromParent
		if in.Decode(&message) != nil {
			os.Exit(1)
		}
		if message.Stop != "" {
			w.interrupt(message.Stop)
		} else {
			w.replies <- message
		}
	}
}

func (w *worker) interrupt(reason string) {
	if vm := w.running.Load(); vm != nil {
		vm.Interrupt(reason)
	}
}

func (w *worker) watchMemory() {
	for !overMemoryLimit() {
		time.Sleep(memoryInterval)
	}
	w.interrupt(outOfMemory())
	time.Sleep(memoryGrace)
	os.Exit(exitOutOfMemory)
}

func overMemoryLimit() bool {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()+samples[1].Value.Uint64() > MemoryLimit
}

func (w *worker) send(message fromChild) {
	if w.out.Encode(message) != nil {
		os.Exit(1)
	}
}

func (w *worker) print(line string) {
	if w.consoleLines > maxConsoleLines {
		return
	}
	w.consoleLines++
	line = backlog.Shorten(line, maxConsoleBytes/10)
	if w.consoleBytes += len(line); w.consoleLines > maxConsoleLines || w.consoleBytes > maxConsoleBytes {
		w.consoleLines = maxConsoleLines + 1
		line = fmt.Sprintf("(The rest is left out: the console holds %d lines or %d KB.)", maxConsoleLines, maxConsoleBytes>>10)
	}
	w.send(fromChild{Console: &line})
}

func (w *worker) do(task Task) fromChild {
	if task.Run != nil {
		value, failure := w.run(task)
		return fromChild{Done: true, Value: value, Failure: failure}
	}
	for _, file := range task.Describe {
		module, stopped := w.describe(task, file)
		if stopped != nil {
			return fromChild{Failure: stopped}
		}
		w.send(fromChild{Module: &module})
	}
	return fromChild{Done: true}
}

func (w *worker) run(task Task) (json.RawMessage, *ScriptError) {
	if run := task.Run; run.Function == "" {
		fitted, err := schema.Fit(run.Schema, run.Arguments)
		if err != nil {
			return nil, &ScriptError{Message: fmt.Sprintf("The arguments do not fit the tool's schema: %v.", err)}
		}
		run.Arguments, run.Schema = fitted, nil
	}
	return newEngine(w, task).run()
}

// describe returns a failure only for a limit, which ends this child's work.
func (w *worker) describe(task Task, file string) (Module, *ScriptError) {
	module, engine := Module{File: file}, newEngine(w, task)
	tool, failure := engine.describe(file)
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
		module.Problem = fmt.Sprintf("%s: inputSchema: %v.", file, err)
		return module, nil
	}
	if tool.OutputSchema != nil {
		if err := schema.CheckOutput(tool.OutputSchema); err != nil {
			tool.OutputSchema, module.Problem = nil, fmt.Sprintf("%s: outputSchema is left out: %v.", file, err)
		}
	}
	module.Tool = tool
	return module, nil
}
