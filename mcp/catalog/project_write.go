package catalog

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/tool"
)

// projectSwitches are a project's features by the names that get_project gives, and their parameters.
var projectSwitches = []struct{ name, param string }{
	{"subtasks", "subtaskingEnabled"}, {"grandchildren", "grandchildIssueEnabled"}, {"charts", "chartEnabled"},
	{"wiki", "useWiki"}, {"documents", "useDocument"}, {"files", "useFileSharing"}, {"git", "useGit"},
	{"leaders_manage", "projectLeaderCanEditProjectLeader"},
}

// projectReply is a project as Backlog sends it, whose members are named as its parameters are.
type projectReply map[string]json.RawMessage

func (p projectReply) text(member string) string {
	var text string
	if json.Unmarshal(p[member], &text) != nil {
		return string(p[member])
	}
	return text
}

func projectValues(_ context.Context, _ *backlog.Session, project projectReply) (fieldValues, error) {
	values := fieldValues{
		plainValue("name", "name", project.text("name")),
		plainValue("key", "key", project.text("projectKey")),
		plainValue("text_format", "textFormattingRule", project.text("textFormattingRule")),
		plainValue("archived", "archived", project.text("archived")),
	}
	for _, feature := range projectSwitches {
		values = append(values, plainValue(feature.name, feature.param, project.text(feature.param)))
	}
	return values, nil
}

type projectFields struct {
	Name       string   `json:"name"`
	Key        string   `json:"key"`
	TextFormat string   `json:"text_format" enum:"markdown,backlog"`
	Enable     []string `json:"enable" doc:"Features, e.g. subtasks"`
	Disable    []string `json:"disable"`
}

func (f projectFields) wanted() (values fieldValues, err error) {
	key, isKey := backlog.ProjectKey(f.Key)
	if key != "" && !isKey {
		return nil, tool.BadInput("A project key is 1 to 25 of A-Z, 0-9 and _, which %q is not.", text.Shorten(f.Key, 40))
	}
	values = givenValues(plainValue("name", "name", strings.TrimSpace(f.Name)), plainValue("key", "key", key), plainValue("text_format", "textFormattingRule", f.TextFormat))
	names := slice.Map(projectSwitches, func(feature struct{ name, param string }) string { return feature.name })
	for i, name := range slices.Concat(f.Enable, f.Disable) {
		index := slices.IndexFunc(names, func(known string) bool { return text.SameWord(known, name) })
		if index < 0 {
			return nil, tool.BadInput("No feature is called %q. Choose from: %s.", text.Shorten(name, 40), strings.Join(names, ", "))
		}
		value := plainValue(names[index], projectSwitches[index].param, strconv.FormatBool(i < len(f.Enable)))
		if values.index(value.Param) >= 0 && !values.like(value).same(value) {
			return nil, tool.BadInput("%s is in both enable and disable.", value.Name)
		}
		values = values.with(value)
	}
	return values, nil
}
