package catalog

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

// otherPrefix marks the free text of a checkbox or radio field, so that a mistyped option is never saved as one.
const otherPrefix = "other:"

func (d *issueDraft) customFields() backlog.Lookup[backlog.CustomField] {
	return d.call.Backlog.CustomFields(d.project.Key)
}

func (d *issueDraft) has(field backlog.CustomField) bool {
	return len(field.IssueTypes) == 0 || slices.Contains(field.IssueTypes, d.issueType.ID)
}

// customField finds a field of the issue's type. Other types may have one of the same name.
func (d *issueDraft) customField(ctx context.Context, lookup backlog.Lookup[backlog.CustomField], name string) (backlog.CustomField, error) {
	all, err := lookup.All(ctx)
	if err != nil {
		return backlog.CustomField{}, err
	}
	if own := slices.DeleteFunc(backlog.Matches(all, name), func(field backlog.CustomField) bool { return !d.has(field) }); len(own) == 1 {
		return own[0], nil
	}
	field, err := lookup.Find(ctx, name)
	if err == nil && !d.has(field) {
		err = tool.BadInput("Issues of type %s do not have the field %q.", d.issueType.Name, field.Name)
	}
	return field, err
}

// withCustomField runs use on a field's definition, and again on a fresh one if an option is unknown.
func (d *issueDraft) withCustomField(ctx context.Context, name string, use func(backlog.CustomField) error) (err error) {
	for _, lookup := range []backlog.Lookup[backlog.CustomField]{d.customFields(), d.customFields().Fresh()} {
		var field backlog.CustomField
		if field, err = d.customField(ctx, lookup, name); err != nil {
			return err
		}
		if err = use(field); !isUnknownName(err) {
			break
		}
	}
	return err
}

