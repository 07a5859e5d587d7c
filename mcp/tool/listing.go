package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/settings"
)

// ErrUnknownTool is in the chain of an error about a name that no tool has.
var ErrUnknownTool = errors.New("unknown tool")

// AllPackages, as one of a Filter's Packages, stands for every installed one.
const AllPackages = "*"

// Filter is what one connection asked to be offered.
type Filter struct {
	// Packages are the custom tool packages to add.
	Packages []string
	// Only, unless empty, names the tools to keep; Ignore names those to drop.
	Only, Ignore  []string
	OutputSchemas bool
}

func (f Filter) keeps(name string) bool {
	named := func(other string) bool { return strings.EqualFold(name, other) }
	return (len(f.Only) == 0 || slices.ContainsFunc(f.Only, named)) && !slices.ContainsFunc(f.Ignore, named)
}

// CheckFilter refuses to leave out a tool that cannot exist, since the tool that was meant would stay.
func (p *Pipeline) CheckFilter(filter Filter) error {
	if name, unknown := p.NoSuchTool(filter, filter.Ignore); unknown {
		return fmt.Errorf("cannot leave out %q: no tool has that name", backlog.Shorten(name, 64))
	}
	return nil
}

// NoSuchTool finds a name that cannot be a tool's. Any can where the filter has packages, which change.
func (p *Pipeline) NoSuchTool(filter Filter, names []string) (name string, found bool) {
	for _, name := range names {
		if len(filter.Packages) == 0 && !slices.ContainsFunc(p.config.Tools, func(tool Tool) bool { return strings.EqualFold(tool.Name, name) }) {
			return name, true
		}
	}
	return "", false
}

// Builtin returns every built-in tool, listed or not.
func (p *Pipeline) Builtin() []Tool { return p.config.Tools }

// Custom returns the source of custom tools, or nil.
func (p *Pipeline) Custom() Source { return p.config.Custom }

// List returns the tools that a connection is offered now, in a stable order.
// Unreadable settings list the reading tools, whose calls then say what is wrong.
func (p *Pipeline) List(ctx context.Context, filter Filter) []Tool {
	state, _ := p.State()
	spaces := state.offered()
	var listed []Tool
	for _, tool := range slices.Concat(p.config.Tools, p.customTools(ctx, filter)) {
		if state.withheld(tool, filter) != nil {
			continue
		}
		if !filter.OutputSchemas {
			tool.OutputSchema = nil
		}
		if plain := tool.schema; len(spaces) > 1 {
			tool.schema = func() json.RawMessage { return withSpaceArgument(plain(), hostsOf(spaces)) }
		}
		listed = append(listed, tool)
	}
	return listed
}

// Watch calls changed whenever List may give another answer, until ctx ends.
func (p *Pipeline) Watch(ctx context.Context, changed func()) error {
	if p.config.Custom == nil {
		return p.config.Store.Watch(ctx, changed)
	}
	customEnded := make(chan error, 1)
	go func() { customEnded <- p.config.Custom.Watch(ctx, changed) }()
	return errors.Join(p.config.Store.Watch(ctx, changed), <-customEnded)
}

func (p *Pipeline) customTools(ctx context.Context, filter Filter) []Tool {
	if p.config.Custom == nil || len(filter.Packages) == 0 {
		return nil
	}
	custom := p.config.Custom.Tools(ctx, filter.Packages)
	for i := range custom {
		// A client that was shown an output schema expects structuredContent.
		custom[i].Structured = filter.OutputSchemas && custom[i].OutputSchema != nil
	}
	return custom
}

// Find returns the built-in tool with this name, or the custom one in the filter's packages.
func (p *Pipeline) Find(ctx context.Context, filter Filter, name string) (Tool, error) {
	named := func(tool Tool) bool { return tool.Name == name }
	if index := slices.IndexFunc(p.config.Tools, named); index >= 0 {
		return p.config.Tools[index], nil
	}
	custom := p.customTools(ctx, filter)
	if index := slices.IndexFunc(custom, named); index >= 0 {
		return custom[index], nil
	}
	var names []string
	for _, tool := range p.List(ctx, filter) {
		names = append(names, tool.Name)
	}
	return Tool{}, fmt.Errorf("%w %q. %sThe tools are: %s", ErrUnknownTool, backlog.Shorten(name, 64), p.loadProblems(ctx, filter), strings.Join(names, ", "))
}

// loadProblems says why custom tools are missing, as after a slip in an edit.
func (p *Pipeline) loadProblems(ctx context.Context, filter Filter) string {
	if p.config.Custom == nil || len(filter.Packages) == 0 {
		return ""
	}
	problems := p.config.Custom.Problems(ctx, filter.Packages)
	if len(problems) == 0 {
		return ""
	}
	return "Some custom tools did not load:\n" + backlog.Shorten(strings.Join(problems, "\n"), 2000) + "\n"
}

// withheld says why a tool is not listed. A tool that is not listed cannot be called.
func (s State) withheld(tool Tool, filter Filter) error {
	switch {
	case slices.Contains(s.Settings.DisabledTools, tool.Name) || slices.Contains(s.Settings.DisabledPackages, tool.Package):
		return refuse("tool_off", "The user has switched "+tool.Name+" off in the backlog-mcp app.")
	case !filter.keeps(tool.Name):
		return refuse("tool_off", "This connection's tool filter leaves out "+tool.Name+".")
	case tool.Writes && tool.Package == "" && len(s.Spaces) > 0 && !s.writable():
		return readOnly("Backlog")
	case tool.Writes && tool.Package == "" && len(s.Spaces) == 0:
		_, err := s.pickSpace("", nil)
		return err
	}
	return nil
}

func readOnly(what string) error {
	return refuse("read_only", what+" is read-only here, so nothing was changed. The user can allow changes under Settings in the backlog-mcp app, or with `backlog-mcp access`; "+
		"for a space from the environment, with "+settings.AccessVariable+".")
}
