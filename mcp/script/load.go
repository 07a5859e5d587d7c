package script

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/script/sandbox"
	"backlog-mcp/mcp/script/schema"
	"backlog-mcp/mcp/tool"
)

// load returns the packages with their tools. Of two tools with one name, the first is offered.
func (l *Library) load(ctx context.Context, chosen []installed) []Package {
	described := make([][]sandbox.Module, len(chosen))
	var loading safe.Group
	for i := range chosen {
		found := &chosen[i]
		if found.broken != nil {
			continue
		}
		loading.Go(func() error {
			found.broken = safe.Do(func() (err error) {
				described[i], err = l.loaderOf(found.folder).modules(ctx)
				return err
			})
			return nil
		})
	}
	_ = loading.Wait() // Each package keeps its own error.
	packages := make([]Package, len(chosen))
	owners := map[string]string{}
	for i, found := range chosen {
		packages[i] = l.assemble(found, described[i], owners)
	}
	return packages
}

// assemble publishes a package's tools, and records in owners which file has each name.
func (l *Library) assemble(found installed, modules []sandbox.Module, owners map[string]string) Package {
	loaded := Package{
		Name: found.Name, Title: cmp.Or(found.Title, found.Name), Description: found.Description,
		Version: found.Version, Dir: string(found.folder),
	}
	if found.broken != nil {
		loaded.Problems = []string{found.broken.Error()}
	}
	for _, module := range modules {
		if module.Problem != "" {
			loaded.Problems = append(loaded.Problems, module.Problem)
		}
		if module.HasRule {
			loaded.Rules = append(loaded.Rules, module.File)
		}
		if module.Tool == nil {
			continue
		}
		name := cmp.Or(found.Prefix, found.Name) + "_" + module.Tool.Name
		if err := l.checkToolName(name, owners); err != nil {
			loaded.Problems = append(loaded.Problems, fmt.Sprintf("%s: %v.", module.File, err))
			continue
		}
		owners[name] = found.Name + "/" + module.File
		loaded.Tools = append(loaded.Tools, ToolInfo{Tool: l.publish(found, name, module), File: module.File})
	}
	if len(loaded.Tools) == 0 && len(loaded.Problems) == 0 {
		loaded.Problems = []string{"No .js file at the top level of the package sets exports.aiTool."}
	}
	return loaded
}

func (l *Library) checkToolName(name string, owners map[string]string) error {
	const remedy = "Change the tool's name, or aiToolPrefix in manifest.json"
	if _, taken := l.builtinWrites[name]; taken {
		return fmt.Errorf("the name %s collides with a built-in tool. %s", name, remedy)
	}
	if owner, taken := owners[name]; taken {
		return fmt.Errorf("the name %s collides with the tool in %s. %s", name, owner, remedy)
	}
	if !schema.IsPortableName(name) {
		return fmt.Errorf("clients reject the name %q, which may have up to 64 of A-Z, a-z, 0-9, _ and -. %s", name, remedy)
	}
	return nil
}

func (l *Library) publish(found installed, name string, module sandbox.Module) tool.Tool {
	hints := module.Tool.Annotations
	spec := tool.Spec{
		Name: name, Description: cmp.Or(module.Tool.Description, hints.Title, module.Tool.Name),
		Package: found.Name, Title: hints.Title, OutputSchema: module.Tool.OutputSchema,
		// MCP takes a tool that writes to be destructive unless it says otherwise.
		Destructive: !hints.ReadOnly && (hints.Destructive == nil || *hints.Destructive),
		Idempotent:  hints.Idempotent, OpenWorld: hints.OpenWorld, ReturnDirect: hints.ReturnDirect,
	}
	execute := func(ctx context.Context, call *tool.ScriptCall, arguments json.RawMessage) (any, error) {
		run := sandbox.Run{Module: module.File, Schema: module.Tool.InputSchema, Arguments: arguments}
		return execution{library: l, found: found, run: run, toolName: name, writes: !hints.ReadOnly}.do(ctx, call)
	}
	return tool.Custom(spec, !hints.ReadOnly, module.Tool.InputSchema, execute)
}
