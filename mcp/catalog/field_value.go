package catalog

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

// fieldValue is one field of an item, as Backlog takes it and as people read it.
type fieldValue struct {
	// Param is the form parameter, which tells fields apart.
	Param string `json:"param"`
	Name  string `json:"name"`
	// Form sets the value. It is nil for a field that the item does not have.
	Form url.Values `json:"form,omitempty"`
	// Label words a value that Form holds as ids.
	Label string `json:"label,omitempty"`
	Long  bool   `json:"long,omitempty"`
	// Prose marks free text, which a read may cut and a write replaces whole.
	Prose bool `json:"-"`
}

func plainValue(name, param, text string) fieldValue {
	return fieldValue{Param: param, Name: name, Form: url.Values{param: {text}}}
}

func longValue(name, param, text string) fieldValue {
	value := plainValue(name, param, text)
	value.Long, value.Prose = true, true
	return value
}

func numberValue(name, param string, number *float64) fieldValue {
	if number == nil {
		return plainValue(name, param, "")
	}
	return plainValue(name, param, strconv.FormatFloat(*number, 'f', -1, 64))
}

// chosenValue is a field that holds things from a list. Backlog clears one by a single empty id.
func chosenValue[T backlog.Named](name, param string, chosen ...T) fieldValue {
	value := plainValue(name, param, "")
	if len(chosen) > 0 {
		value.Form[param], value.Label = slice.Map(chosen, view.IDText), strings.Join(backlog.Names(chosen), ", ")
	}
	return value
}

func (v fieldValue) text() string {
	if v.Label != "" {
		return v.Label
	}
	return v.Form.Get(v.Param)
}

func (v fieldValue) cleared() fieldValue {
	v.Form, v.Label = url.Values{v.Param: {""}}, ""
	return v
}

func (v fieldValue) absent() fieldValue {
	v.Form, v.Label = nil, ""
	return v
}

// same ignores the order of a set, and takes an absent field for an empty one.
func (v fieldValue) same(other fieldValue) bool {
	return maps.EqualFunc(filledParams(v.Form), filledParams(other.Form), slices.Equal)
}

func filledParams(form url.Values) url.Values {
	filled := url.Values{}
	for param, values := range form {
		if len(values) > 0 && values[0] != "" {
			filled[param] = slices.Sorted(slices.Values(values))
		}
	}
	return filled
}

// fieldValues are some or all fields of one item.
type fieldValues []fieldValue

func (values fieldValues) index(param string) int {
	return slices.IndexFunc(values, func(value fieldValue) bool { return value.Param == param })
}

// like returns the item's value of the same field as other.
func (values fieldValues) like(other fieldValue) fieldValue {
	if i := values.index(other.Param); i >= 0 {
		return values[i]
	}
	return other.absent()
}

// with returns a copy in which the given fields have new values.
func (values fieldValues) with(newer ...fieldValue) fieldValues {
	values = slices.Clone(values)
	for _, value := range newer {
		if i := values.index(value.Param); i >= 0 {
			values[i] = value
		} else {
			values = append(values, value)
		}
	}
	return values
}

func (values fieldValues) text(param string) string {
	return values.like(fieldValue{Param: param}).text()
}

// editsTo returns what has to change for the item to have the wanted values.
func (values fieldValues) editsTo(wanted fieldValues) (edits fieldEdits) {
	for _, after := range wanted {
		if before := values.like(after); !before.same(after) {
			edits = append(edits, fieldEdit{before, after})
		}
	}
	return edits
}

// fieldEdit is one field before and after a change.
type fieldEdit struct {
	Before fieldValue `json:"before"`
	After  fieldValue `json:"after"`
}

type fieldEdits []fieldEdit

// form sets the new values, and empties the parts of a field that they lack.
func (edits fieldEdits) form() url.Values {
	form := url.Values{}
	for _, edit := range edits {
		if edit.After.Form == nil {
			continue
		}
		for param := range edit.Before.Form {
			form.Set(param, "")
		}
		maps.Copy(form, edit.After.Form)
	}
	return form
}

func (edits fieldEdits) shown() []approval.Field {
	return slice.Map(edits, func(edit fieldEdit) approval.Field {
		return approval.Field{Name: edit.After.Name, Old: edit.Before.text(), New: edit.After.text(), Long: edit.After.Long}
	})
}

// longestReported caps a value or diff in a report, since the model wrote it and has no need to read it back.
const longestReported = 400

func (edits fieldEdits) reported() []tool.FieldChange {
	return slice.Map(edits, func(edit fieldEdit) tool.FieldChange {
		before, after := edit.Before.text(), edit.After.text()
		if edit.After.Long {
			return tool.FieldChange{Field: edit.After.Name, Diff: view.TextDiff(before, after, longestReported)}
		}
		return tool.FieldChange{Field: edit.After.Name, From: text.Shorten(before, longestReported), To: text.Shorten(after, longestReported)}
	})
}

func (edits fieldEdits) names() string {
	return strings.Join(slice.Map(edits, func(edit fieldEdit) string { return edit.After.Name }), ", ")
}

// givenValues leaves out the empty ones, which stand for "not given".
func givenValues(values ...fieldValue) fieldValues {
	return slices.DeleteFunc(values, func(value fieldValue) bool { return isEmptyText(value.text()) })
}

func archivedValue(archived *bool) fieldValues {
	if archived == nil {
		return nil
	}
	return fieldValues{plainValue("archived", "archived", strconv.FormatBool(*archived))}
}
