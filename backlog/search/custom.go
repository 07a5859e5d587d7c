package search

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// CustomFilter asks for any of Values in a custom field: options, words of a
// text, a number or date or a range of them, or "none".
type CustomFilter struct {
	Name   string
	Values []string
}

// Field is one project's custom field.
type Field struct {
	backlog.CustomField
	ProjectID int64
}

func (f Field) parameter() string { return "customField_" + strconv.FormatInt(f.ID, 10) }

// In returns the field's value in an issue. An issue without the field has an empty one.
func (f Field) In(issue backlog.Issue) backlog.CustomValue {
	for _, value := range issue.CustomFields {
		if value.ID == f.ID {
			return value
		}
	}
	return backlog.CustomValue{Type: f.Type}
}

// CustomFields returns the field called name in each searched project that has
// one. An error about an unknown name offers the standard names too.
func (q *Query) CustomFields(ctx context.Context, name string, standard []string) (fields []Field, err error) {
	projects, err := q.scope(ctx)
	if err != nil {
		return nil, err
	}
	lists, err := matchEach(ctx, projects, q.session.CustomFields, name, "custom field")
	unknown := errors.Is(err, backlog.ErrUnknownName) || backlog.KindOf(err) == backlog.Forbidden
	if unknown && len(standard) > 0 {
		return nil, backlog.Errorf(backlog.BadInput,
			"%q is not one of %s. %v", text.Shorten(name, 60), strings.Join(standard, ", "), err)
	}
	for i, list := range lists {
		for _, field := range list {
			fields = append(fields, Field{field, projects[i].ID})
		}
	}
	return fields, err
}