func (d *issueDraft) setCustomFields(ctx context.Context, given []namedValue) error {
	for _, entry := range joinRepeats(given) {
		err := d.withCustomField(ctx, entry.Name, func(field backlog.CustomField) error {
			if len(entry.Value) == 0 {
				return nil
			}
			value, err := d.customValue(ctx, field, entry.Value)
			if err == nil {
				d.want(value)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// joinRepeats makes one entry of those that name the same field, and drops blank values.
func joinRepeats(given []namedValue) (joined []namedValue) {
	places := map[string]int{}
	for _, entry := range given {
		name := text.Fold(entry.Name)
		if _, seen := places[name]; !seen {
			places[name], joined = len(joined), append(joined, namedValue{Name: entry.Name})
		}
		held := &joined[places[name]]
		held.Value = append(held.Value, slices.DeleteFunc(slices.Clone(entry.Value), isEmptyText)...)
	}
	return joined
}

func (d *issueDraft) customValue(ctx context.Context, field backlog.CustomField, values []string) (fieldValue, error) {
	if len(values) > 1 && !field.Type.IsMultiple() {
		return fieldValue{}, tool.BadInput("The field %q takes one value.", field.Name)
	}
	if field.Type.HasOptions() {
		options, other, err := d.options(field, values)
		return optionsValue(field.Item, options, other), pointToClear(err, values[0])
	}
	zone, err := d.call.Backlog.Zone(ctx)
	if err != nil {
		return fieldValue{}, err
	}
	text := values[0]
	switch field.Type {
	case backlog.NumberField:
		text, err = numberWithin(field, text)
		err = pointToClear(err, values[0])
	case backlog.DateField:
		text, err = dayOf(ctx, d.call, field.Name, text)
		if low, high := field.Type.Text(field.Min, zone), field.Type.Text(field.Max, zone); err == nil && (text < low || high != "" && text > high) {
			err = outOfRange(field, low, high)
		}
	default:
		err = checkLength("field "+field.Name, text, longestDescription)
		// A required field cannot be emptied, so there the word is meant.
		if err == nil && !field.Required {
			err = checkNotNone(d.current.like(customTextValue(field.Item, field.Type, "")), text)
		}
	}
	return customTextValue(field.Item, field.Type, text), err
}

// numberWithin reads a number as people write it: in any width, with thousands set apart, or with its unit.
func numberWithin(field backlog.CustomField, typed string) (string, error) {
	digits := strings.TrimSuffix(text.Fold(typed), text.Fold(field.Unit))
	whole, _, _ := strings.Cut(digits, ".")
	// A comma that is not followed by three digits may be a decimal one.
	if !slices.ContainsFunc(strings.Split(whole, ",")[1:], func(group string) bool { return len(group) != 3 }) {
		digits = strings.ReplaceAll(whole, ",", "") + digits[len(whole):]
	}
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return "", tool.BadInput("The field %q takes a number, not %q.", field.Name, text.Shorten(typed, 40))
	}
	low, high := field.Type.Text(field.Min, time.UTC), field.Type.Text(field.Max, time.UTC)
	least, noLeast := strconv.ParseFloat(low, 64)
	most, noMost := strconv.ParseFloat(high, 64)
	if noLeast == nil && number < least || noMost == nil && number > most {
		return "", outOfRange(field, low, high)
	}
	return strconv.FormatFloat(number, 'f', -1, 64), nil
}

func outOfRange(field backlog.CustomField, low, high string) error {
	return tool.BadInput("The field %q takes values in the range %s..%s.", field.Name, low, high)
}

// options resolves a field's values into options and free text.
func (d *issueDraft) options(field backlog.CustomField, values []string) (options []backlog.Item, other string, err error) {
	_, heldOther := d.chosenIn(field)
	for _, value := range splitOptions(field, values) {
		option, err := backlog.Match(field.Options, value, "option of "+field.Name)
		free, marked := cutOtherPrefix(value)
		switch takesText := field.AllowInput && isUnknownName(err); {
		case takesText && (marked || value == heldOther):
			other = strings.TrimSpace(free)
		case takesText:
			return nil, "", &hinted{err, `For free text, write "` + otherPrefix + ` TEXT".`}
		case err != nil:
			return nil, "", err
		case !slices.Contains(options, option):
			options = append(options, option)
		}
	}
	return options, other, nil
}

// cutOtherPrefix takes the prefix in any case and width, and leaves the text as it was typed.
func cutOtherPrefix(value string) (typed string, found bool) {
	end := strings.IndexAny(value, ":：")
	if end < 0 || !slices.Contains([]string{"other", "その他"}, text.Fold(value[:end])) {
		return value, false
	}
	_, size := utf8.DecodeRuneInString(value[end:])
	return value[end+size:], true
}

// splitOptions takes "iOS, Android" for two values where each part is an option and the whole is not.
func splitOptions(field backlog.CustomField, values []string) (split []string) {
	unknown := func(name string) bool { return len(backlog.Matches(field.Options, name)) == 0 }
	for _, value := range values {
		parts := text.SplitCommas(text.Tidy(value))
		if len(parts) < 2 || !field.Type.IsMultiple() || !unknown(value) || slices.ContainsFunc(parts, unknown) {
			parts = []string{value}
		}
		split = append(split, parts...)
	}
	return split
}

// chosenIn returns what the issue has in a field with options.
func (d *issueDraft) chosenIn(field backlog.CustomField) (options []backlog.Item, other string) {
	for _, value := range d.issue.CustomFields {
		if value.ID == field.ID {
			return value.Options(), value.Other
		}
	}
	return nil, ""
}

// dropForeignFields shows the values that Backlog discards with a change of type, and keeps them for undo.
func (d *issueDraft) dropForeignFields(ctx context.Context) error {
	if len(d.issue.CustomFields) == 0 || d.issueType.ID == d.issue.Type.ID {
		return nil
	}
	fields, err := d.customFields().All(ctx)
	for _, field := range fields {
		if i := d.current.index(customParam(field.Item)); i >= 0 && !d.has(field) {
			d.want(d.current[i].absent())
		}
	}
	return err
}

// checkRequired names every required field that a new issue lacks, with its options.
func (d *issueDraft) checkRequired(ctx context.Context) error {
	fields, err := d.customFields().All(ctx)
	// A plan without custom fields refuses to list them.
	if kind := backlog.KindOf(err); err != nil && kind != backlog.Forbidden && kind != backlog.NotFound {
		return err
	}
	var lacking []string
	for _, field := range fields {
		if field.Required && d.has(field) && d.wanted.index(customParam(field.Item)) < 0 {
			takes := view.FieldTypeNames[field.Type]
			if field.Type.HasOptions() {
				takes = strings.Join(backlog.Names(field.Options), ", ")
			}
			lacking = append(lacking, field.Name+" ("+text.Shorten(takes, 500)+")")
		}
	}
	if len(lacking) > 0 {
		return tool.BadInput("Project %s requires these custom_fields: %s. Ask the user if the value is not clear.", d.project.Key, strings.Join(lacking, "; "))
	}
	return nil
}
