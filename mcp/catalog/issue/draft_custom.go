package issue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

func isUnknownName(err error) bool { return errors.Is(err, backlog.ErrUnknownName) }

func fieldOf(custom backlog.CustomField) record.Field { return record.Custom(custom.Item, custom.Type) }

func (d *issueDraft) customFields() backlog.Lookup[backlog.CustomField] {
	return d.call.Backlog.CustomFields(d.issue.Project.Key)
}

func (d *issueDraft) has(custom backlog.CustomField) bool {
	return len(custom.IssueTypes) == 0 || slices.Contains(custom.IssueTypes, d.issueType.ID)
}

// customField finds a field of the issue's type. Other types may have one of the same name.
func (d *issueDraft) customField(ctx context.Context, lookup backlog.Lookup[backlog.CustomField], name string) (backlog.CustomField, error) {
	all, err := lookup.All(ctx)
	if err != nil {
		return backlog.CustomField{}, err
	}
	own := slices.DeleteFunc(backlog.Matches(all, name), func(custom backlog.CustomField) bool { return !d.has(custom) })
	if len(own) == 1 {
		return own[0], nil
	}
	custom, err := lookup.Find(ctx, name)
	if err == nil && !d.has(custom) {
		err = tool.BadInput("Issues of type %s do not have the field %q.", d.issueType.Name, custom.Name)
	}
	return custom, err
}

// withCustomField runs use on a field's definition, and again on a fresh one if an option is unknown.
func (d *issueDraft) withCustomField(ctx context.Context, name string, use func(backlog.CustomField) error) error {
	try := func(lookup backlog.Lookup[backlog.CustomField]) error {
		custom, err := d.customField(ctx, lookup, name)
		if err != nil {
			return err
		}
		return use(custom)
	}
	if err := try(d.customFields()); !isUnknownName(err) {
		return err
	}
	return try(d.customFields().Fresh())
}

func (d *issueDraft) setCustomFields(ctx context.Context, given []namedValue) error {
	for _, entry := range joinRepeats(given) {
		set := func(custom backlog.CustomField) error { return d.setCustomField(ctx, custom, entry.Value) }
		if err := d.withCustomField(ctx, entry.Name, set); err != nil {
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
			places[name] = len(joined)
			joined = append(joined, namedValue{Name: entry.Name})
		}
		held := &joined[places[name]]
		held.Value = append(held.Value, slices.DeleteFunc(slices.Clone(entry.Value), draft.IsBlank)...)
	}
	return joined
}

func (d *issueDraft) setCustomField(ctx context.Context, custom backlog.CustomField, values []string) error {
	switch {
	case len(values) == 0:
		return nil
	case len(values) > 1 && !custom.Type.IsMultiple():
		return tool.BadInput("The field %q takes one value.", custom.Name)
	case custom.Type.HasOptions():
		chosen, err := d.options(custom, values)
		if err == nil {
			d.set(fieldOf(custom), chosen)
		}
		return draft.PointToClear(err, values[0])
	case custom.Type == backlog.NumberField:
		return draft.PointToClear(d.setCustomNumber(custom, values[0]), values[0])
	case custom.Type == backlog.DateField:
		return d.setCustomDate(ctx, custom, values[0])
	}
	return d.setCustomText(custom, values[0])
}

func (d *issueDraft) setCustomText(custom backlog.CustomField, written string) error {
	field := fieldOf(custom)
	if err := draft.CheckLength("field "+field.Name, written, draft.LongestDescription); err != nil {
		return err
	}
	d.set(field, record.Text(written))
	if field.Type == record.LongText {
		if err := draft.CheckWriting(d.call, "", *d.editOf(field)); err != nil {
			return err
		}
	}
	// A required field cannot be emptied, so a word such as "none" is meant as its text.
	if custom.Required {
		return nil
	}
	return draft.CheckNotNone(field, d.current.Values.Get(field).Text, written)
}

func (d *issueDraft) setCustomDate(ctx context.Context, custom backlog.CustomField, typed string) error {
	if err := d.setDate(ctx, fieldOf(custom), typed); err != nil {
		return err
	}
	zone, err := d.call.Backlog.Zone(ctx)
	if err != nil {
		return err
	}
	date := d.latest(fieldOf(custom)).Text
	low, high := custom.Type.Text(custom.Min, zone), custom.Type.Text(custom.Max, zone)
	if date != "" && (date < low || high != "" && date > high) {
		return outOfRange(custom, low, high)
	}
	return nil
}

