package record

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
)

// Type is what a field holds.
type Type string

// The types of field.
const (
	Line     Type = "line"
	LongText Type = "text"
	Number   Type = "number"
	Hours    Type = "hours"
	Date     Type = "date"
	Choice   Type = "choice"
)

// Field is one property of an item.
type Field struct {
	// Name is what the tools call it.
	Name string `json:"name"`
	// Param is the form parameter that sets it. It also tells fields apart, since custom fields can share a name.
	Param string `json:"param"`
	Type  Type   `json:"type"`
}

// OtherPrefix marks the free text of a checkbox or radio field.
const OtherPrefix = "other:"

// Value is the content of a field. The zero Value is an empty field.
type Value struct {
	// Text is a text, a number or a date. In a field with choices it is the free text beside them.
	Text    string         `json:"text,omitempty"`
	Choices []backlog.Item `json:"choices,omitempty"`
	// Label is shown in place of a Text that is an id.
	Label string `json:"label,omitempty"`
}

// Text returns the value of a text, number or date field.
func Text(text string) Value { return Value{Text: text} }

// Float returns the value of a number field.
func Float(number float64) Value { return Text(strconv.FormatFloat(number, 'f', -1, 64)) }

// Bool returns the value of a switch.
func Bool(on bool) Value { return Text(strconv.FormatBool(on)) }

// Chosen returns the value of a field that holds things from a list.
func Chosen[T backlog.Named](chosen ...T) (value Value) {
	for _, item := range chosen {
		id, name := item.Identity()
		value.Choices = append(value.Choices, backlog.Item{ID: id, Name: name})
	}
	return value
}

// IsEmpty reports whether the field holds nothing.
func (v Value) IsEmpty() bool { return v.Text == "" && len(v.Choices) == 0 }

// Same compares choices by id in any order, and texts whatever their line ends.
func (v Value) Same(other Value) bool {
	return slices.Equal(v.SortedIDs(), other.SortedIDs()) && WithLineEnd(v.Text, "\n") == WithLineEnd(other.Text, "\n")
}

// SortedIDs returns the ids of the choices.
func (v Value) SortedIDs() []int64 { return slices.Sorted(slices.Values(backlog.IDs(v.Choices))) }

// WithLineEnd returns text with every line ending in lineEnd.
func WithLineEnd(text, lineEnd string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", lineEnd)
}

// Words returns a value of this field as people read it.
func (f Field) Words(value Value) string {
	if f.Type != Choice {
		return cmp.Or(value.Label, value.Text)
	}
	names := slices.DeleteFunc(backlog.Names(value.Choices), func(name string) bool { return name == "" })
	if value.Text != "" {
		names = append(names, OtherPrefix+" "+value.Text)
	}
	return strings.Join(names, ", ")
}

// FieldValue is a field with its content.
type FieldValue struct {
	Field Field
	Value Value
}

// Values are some or all fields of one item.
type Values []FieldValue

// Has reports whether the field is among the values.
func (values Values) Has(field Field) bool { return values.index(field) >= 0 }

// Get returns a field's value, which is empty if the field is not there.
func (values Values) Get(field Field) Value {
	if i := values.index(field); i >= 0 {
		return values[i].Value
	}
	return Value{}
}

// Set gives a field a value, and adds the field if it is not there.
func (values *Values) Set(field Field, value Value) {
	if i := values.index(field); i >= 0 {
		(*values)[i].Value = value
		return
	}
	*values = append(*values, FieldValue{field, value})
}

func (values Values) index(field Field) int {
	return slices.IndexFunc(values, func(held FieldValue) bool { return held.Field.Param == field.Param })
}
