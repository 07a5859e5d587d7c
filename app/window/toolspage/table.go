//go:build !headless

package toolspage

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"backlog-mcp/app/words"
)

// resultTable is a result that is mainly a list.
type resultTable struct {
	columns []string
	rows    [][]string
	// facts is whatever else the result says, such as its total.
	facts []string
}

// tableOf finds the list in a result: rows under "columns", or objects. It gives nil for a result that has none, or several.
func tableOf(text string) *resultTable {
	parsed, err := hujson.Parse([]byte(text)) // it keeps the order of an object's members
	if err != nil {
		return nil
	}
	table := &resultTable{}
	var lists []*hujson.Array
	if isList(parsed) {
		lists = append(lists, parsed.Value.(*hujson.Array))
	}
	for _, member := range membersOf(parsed) {
		name := cellText(member.Name)
		switch {
		case isList(member.Value):
			lists = append(lists, member.Value.Value.(*hujson.Array))
		case name == "columns" && json.Unmarshal(member.Value.Pack(), &table.columns) == nil:
		default:
			table.facts = append(table.facts, name+": "+cellText(member.Value))
		}
	}
	// One issue with its comments has a list too, but is not one.
	const mostFacts = 6
	if len(lists) != 1 || table.columns == nil && len(table.facts) > mostFacts {
		return nil
	}
	table.fill(lists[0].Elements)
	return table
}

func (t *resultTable) fill(elements []hujson.Value) {
	for _, element := range elements {
		var row []string
		if cells, ok := element.Value.(*hujson.Array); ok {
			for _, cell := range cells.Elements {
				row = append(row, cellText(cell))
			}
		}
		for _, member := range membersOf(element) {
			index := t.column(cellText(member.Name))
			row = padded(row, index+1)
			row[index] = cellText(member.Value)
		}
		t.rows, t.columns = append(t.rows, row), padded(t.columns, len(row))
	}
	for i, row := range t.rows {
		t.rows[i] = padded(row, len(t.columns))
	}
}

// column returns a column's place, and adds it if it is new.
func (t *resultTable) column(name string) int {
	if !slices.Contains(t.columns, name) {
		t.columns = append(t.columns, name)
	}
	return slices.Index(t.columns, name)
}

func padded(cells []string, length int) []string {
	return append(cells, make([]string, max(length-len(cells), 0))...)
}

func membersOf(value hujson.Value) []hujson.ObjectMember {
	if object, ok := value.Value.(*hujson.Object); ok {
		return object.Members
	}
	return nil
}

// isList tells an array of arrays or objects.
func isList(value hujson.Value) bool {
	array, ok := value.Value.(*hujson.Array)
	return ok && len(array.Elements) > 0 && !slices.ContainsFunc(array.Elements, func(element hujson.Value) bool {
		_, plain := element.Value.(hujson.Literal)
		return plain
	})
}

func cellText(value hujson.Value) string {
	switch typed := value.Value.(type) {
	case *hujson.Array:
		var items []string
		for _, element := range typed.Elements {
			items = append(items, cellText(element))
		}
		return words.List(items)
	case hujson.Literal:
		switch typed.Kind() {
		case '"':
			return typed.String()
		case 'n':
			return ""
		}
	}
	return strings.TrimSpace(string(value.Pack()))
}
