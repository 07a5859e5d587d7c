package script

import (
	"context"
	"encoding/json"

	"backlog-mcp/mcp/script/sandbox"
	"backlog-mcp/mcp/tool"
)

func (l *Library) executor(found installed, _ string, module sandbox.Module) func(context.Context, *tool.Call, json.RawMessage) (any, error) {
	return func(ctx context.Context, call *tool.Call, arguments json.RawMessage) (any, error) {
		run := sandbox.Run{Module: module.File, Schema: module.Tool.InputSchema, Arguments: arguments}
		outcome, err := l.runner.Do(ctx, sandbox.Task{Builtin: builtinWrites(), Run: &run}, func(_ context.Context, _ string, params json.RawMessage) (any, error) {
			return sourceOf(found.folder, requestedFile(params))
		})
		call.SetConsole(outcome.Console)
		return outcome.Value, err
	}
}
