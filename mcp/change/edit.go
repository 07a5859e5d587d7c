package change

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
)

// Edit is one field before and after a change.
type Edit struct {
	Field  record.Field `json:"field"`
	Before record.Value `json:"before,omitzero"`
	After  record.Value `json:"after,omitzero"`
	// Adjust, if set, makes After from whatever the field holds when the change is made.
	Adjust *Adjustment `json:"adjust,omitempty"`
	// Guarded marks a value that was chosen in view of Before, and so never overwrites another.
	// Beside an Adjust, it only says that the caller knows the whole of Before.
	Guarded bool `json:"guarded,omitempty"`
	// Computed marks a guarded value that a script worked out from Before. If the field already
	// holds it, another run may have added the same amount, so that too is a conflict.
	Computed bool `json:"computed,omitempty"`
	// Dropped marks a custom field that Backlog discards with a change of type. Nothing is sent for it.
	Dropped bool `json:"dropped,omitempty"`
	// Gained marks a custom field that came with a change of type, and so goes again with an undo.
	Gained bool `json:"gained,omitempty"`
}

// Adjustment is a way to build a new value on the current one.
type Adjustment struct {
	Replacements []Replacement `json:"replacements,omitempty"`
	Append       string        `json:"append,omitempty"`
	// AsParagraph appends to Markdown that Backlog reflows, where one line end would join two paragraphs.
	AsParagraph bool `json:"as_paragraph,omitempty"`

	Add    record.Value `json:"add,omitzero"`
	Remove record.Value `json:"remove,omitzero"`

	// Plus is added to a number, or as days to a date.
	Plus float64 `json:"plus,omitempty"`
}

// Edits returns the edits that give an item the wanted values. A long text that is replaced is guarded.
func Edits(current, wanted record.Values) []Edit {
	edits := make([]Edit, len(wanted))
	for i, set := range wanted {
		guarded := set.Field.Type == record.LongText
		edits[i] = Edit{Field: set.Field, Before: current.Get(set.Field), After: set.Value, Guarded: guarded}
	}
	return edits
}

// Changes reports whether the field gets another value.
func (e Edit) Changes() bool { return !e.Before.Same(e.After) }

// On returns the edit as it applies to a field that holds current.
func (e Edit) On(current record.Value) (Edit, error) {
	if e.Adjust != nil && !e.Before.Same(current) {
		e.Guarded = false
	}
	// The planned value is kept if it can be, since it may have names that a read lacks.
	if !e.Before.Same(current) || e.Field.Type != record.Choice {
		e.Before = current
	}
	if e.Adjust == nil {
		return e, nil
	}
	var err error
	switch e.Field.Type {
	case record.Choice:
		e.After = e.Adjust.choices(current)
	case record.Date:
		e.After, err = e.Adjust.date(e.Field, current)
	case record.Number, record.Hours:
		e.After, err = e.Adjust.number(e.Field, current)
	default:
		e.After.Text, err = e.Adjust.text(current.Text)
	}
	return e, err
}

func (a *Adjustment) choices(current record.Value) record.Value {
	removed := backlog.IDs(a.Remove.Choices)
	kept := slices.DeleteFunc(slices.Clone(current.Choices), func(item backlog.Item) bool { return slices.Contains(removed, item.ID) })
	after := record.Value{Choices: backlog.Distinct(append(kept, a.Add.Choices...)), Text: current.Text}
	if a.Remove.Text == current.Text {
		after.Text = ""
	}
	if a.Add.Text != "" {
		after.Text = a.Add.Text
	}
	return after
}

func (a *Adjustment) date(field record.Field, current record.Value) (record.Value, error) {
	day, err := time.Parse(time.DateOnly, current.Text)
	if err != nil {
		return record.Value{}, backlog.Errorf(backlog.BadInput, "%s is empty, so there is no date to move. Pass a date.", field.Name)
	}
	return record.Text(day.AddDate(0, 0, int(a.Plus)).Format(time.DateOnly)), nil
}

func (a *Adjustment) number(field record.Field, current record.Value) (record.Value, error) {
	held, _ := strconv.ParseFloat(current.Text, 64) // An empty field counts as 0.
	if field.Type == record.Number {
		// Backlog keeps four decimal places.
		return record.Float(math.Round((held+a.Plus)*1e4) / 1e4), nil
	}
	// Backlog keeps 20 minutes as 0.33, and three of those should still make an hour.
	if whole := math.Round(held*60) / 60; math.Abs(whole-held) < 0.005 && a.Plus != RoundHours(a.Plus) {
		held = whole
	}
	total := RoundHours(held + a.Plus)
	if total < 0 {
		return record.Value{}, backlog.Errorf(backlog.BadInput, "%s cannot be negative: it is %g, and %+g was asked for.", field.Name, held, a.Plus)
	}
	return record.Float(math.Abs(total)), nil
}

// RoundHours keeps the two decimal places that Backlog does.
func RoundHours(hours float64) float64 { return math.Round(hours*100) / 100 }

// Words says what the adjustment does to a field that is not a text, as "+2" or "+Sprint 13".
func (a *Adjustment) Words(field record.Field) string {
	switch field.Type {
	case record.Date:
		return fmt.Sprintf("%+gd", a.Plus)
	case record.Number, record.Hours:
		return fmt.Sprintf("%+g", math.Round(a.Plus*1e4)/1e4)
	case record.Choice:
		var words []string
		if !a.Add.IsEmpty() {
			words = append(words, "+"+field.Words(a.Add))
		}
		if !a.Remove.IsEmpty() {
			words = append(words, "−"+field.Words(a.Remove))
		}
		return strings.Join(words, " ")
	}
	return ""
}
