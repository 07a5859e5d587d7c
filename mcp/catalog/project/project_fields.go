package project

import (
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/tool"
)

type projectFields struct {
	Name       string   `json:"name"`
	Key        string   `json:"key"`
	TextFormat string   `json:"text_format" enum:"markdown,backlog"`
	Enable     []string `json:"enable" doc:"Features, e.g. subtasks"`
	Disable    []string `json:"disable"`
}

func (f projectFields) wanted(call *tool.Call) (record.Values, error) {
	key, isKey := backlog.ProjectKey(f.Key)
	if key != "" && !isKey {
		return nil, tool.BadInput("A project key is 1 to 25 of A-Z, 0-9 and _, which %q is not.", text.Shorten(f.Key, 40))
	}
	values := draft.Given(draft.Line(record.Name, f.Name), draft.Text(record.ProjectKey, key), draft.Text(record.TextFormat, f.TextFormat))
	for i, name := range slices.Concat(f.Enable, f.Disable) {
		feature, err := featureNamed(name)
		if err != nil {
			return nil, err
		}
		enabled := record.Bool(i < len(f.Enable))
		if values.Has(feature) && !values.Get(feature).Same(enabled) {
			return nil, tool.BadInput("%s is in both enable and disable.", feature.Name)
		}
		values.Set(feature, enabled)
	}
	return values, call.MayUseKey(key)
}

func featureNamed(name string) (record.Field, error) {
	names := slice.Map(record.ProjectFeatures, func(feature record.Field) string { return feature.Name })
	i := slices.IndexFunc(names, func(known string) bool { return text.SameWord(known, name) })
	if i < 0 {
		return record.Field{}, tool.BadInput("No feature is called %q. Choose from: %s.", text.Shorten(name, 40), strings.Join(names, ", "))
	}
	return record.ProjectFeatures[i], nil
}

func setArchived(values *record.Values, archived tool.Flag) {
	if given := archived.Bool(); given != nil {
		values.Set(record.Archived, record.Bool(*given))
	}
}
