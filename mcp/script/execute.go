package script

import (
	"context"
	"encoding/json"
	"errors"

	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/script/bridge"
	"backlog-mcp/mcp/script/jobs"
	"backlog-mcp/mcp/script/sandbox"
	"backlog-mcp/mcp/script/web"
	"backlog-mcp/mcp/tool"
)

// execution is one run of a tool's execute, or of one of its asyncFunctions.
type execution struct {
	library *Library
	found   installed
	run     sandbox.Run
	// toolName is the published name. writes is false for a run that may only read.
	toolName string
	writes   bool
	// asyncRequest, if set, is sent first, and the async function gets its response.
	asyncRequest *web.Request

	call       *tool.ScriptCall
	bridge     *bridge.Bridge
	requests   requests
	properties properties
	kept       kept
}

func (e execution) do(ctx context.Context, call *tool.ScriptCall) (any, error) {
	if err := e.prepare(call); err != nil {
		return nil, err
	}
	defer e.properties.release()
	defer e.requests.close()

	if e.asyncRequest != nil {
		if err := e.sendAsyncRequest(ctx); err != nil || e.run.Function == "" {
			return result.Text(""), err
		}
	}
	outcome, err := e.library.runner.Do(ctx, sandbox.Task{Builtin: e.library.builtinWrites, Run: &e.run}, e.answer)
	call.SetConsole(outcome.Console)
	var note string
	if err == nil {
		note, err = e.finish(ctx)
	}
	if err != nil {
		return nil, e.requests.withWhatWasSent(e.bridge.WithWhatWasSent(err))
	}
	return result.Noted{Value: e.result(ctx, outcome.Value), Note: note}, nil
}

func (e *execution) prepare(call *tool.ScriptCall) error {
	settings, secrets, err := e.library.settingsOf(e.found)
	if err != nil {
		return err
	}
	e.call = call
	e.bridge = bridge.New(call)
	e.requests = requests{library: e.library, call: call.Call, name: e.found.Name, secrets: secrets, readOnly: !e.writes}
	e.properties.file = e.library.propertiesFile(e.found.Name, call.Space.URL)

	e.run.SpaceURL = call.Space.URL
	e.run.MaxHops = jobs.MaxHops
	e.run.MaxDelay = jobs.MaxDelay.Milliseconds()
	e.run.Settings, err = json.Marshal(settings)
	return err
}

// sendAsyncRequest hands any failure to the async function. With no function, a failure is the job's own.
func (e *execution) sendAsyncRequest(ctx context.Context) error {
	response, err := e.requests.send(ctx, *e.asyncRequest)
	if e.run.Function == "" {
		return errors.Join(err, response.Failure())
	}
	if err != nil {
		response.Exception = err.Error()
	}
	e.run.Response, err = json.Marshal(response)
	return err
}

// finish commits a successful script's last changes, and then applies its effects.
// The script's result assumes that every change was made. The note tells the model if some were not.
func (e *execution) finish(ctx context.Context) (note string, err error) {
	effects, err := e.effects(ctx)
	if err != nil {
		return "", err
	}
	report, hasChanges, err := e.bridge.Finish(ctx, effects, e.properties.release)
	switch {
	case !hasChanges:
		err = e.library.ApplyEffects(ctx, effects, nil)
	case err == nil && !report.IsWhole():
		return "Not all of the tool's changes are made: " + string(result.MustEncode(report.Batch(result.PageBudget()))), nil
	}
	if e.bridge.Repeated {
		note = "already_done: an earlier call had made some of the tool's changes in the last ten minutes, so they were not made again."
	}
	return note, err
}

// answer implements sandbox.Host. What is about Backlog goes to the bridge.
func (e *execution) answer(ctx context.Context, method string, params json.RawMessage) (any, error) {
	switch method {
	case "source":
		return sourceOf(e.found.folder, requestedFile(params))
	case "properties":
		return e.properties.open(ctx, e.found.folder)
	case "checkProperties":
		return bridge.Typed(e.properties.check)(ctx, params)
	case "checkRequest":
		return bridge.Typed(e.requests.check)(ctx, params)
	case "request":
		return bridge.Typed(e.requests.send)(ctx, params)
	case "keep":
		return nil, json.Unmarshal(params, &e.kept)
	}
	return e.bridge.Answer(ctx, method, params)
}

// result sends a string as it is, nothing as no text, and anything else as JSON.
func (e *execution) result(ctx context.Context, value json.RawMessage) any {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return result.Text(text)
	}
	return e.bridge.ForModel(ctx, value)
}
