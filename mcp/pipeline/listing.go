package pipeline

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/space"
	"backlog-mcp/mcp/tool"
)

// ErrUnknownTool is in the chain of an error about a name that no tool has.
var ErrUnknownTool = refusal.New(refusal.UnknownTool, "unknown tool")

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
		return fmt.Errorf("cannot leave out %q: no tool has that name", text.Shorten(name, 64))
	}
	return nil
}

// NoSuchTool returns the first name that no tool has. It finds none if the filter has packages, since their tools change.
func (p *Pipeline) NoSuchTool(filter Filter, names []string) (name string, found bool) {
	if len(filter.Packages) > 0 {
		return "", false
	}
	for _, name := range names {
		isNamed := func(builtin tool.Tool) bool { return strings.EqualFold(builtin.Name, name) }
		if !slices.ContainsFunc(p.config.Tools, isNamed) {
			return name, true
		}
	}
	return "", false
}

// Builtin returns every built-in tool, listed or not.
func (p *Pipeline) Builtin() []tool.Tool { return p.config.Tools }

// List returns the tools that a connection is offered now, in a stable order.
// Unreadable settings list the reading tools, whose calls then say what is wrong.
func (p *Pipeline) List(ctx context.Context, filter Filter) []tool.Tool {
	state, _ := p.config.Spaces.State()
	spaces := state.Offered()
	var listed []tool.Tool
	for _, tool := range slices.Concat(p.config.Tools, p.customTools(ctx, filter)) {
		if withheld(state, tool, filter) != nil {
			continue
		}
		if !filter.OutputSchemas {
			tool.OutputSchema = nil
		} else if tool.Output != nil {
			tool.OutputSchema = tool.Output()
		}
		if len(spaces) > 1 {
			tool = tool.WithSpaceArgument(space.Hosts(spaces))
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
	var watches safe.Group
	watches.Go(func() error { return p.config.Store.Watch(ctx, changed) })
	watches.Go(func() error { return p.config.Custom.Watch(ctx, changed) })
	return watches.Wait()
}

func (p *Pipeline) customTools(ctx context.Context, filter Filter) []tool.Tool {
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
func (p *Pipeline) Find(ctx context.Context, filter Filter, name string) (tool.Tool, error) {
	if found, ok := findNamed(p.config.Tools, name); ok {
		return found, nil
	}
	if found, ok := findNamed(p.customTools(ctx, filter), name); ok {
		return found, nil
	}
	var names []string
	for _, tool := range p.List(ctx, filter) {
		names = append(names, tool.Name)
	}
	return tool.Tool{}, fmt.Errorf(
		"%w %q. %sThe tools are: %s",
		ErrUnknownTool, text.Shorten(name, 64), p.loadProblems(ctx, filter), strings.Join(names, ", "))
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
	return "Some custom tools did not load:\n" + text.Shorten(strings.Join(problems, "\n"), 2000) + "\n"
}

// withheld says why a tool is not listed. A tool that is not listed cannot be called.
func withheld(s space.State, tool tool.Tool, filter Filter) error {
	switch {
	case slices.Contains(s.Settings.DisabledTools, tool.Name) || slices.Contains(s.Settings.DisabledPackages, tool.Package):
		return refusal.New(refusal.ToolOff, "The user has switched "+tool.Name+" off in the backlog-mcp app.")
	case !filter.keeps(tool.Name):
		return refusal.New(refusal.ToolOff, "This connection's tool filter leaves out "+tool.Name+".")
	case tool.NeedsIndex && !s.HasIndex():
		return space.ErrNoIndex
	case tool.Writes && tool.Package == "" && len(s.Spaces) > 0 && !s.Writable():
		return refusal.NotWritable("Backlog")
	case tool.Writes && tool.Package == "" && len(s.Spaces) == 0:
		_, err := s.Pick("", nil)
		return err
	}
	return nil
}

func findNamed(tools []tool.Tool, name string) (tool.Tool, bool) {
	index := slices.IndexFunc(tools, func(each tool.Tool) bool { return each.Name == name })
	if index < 0 {
		return tool.Tool{}, false
	}
	return tools[index], true
}
