package demo

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

const (
	fieldText = iota + 1
	fieldTextArea
	fieldNumber
	fieldDate
	fieldSingleList
	fieldMultipleList
	fieldCheckbox
	fieldRadio
)

type customField struct {
	setting
	TypeID               int      `json:"typeId"`
	Description          string   `json:"description"`
	Required             bool     `json:"required"`
	UseIssueType         bool     `json:"useIssueType"`
	ApplicableIssueTypes []int64  `json:"applicableIssueTypes"`
	Min                  *float64 `json:"min,omitempty"`
	Max                  *float64 `json:"max,omitempty"`
	Unit                 string   `json:"unit,omitempty"`
	Items                []*item  `json:"items,omitempty"`
	AllowAddItem         *bool    `json:"allowAddItem,omitempty"`
	AllowInput           *bool    `json:"allowInput,omitempty"`
}

type item struct {
	named
	DisplayOrder int `json:"displayOrder"`
}

func (f *customField) parameter() string { return "customField_" + formatID(f.ID) }

func (f *customField) takesMany() bool {
	return f.TypeID == fieldMultipleList || f.TypeID == fieldCheckbox
}

// customValue is one field of one issue. Its type decides which part is used.
type customValue struct {
	field  *customField
	text   nullable // text or date
	number *float64
	items  []*item
	other  nullable
}

func (v customValue) MarshalJSON() ([]byte, error) {
	out := struct {
		ID          int64     `json:"id"`
		FieldTypeID int       `json:"fieldTypeId"`
		Name        string    `json:"name"`
		Value       any       `json:"value"`
		OtherValue  *nullable `json:"otherValue,omitempty"`
	}{ID: v.field.ID, FieldTypeID: v.field.TypeID, Name: v.field.Name, Value: v.text}
	switch {
	case v.field.TypeID == fieldNumber:
		out.Value = v.number
	case v.field.takesMany():
		out.Value = orEmpty(v.items)
	case len(v.items) > 0:
		out.Value = v.items[0]
	}
	if v.field.TypeID >= fieldCheckbox {
		out.OtherValue = &v.other
	}
	return json.Marshal(out)
}

// display is the value as a change log shows it.
func (v customValue) display() string {
	switch v.field.TypeID {
	case fieldText, fieldTextArea:
		return string(v.text)
	case fieldNumber:
		return displayNumber(v.number)
	case fieldDate:
		return v.text.date()
	}
	return strings.Join(without([]string{displayNames(v.items), string(v.other)}, ""), ", ")
}

func (i *issue) customValue(f *customField) customValue {
	for _, v := range i.CustomFields {
		if v.field == f {
			return v
		}
	}
	return customValue{field: f}
}

// customFieldParameter recognises the forms that a write takes: customField_N,
// customField_N[0] and customField_N_otherValue, but not customField_N[].
func customFieldParameter(name string) (fieldID int64, ok bool) {
	rest, ok := strings.CutPrefix(name, "customField_")
	if !ok {
		return 0, false
	}
	number, index, indexed := strings.Cut(strings.TrimSuffix(rest, "_otherValue"), "[")
	if _, err := strconv.Atoi(strings.TrimSuffix(index, "]")); indexed && err != nil {
		return 0, false
	}
	fieldID, err := strconv.ParseInt(number, 10, 64)
	return fieldID, err == nil
}

// indexedNames lists the parameters name[], name[0], name[1] and so on.
func (c *call) indexedNames(name string) (names []string) {
	for given := range c.params {
		if index, ok := strings.CutPrefix(given, name); ok && strings.HasPrefix(index, "[") {
			names = append(names, given)
		}
	}
	slices.Sort(names)
	return names
}

func (c *call) getCustomFields() any { return orEmpty(c.pathProject().customFields) }

// fillCustomFields gives the issue a value for each field that its type has.
func (c *call) fillCustomFields(i *issue, isNew bool) {
	fields := where(i.project.customFields, func(f *customField) bool { return allows(f.ApplicableIssueTypes, i.IssueType.ID) })
	for name := range c.params {
		if id, isCustom := customFieldParameter(name); isCustom {
			if _, ok := find(fields, id); !ok {
				panic(invalid("error.unknownParameter : %s", name))
			}
		}
	}
	i.CustomFields = convert(fields, func(f *customField) customValue {
		old := i.customValue(f)
		v := c.filledValue(old)
		if f.Required && v.display() == "" && (isNew || old.display() != "") {
			panic(invalid("error.customField.required : %s", f.Name))
		}
		return v
	})
}

func (c *call) filledValue(v customValue) customValue {
	f, name := v.field, v.field.parameter()
	if other := name + "_otherValue"; c.has(other) {
		if f.AllowInput == nil || !*f.AllowInput {
			panic(badParameter(other))
		}
		v.other = nullable(c.text(other))
	}
	for _, indexed := range c.indexedNames(name) {
		c.params[name] = slices.Concat(c.params[name], c.params[indexed])
	}
	if !c.has(name) {
		return v
	}
	if len(c.params[name]) > 1 && !f.takesMany() {
		panic(badParameter(name))
	}
	switch f.TypeID {
	case fieldText, fieldTextArea:
		v.text = nullable(c.limitedText(name, maxDescription))
	case fieldDate:
		v.text = c.day(name)
	case fieldNumber:
		v.number = c.number(name)
		if v.number != nil && !within(*v.number, f.Min, f.Max) {
			panic(badParameter(name))
		}
	default:
		v.items = pickAll(c, name, f.Items)
	}
	return v
}

func within(n float64, low, high *float64) bool {
	return (low == nil || *low <= n) && (high == nil || n <= *high)
}

// customFilter returns nil when the query does not filter on the field. A list
// filter needs brackets: like Backlog, this ignores the bare name.
func (c *call) customFilter(f *customField) func(customValue) bool {
	name := f.parameter()
	switch f.TypeID {
	case fieldText, fieldTextArea:
		if c.has(name) {
			matches := keywordMatcher(c.text(name))
			return func(v customValue) bool { return matches(string(v.text)) }
		}
	case fieldNumber:
		if low, high := c.number(name+"_min"), c.number(name+"_max"); low != nil || high != nil {
			return func(v customValue) bool { return v.number != nil && within(*v.number, low, high) }
		}
	case fieldDate:
		if inRange := c.dayRange(name+"_min", name+"_max"); inRange != nil {
			return func(v customValue) bool { return inRange(v.text) }
		}
	default:
		if ids := slices.Concat(convert(c.indexedNames(name), c.ids)...); len(ids) > 0 {
			return func(v customValue) bool { return holdsAny(v.items, ids) }
		}
	}
	return nil
}
