// Gendocs writes docs/tools.md from the built-in tools. Run it from the top of the repository, with `make docs`.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"text/template"

	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/tool"
)

const pagePath = "docs/tools.md"

//go:embed tools.md.tmpl
var pageTemplate string

func main() {
	page, err := render()
	if err == nil {
		err = os.WriteFile(pagePath, page, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

type toolDoc struct {
	tool.Spec
	Arguments []argumentDoc
}

// argumentDoc is one row of a tool's table.
type argumentDoc struct {
	Name, Type, Notes string
}

func render() ([]byte, error) {
	content := struct {
		Reading, Writing []toolDoc
		Prompts          []catalog.Prompt
		Counterparts     []counterpart
	}{Prompts: catalog.Prompts(), Counterparts: counterparts}
	for _, builtin := range catalog.Tools() {
		arguments, err := argumentsOf(builtin)
		if err != nil {
			return nil, err
		}
		if doc := (toolDoc{builtin.Spec, arguments}); builtin.Writes {
			content.Writing = append(content.Writing, doc)
		} else {
			content.Reading = append(content.Reading, doc)
		}
	}
	var page bytes.Buffer
	err := template.Must(template.New("").Parse(pageTemplate)).Execute(&page, content)
	return page.Bytes(), err
}

type schema struct {
	Type, Description string
	Enum, Required    []string
	Items             *schema
	Properties        properties
}

type property struct {
	name string
	schema
}

// properties keeps the order of a schema's arguments, which a map would lose.
type properties []property

func (p *properties) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		name, nameErr := decoder.Token()
		next := property{name: fmt.Sprint(name)}
		err = errors.Join(nameErr, decoder.Decode(&next.schema))
		*p = append(*p, next)
	}
	return err
}

func argumentsOf(builtin tool.Tool) ([]argumentDoc, error) {
	var root schema
	if err := json.Unmarshal(builtin.InputSchema(), &root); err != nil {
		return nil, fmt.Errorf("read the schema of %s: %w", builtin.Name, err)
	}
	return root.arguments(), nil
}

func (s schema) arguments() (rows []argumentDoc) {
	for _, p := range s.Properties {
		row, value := argumentDoc{Name: p.name, Type: p.Type}, p.schema
		if p.Items != nil {
			value = *p.Items
			row.Type = "list of " + value.Type + "s"
		}
		var notes []string
		if slices.Contains(s.Required, p.name) {
			notes = append(notes, "Required")
		}
		if p.Description != "" {
			notes = append(notes, strings.ReplaceAll(strings.TrimSuffix(p.Description, "."), "|", `\|`))
		}
		if len(value.Enum) > 0 {
			notes = append(notes, "`"+strings.Join(value.Enum, "`, `")+"`")
		}
		if members := value.arguments(); len(members) > 0 {
			var names []string
			for _, member := range members {
				names = append(names, strings.TrimSuffix(fmt.Sprintf("`%s` (%s)", member.Name, member.Notes), " ()"))
			}
			notes = append(notes, "Each has "+strings.Join(names, ", "))
		}
		row.Notes = strings.Join(notes, ". ")
		rows = append(rows, row)
	}
	return rows
}
