package script

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"

	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/script/bridge"
	"backlog-mcp/mcp/script/jobs"
	"backlog-mcp/mcp/script/sandbox"
	"backlog-mcp/mcp/tool"
)

// execution is one run of a tool's execute, or of one of its asyncFunctions.
type execution struct {
	library *Library
	found   installed
	run     sandbox.Run
	// toolName is the published name, and writes what the tool declared.
	toolName string
	writes   bool

	call       *tool.Call
	bridge     *bridge.Bridge
	properties properties
	kept       kept
}

// kept is what a script leaves on this computer. It is saved only if the script succeeds.
type kept struct {
	Properties json.RawMessage `json:"properties"`
	Job        *jobRequest     `json:"job"`
}

func (e execution) do(ctx context.Context, call *tool.Call) (any, error) {
	settings, err := e.library.settingsOf(e.found)
	if err != nil {
		return nil, err
	}
	if e.run.Settings, err = json.Marshal(settings); err != nil {
		return nil, err
	}
	e.call, e.bridge = call, bridge.New(call, filepath.Join(e.library.home, "tools-updates"))
	e.properties.file = e.library.propertiesFile(e.found.Name, call.Space.URL)
	defer e.properties.release()

	e.run.SpaceURL, e.run.MaxHops, e.run.MaxDelay = call.Space.URL, jobs.MaxHops, jobs.MaxDelay.Milliseconds()
	outcome, err := e.library.runner.Do(ctx, sandbox.Task{Builtin: e.library.builtinWrites, Run: &e.run}, e.answer)
	call.SetConsole(outcome.Console)
	if err == nil {
		err = e.keep(ctx)
	}
	if err != nil {
		return nil, e.bridge.WithWhatWasSent(err)
	}
	return e.result(outcome.Value), nil
}

func (e *execution) answer(ctx context.Context, method string, params json.RawMessage) (any, error) {
	switch method {
	case "source":
		return sourceOf(e.found.folder, requestedFile(params))
	case "properties":
		return e.properties.open(ctx, e.found.folder)
	case "keep":
		return nil, json.Unmarshal(params, &e.kept)
	}
	return e.bridge.Answer(ctx, method, params)
}

func (e *execution) keep(ctx context.Context) error {
	if e.kept.Properties != nil {
		if err := e.properties.save(e.kept.Properties); err != nil {
			return fmt.Errorf("the extension properties were not saved: %w", err)
		}
	}
	if e.kept.Job != nil {
		if err := e.schedule(ctx, *e.kept.Job); err != nil {
			return fmt.Errorf("%s was not scheduled: %w", e.kept.Job.Function, err)
		}
	}
	return nil
}

// result sends a string as it is, nothing as no text, and anything else as JSON.
func (e *execution) result(value json.RawMessage) any {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return result.Text(text)
	}
	// A script never holds a picture, but passes one on by returning what came with it.
	if last := e.bridge.LastImage; last.Image != nil && isSameJSON(value, []byte(last.Text)) {
		return *last.Image
	}
	return value
}

func isSameJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}
