package catalog

import (
	"context"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

// builtinFieldNames are the other names of an issue's own fields, as Backlog's pages have them.
var builtinFieldNames = [][]string{
	{"summary", "件名"}, {"description", "詳細"}, {"type", "種別"}, {"status", "状態"}, {"priority", "優先度"},
	{"resolution", "完了理由"}, {"assignee", "担当者"}, {"parent", "親課題"},
	{"milestone", "milestones", "マイルストーン"}, {"category", "categories", "カテゴリー", "カテゴリ"}, {"version", "versions", "発生バージョン"},
	{"start_date", "開始日"}, {"due_date", "期限日"}, {"estimated_hours", "予定時間"}, {"actual_hours", "実績時間"},
	{"related", "related_issues", "関連課題"},
}

// builtinNamed returns the built-in field that name stands for, or "". A custom
// field of the issue wins, unless name is spelled exactly as the argument is.
func (d *issueDraft) builtinNamed(name string) string {
	for _, names := range builtinFieldNames {
		similar := slices.ContainsFunc(names, func(known string) bool { return text.SameWord(known, name) })
		if name == names[0] || similar && len(backlog.Matches(d.issue.CustomFields, name)) == 0 {
			return names[0]
		}
	}
	return ""
}

func (d *issueDraft) clear(ctx context.Context, name string, links *linkPlan) error {
	empty := func(field fieldValue) error {
		if d.wanted.index(field.Param) >= 0 && !d.latest(field).same(field.cleared()) {
			return tool.BadInput("%s is both given and in clear. Pass it in one place.", field.Name)
		}
		d.want(field.cleared())
		return nil
	}
	switch builtin := d.builtinNamed(name); builtin {
	case "summary", "type", "status", "priority":
		return tool.BadInput("An issue always has a %s, so it cannot be cleared.", builtin)
	case "related":
		if len(links.links) > 0 {
			return tool.BadInput("related is both given and in clear. Pass it in one place.")
		}
		links.removeAll = true
		return nil
	case "":
		err := d.withCustomField(ctx, name, func(field backlog.CustomField) error {
			if field.Required {
				return tool.BadInput("The field %q is required, so it cannot be cleared.", field.Name)
			}
			return empty(customTextValue(field.Item, field.Type, ""))
		})
		if isUnknownName(err) {
			err = &hinted{err, "clear also takes description, resolution, assignee, parent, milestone, category, version, start_date, due_date, estimated_hours, actual_hours and related."}
		}
		return err
	default:
		return empty(d.field(builtin))
	}
}

// adjust adds values to a field that holds several, or removes them, and keeps the rest.
func (d *issueDraft) adjust(ctx context.Context, entry namedValue, add bool, links *linkPlan) error {
	session, key := d.call.Backlog, d.project.Key
	const takes = "add and remove take milestone, category, version, related, or a custom field with several options."
	if len(entry.Value) == 0 && !add {
		return tool.BadInput("remove needs the value to take out of %s. To empty the field, name it in clear.", text.Shorten(entry.Name, 60))
	}
	d.merged = true
	switch builtin := d.builtinNamed(entry.Name); builtin {
	case "milestone":
		return adjustBuiltin(ctx, d, builtin, session.Versions(key), d.milestone, d.issue.Milestones, entry.Value, add)
	case "version":
		return adjustBuiltin(ctx, d, builtin, session.Versions(key), session.Versions(key).Find, d.issue.Versions, entry.Value, add)
	case "category":
		return adjustBuiltin(ctx, d, builtin, session.Categories(key), session.Categories(key).Find, d.issue.Categories, entry.Value, add)
	case "related":
		return links.name(ctx, d, entry.Value, add)
	case "":
	default:
		return tool.BadInput("%s holds one value. %s", builtin, takes)
	}
	if _, err := d.customField(ctx, d.customFields(), entry.Name); isUnknownName(err) {
		return &hinted{err, takes}
	}
	return d.withCustomField(ctx, entry.Name, func(field backlog.CustomField) error {
		if !field.Type.IsMultiple() {
			return tool.BadInput("%s holds one value. %s", field.Name, takes)
		}
		named, namedOther, err := d.options(field, entry.Value)
		if err != nil {
			return err
		}
		held, _ := d.chosenIn(field)
		latest := d.latest(optionsValue(field.Item, nil, ""))
		other := latest.Form.Get(latest.Param + "_otherValue")
		if add && namedOther != "" {
			other = namedOther
		} else if !add && namedOther == other {
			other = ""
		}
		d.want(optionsValue(field.Item, adjusted(latest, slices.Concat(held, field.Options), named, add), other))
		return nil
	})
}

func adjustBuiltin[T backlog.Named](ctx context.Context, d *issueDraft, name string, lookup backlog.Lookup[T], find func(context.Context, string) (T, error), held []T, values []string, add bool) error {
	named, err := findAll(ctx, find, values)
	if err != nil {
		return err
	}
	all, err := lookup.All(ctx)
	field := d.field(name)
	d.want(chosenValue(name, field.Param, adjusted(d.latest(field), slices.Concat(held, all), named, add)...))
	return err
}

// adjusted returns the items of a value, which are all among known, with or without named.
func adjusted[T backlog.Named](value fieldValue, known, named []T, add bool) (items []T) {
	ids, namedIDs := slices.Clone(value.Form[value.Param]), slice.Map(named, view.IDText)
	if add {
		ids = append(ids, namedIDs...)
	} else {
		ids = slices.DeleteFunc(ids, func(id string) bool { return slices.Contains(namedIDs, id) })
	}
	byID := map[string]T{}
	for _, item := range slices.Concat(known, named) {
		byID[view.IDText(item)] = item
	}
	for _, id := range ids {
		if item, found := byID[id]; found {
			items = append(items, item)
			delete(byID, id)
		}
	}
	return items
}