func (q *Query) addCustomFields(ctx context.Context, filter Filter) error {
	for _, custom := range filter.CustomFields {
		err := q.addCustomField(ctx, custom)
		if errors.Is(err, errUnknownOption) {
			projects, _ := q.scope(ctx)
			if _, err = listsOf(ctx, projects, q.session.CustomFields, true); err == nil {
				err = q.addCustomField(ctx, custom)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var errUnknownOption = errors.New("the project's settings list each field's options")

func (q *Query) addCustomField(ctx context.Context, custom CustomFilter) error {
	fields, err := q.CustomFields(ctx, custom.Name, nil)
	if err != nil {
		return err
	}
	zone, err := q.session.Zone(ctx)
	if err != nil {
		return err
	}
	conditions := map[int64][]condition{}
	for _, value := range splitOptions(fields, custom.Values) {
		var failure error
		var fits bool
		for _, field := range fields {
			parsed, err := parseCondition(field, value, time.Now().In(zone))
			if err != nil {
				failure = err
				continue
			}
			conditions[field.ProjectID] = append(conditions[field.ProjectID], parsed)
			fits = true
		}
		if !fits {
			return failure
		}
	}

	// Backlog would ignore the filter in a project without the field.
	projectIDs := slices.Collect(maps.Keys(conditions))
	fits := func(issue backlog.Issue) bool {
		return slices.ContainsFunc(conditions[issue.ProjectID], func(c condition) bool { return c.holds(c.field.In(issue)) })
	}
	// Filters on the fields of two projects would both have to hold.
	if len(projectIDs) == 1 && q.send(conditions[projectIDs[0]]) {
		q.sentChecks = append(q.sentChecks, fits)
	} else {
		q.checkHere(fits)
	}
	q.keepProjects(projectIDs)
	return nil
}

// splitOptions reads "iOS, Web" as two options, unless it names one.
func splitOptions(fields []Field, values []string) (split []string) {
	for _, value := range values {
		isWhole := func(field Field) bool {
			return !field.Type.HasOptions() || len(backlog.Matches(field.Options, value)) > 0
		}
		if parts := text.SplitCommas(value); len(parts) > 1 && !slices.ContainsFunc(fields, isWhole) {
			split = append(split, parts...)
		} else {
			split = append(split, value)
		}
	}
	return split
}

// send adds alternatives on one field to the request, if Backlog can take them.
func (q *Query) send(alternatives []condition) bool {
	added := url.Values{}
	for i, c := range alternatives {
		switch {
		case c.option != 0:
			// Backlog ignores a list filter that has no index.
			added.Set(fmt.Sprintf("%s[%d]", c.field.parameter(), i), strconv.FormatInt(c.option, 10))
		case len(alternatives) > 1 || len(c.params) == 0:
			return false
		}
		for suffix, value := range c.params {
			added.Set(c.field.parameter()+suffix, value)
		}
	}
	for name := range added {
		if q.params.Has(name) {
			return false
		}
	}
	for name := range added {
		q.setText(name, added.Get(name))
	}
	q.filtersCustomField = true
	return true
}

// condition is one value asked of one field.
type condition struct {
	field Field
	holds func(backlog.CustomValue) bool
	// option or params is the filter to send, if Backlog has one. params are keyed by the suffix of the parameter's name.
	option int64
	params map[string]string
}

func parseCondition(field Field, typed string, now time.Time) (condition, error) {
	zone := now.Location()
	rest, negated := CutNot(typed)
	// In a text, "not" is one of the words to look for.
	negated = negated && (IsNone(rest) || field.Type > backlog.TextAreaField) && len(backlog.Matches(field.Options, typed)) == 0
	switch {
	case IsNone(typed) && len(backlog.Matches(field.Options, typed)) == 0:
		return condition{field: field, holds: isEmpty}, nil
	case negated:
		opposite, err := parseCondition(field, rest, now)
		return condition{field: field, holds: func(value backlog.CustomValue) bool { return !opposite.holds(value) }}, err
	case field.Type.HasOptions():
		option, err := backlog.Match(field.Options, typed, "option of "+field.Name)
		if errors.Is(err, backlog.ErrUnknownName) {
			err = fmt.Errorf("%w (%w)", err, errUnknownOption)
		}
		holds := func(value backlog.CustomValue) bool { return slices.Contains(backlog.IDs(value.Options()), option.ID) }
		return condition{field: field, option: option.ID, holds: holds}, err
	case field.Type == backlog.NumberField:
		return numberCondition(field, typed)
	case field.Type == backlog.DateField:
		period, err := ParsePeriod(typed, now)
		first, last := period.Days()
		bounds := map[string]string{"_min": first, "_max": last}
		return condition{field: field, params: bounds, holds: func(v backlog.CustomValue) bool {
			day := v.Text(zone)
			return day != "" && day >= first && (last == "" || day <= last)
		}}, err
	case text.Tidy(typed) == "":
		return condition{}, backlog.Errorf(backlog.BadInput,
			`The value for %s is only spaces. Give a word, or "none" for an empty field.`, field.Name)
	}
	holds := func(value backlog.CustomValue) bool { return HasWords(value.Text(zone), typed) }
	if Keyword(typed) != joinWords(typed) {
		// Backlog may tell full-width from half-width characters, so the words are matched here.
		return condition{field: field, holds: holds}, nil
	}
	return condition{field: field, params: map[string]string{"": Keyword(typed)}, holds: holds}, nil
}

func numberCondition(field Field, typed string) (condition, error) {
	low, high, ok := splitRange(typed)
	params := map[string]string{}
	bound := func(suffix, text string, open float64) float64 {
		if text == "" {
			return open
		}
		number, err := strconv.ParseFloat(text, 64)
		ok = ok && err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
		params[suffix] = strconv.FormatFloat(number, 'f', -1, 64)
		return number
	}
	least, most := bound("_min", low, math.Inf(-1)), bound("_max", high, math.Inf(1))
	if !ok || least > most {
		return condition{}, backlog.Errorf(backlog.BadInput,
			"%s holds numbers, so it cannot be %q. Give one number, or a range such as 3..8, 3.. or ..8.",
			field.Name, text.Shorten(typed, 40))
	}
	return condition{field: field, params: params, holds: func(v backlog.CustomValue) bool {
		number, err := strconv.ParseFloat(v.Text(time.UTC), 64)
		return err == nil && number >= least && number <= most
	}}, nil
}
