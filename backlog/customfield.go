package backlog

import (
	"encoding/json"
	"strconv"
	"time"
)

// FieldType is the kind of a custom field.
type FieldType int

// The kinds of custom field.
const (
	TextField FieldType = iota + 1
	TextAreaField
	NumberField
	DateField
	SingleListField
	MultipleListField
	CheckboxField
	RadioField
)

// HasOptions reports whether values are chosen from a list.
func (t FieldType) HasOptions() bool { return t >= SingleListField && t <= RadioField }

// IsMultiple reports whether several options can be chosen.
func (t FieldType) IsMultiple() bool { return t == MultipleListField || t == CheckboxField }

// CustomField is the definition of a project's own field.
type CustomField struct {
	Item
	Type        FieldType `json:"typeId"`
	Description string    `json:"description"`
	Required    bool      `json:"required"`
	// IssueTypes is empty when the field applies to all.
	IssueTypes []int64 `json:"applicableIssueTypes"`
	Options    []Item  `json:"items"`
	AllowInput bool    `json:"allowInput"`
	Unit       string  `json:"unit"`
	// Min and Max are numbers or dates, by Type.
	Min json.RawMessage `json:"min"`
	Max json.RawMessage `json:"max"`
}

// CustomValue is a custom field's value in an issue.
type CustomValue struct {
	Item
	Type  FieldType       `json:"fieldTypeId"`
	Value json.RawMessage `json:"value"`
	// Other is the free text beside the options of a checkbox or radio field.
	Other string `json:"otherValue"`
}

// Options returns what is chosen in a field that has options.
func (v CustomValue) Options() []Item {
	var many []Item
	if json.Unmarshal(v.Value, &many) == nil {
		return many
	}
	var one Item
	if json.Unmarshal(v.Value, &one) == nil {
		return []Item{one}
	}
	return nil
}

// Text returns the value of a text, number or date field as Backlog takes it back, or "".
func (v CustomValue) Text(zone *time.Location) string { return v.Type.Text(v.Value, zone) }

// Text words a raw value or bound of a text, number or date field.
func (t FieldType) Text(raw json.RawMessage, zone *time.Location) string {
	var day Day
	if t == DateField && json.Unmarshal(raw, &day) == nil {
		return day.In(zone)
	}
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	var number float64
	if json.Unmarshal(raw, &number) == nil {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return ""
}
