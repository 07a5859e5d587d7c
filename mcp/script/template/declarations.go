package template

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"backlog-mcp/mcp/tool"
)

// property is the part of a built-in tool's schema that an editor can use.
type property struct {
	Type        string              `json:"type"`
	Description string              `json:"description"`
	Items       *property           `json:"items"`
	Properties  map[string]property `json:"properties"`
	Required    []string            `json:"required"`
}

// declarations returns the .d.ts, with require('backlog') made from the tools themselves.
func declarations(builtin []tool.Tool) ([]byte, error) {
	text, err := files.ReadFile(declarationsFile)
	if err != nil {
		return nil, err
	}
	text = append(text, "\n/** Each built-in tool, with its result parsed. One that writes first sends all waiting changes. */\n"...)
	text = append(text, "declare module 'backlog' {\n"...)
	for _, offered := range builtin {
		var arguments property
		if err := json.Unmarshal(offered.InputSchema(), &arguments); err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "%s  export function %s(args%s: %s): any;\n",
			docComment(offered.Description, "  "), offered.Name, optionalMark(len(arguments.Required) > 0), arguments.typeScript("  "))
	}
	return append(text, "}\n"...), nil
}

// typeScript allows what the tools forgive: one value for a list, and a number for a text.
func (p property) typeScript(indent string) string {
	switch p.Type {
	case "string":
		return "string | number"
	case "integer", "number":
		return "number"
	case "array":
		if p.Items.Type == "object" {
			return "Array<" + p.Items.typeScript(indent) + ">"
		}
		return fmt.Sprintf("%[1]s | Array<%[1]s>", p.Items.typeScript(indent))
	case "object":
		var members strings.Builder
		for _, name := range slices.Sorted(maps.Keys(p.Properties)) {
			member := p.Properties[name]
			inner := indent + "  "
			members.WriteString(docComment(member.Description, inner))
			fmt.Fprintf(&members, "%s%s%s: %s;\n", inner, name, optionalMark(slices.Contains(p.Required, name)), member.typeScript(inner))
		}
		return "{\n" + members.String() + indent + "}"
	}
	return p.Type
}

func optionalMark(required bool) string {
	if required {
		return ""
	}
	return "?"
}

func docComment(text, indent string) string {
	if text == "" {
		return ""
	}
	return indent + "/** " + strings.ReplaceAll(text, "*/", "* /") + " */\n"
}