// setCustomNumber reads a number as people write it: in any width, with thousands set apart, or with its unit.
// "+1" adds and "+-1" takes off, since "-1" is a number that such a field can hold.
func (d *issueDraft) setCustomNumber(custom backlog.CustomField, typed string) error {
	digits, isRelative := strings.CutPrefix(strings.TrimSuffix(draft.FoldSigns(typed), draft.FoldSigns(custom.Unit)), "+")
	whole, _, _ := strings.Cut(digits, ".")
	// A comma that is not followed by three digits may be a decimal one.
	if !slices.ContainsFunc(strings.Split(whole, ",")[1:], func(group string) bool { return len(group) != 3 }) {
		digits = strings.ReplaceAll(whole, ",", "") + digits[len(whole):]
	}
	number, ok := parseNumber(digits)
	if !ok {
		return tool.BadInput("The field %q takes a number, not %q.", custom.Name, text.Shorten(typed, 40))
	}
	field := fieldOf(custom)
	if !isRelative {
		d.set(field, record.Float(number))
	} else if err := d.adjust(field, change.Adjustment{Plus: number}); err != nil {
		return err
	}
	number, _ = parseNumber(d.latest(field).Text)
	low, high := custom.Type.Text(custom.Min, time.UTC), custom.Type.Text(custom.Max, time.UTC)
	least, hasLeast := parseNumber(low)
	most, hasMost := parseNumber(high)
	if hasLeast && number < least || hasMost && number > most {
		return outOfRange(custom, low, high)
	}
	return nil
}

func outOfRange(custom backlog.CustomField, low, high string) error {
	return tool.BadInput("The field %q takes values in the range %s..%s.", custom.Name, low, high)
}

// options resolves a field's values into options and free text. Free text has to be
// marked, so that a mistyped option is never saved as one.
func (d *issueDraft) options(custom backlog.CustomField, values []string) (chosen record.Value, err error) {
	heldText := d.current.Values.Get(fieldOf(custom)).Text
	for _, value := range splitOptions(custom, values) {
		option, err := backlog.Match(custom.Options, value, "option of "+custom.Name)
		free, marked := cutOtherPrefix(value)
		switch takesText := custom.AllowInput && isUnknownName(err); {
		case takesText && (marked || value == heldText):
			chosen.Text = strings.TrimSpace(free)
		case takesText:
			return chosen, fmt.Errorf(`%w For free text, write "%s TEXT".`, err, record.OtherPrefix)
		case err != nil:
			return chosen, err
		case !slices.Contains(chosen.Choices, option):
			chosen.Choices = append(chosen.Choices, option)
		}
	}
	return chosen, nil
}

// cutOtherPrefix takes the prefix in any case and width, and leaves the text as it was typed.
func cutOtherPrefix(value string) (free string, found bool) {
	end := strings.IndexAny(value, ":：")
	if end < 0 || !slices.Contains([]string{"other", "その他"}, text.Fold(value[:end])) {
		return value, false
	}
	_, size := utf8.DecodeRuneInString(value[end:])
	return value[end+size:], true
}

// splitOptions takes "iOS, Android" for two values where each part is an option and the whole is not.
func splitOptions(custom backlog.CustomField, values []string) (split []string) {
	unknown := func(name string) bool { return len(backlog.Matches(custom.Options, name)) == 0 }
	for _, value := range values {
		parts := text.SplitCommas(text.Tidy(value))
		if len(parts) < 2 || !custom.Type.IsMultiple() || !unknown(value) || slices.ContainsFunc(parts, unknown) {
			parts = []string{value}
		}
		split = append(split, parts...)
	}
	return split
}

// dropForeignFields shows the values that Backlog discards with a change of type, and keeps them for undo.
func (d *issueDraft) dropForeignFields(ctx context.Context) error {
	if len(d.issue.CustomFields) == 0 || d.issueType.ID == d.issue.Type.ID {
		return nil
	}
	all, err := d.customFields().All(ctx)
	for _, custom := range all {
		if field := fieldOf(custom); d.current.Values.Has(field) && !d.has(custom) {
			d.put(change.Edit{Field: field, Before: d.current.Values.Get(field), Dropped: true})
		}
	}
	return err
}

// checkRequired names every required field that a new issue lacks, with its options.
func (d *issueDraft) checkRequired(ctx context.Context) error {
	all, err := d.customFields().All(ctx)
	// A plan without custom fields refuses to list them.
	if kind := backlog.KindOf(err); err != nil && kind != backlog.Forbidden && kind != backlog.NotFound {
		return err
	}
	var lacking []string
	for _, custom := range all {
		if !custom.Required || !d.has(custom) || d.editOf(fieldOf(custom)) != nil {
			continue
		}
		takes := view.FieldTypeNames[custom.Type]
		if custom.Type.HasOptions() {
			takes = strings.Join(backlog.Names(custom.Options), ", ")
		}
		lacking = append(lacking, custom.Name+" ("+text.Shorten(takes, 500)+")")
	}
	if len(lacking) == 0 {
		return nil
	}
	return tool.BadInput("Project %s requires these custom_fields: %s. Ask the user if the value is not clear.", d.issue.Project.Key, strings.Join(lacking, "; "))
}
