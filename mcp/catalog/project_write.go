package catalog

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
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
		return nil, tool.BadInput("A project key is 1 to 25 of A-Z, 0-9 and _, which %q is not.", backlog.Shorten(f.Key, 40))
	}
	values = givenValues(plainValue("name", "name", strings.TrimSpace(f.Name)), plainValue("key", "key", key), plainValue("text_format", "textFormattingRule", f.TextFormat))
	names := mapped(projectSwitches, func(feature struct{ name, param string }) string { return feature.name })
	for i, name := range slices.Concat(f.Enable, f.Disable) {
		index := slices.IndexFunc(names, func(known string) bool { return tool.SameWord(known, name) })
		if index < 0 {
			return nil, tool.BadInput("No feature is called %q. Choose from: %s.", backlog.Shorten(name, 40), strings.Join(names, ", "))
		}
		value := plainValue(names[index], projectSwitches[index].param, strconv.FormatBool(i < len(f.Enable)))
		if values.index(value.Param) >= 0 && !values.like(value).same(value) {
			return nil, tool.BadInput("%s is in both enable and disable.", value.Name)
		}
		values = values.with(value)
	}
	return values, nil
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

var addProject = tool.Write(tool.Spec{
	Name:        "add_project",
	Description: "Create a project. Needs name and key.",
}, func(_ context.Context, call *tool.Call, in projectFields) ([]tool.Change, error) {
	if err := call.MayChange(backlog.Project{}); err != nil {
		return nil, err
	}
	wanted, err := in.wanted()
	if err != nil {
		return nil, err
	}
	if wanted.text("name") == "" || wanted.text("key") == "" {
		return nil, tool.BadInput("The arguments name and key are required.")
	}
	key, edits := wanted.text("key"), fieldValues{}.editsTo(wanted)
	return []tool.Change{{
		Action: approval.Create, Kind: "project", Key: key, Title: wanted.text("name"), Fields: edits.shown(),
		Undo: stays("The new project %s stays: backlog-mcp never deletes a project.", key),
		Apply: func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
			_, err := request(http.MethodPost, "/projects", edits.form())(ctx, session)
			if err != nil {
				return tool.Item{}, err
			}
			return tool.Item{URL: session.URL() + backlog.Path("/projects/%s", key)}, nil
		},
	}}, call.MayUseKey(key)
})

var updateProject = tool.Write(tool.Spec{
	Name:        "update_project",
	Description: "Change a project's settings.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string `json:"project" arg:"required,ref"`
	projectFields
	Archived *bool `json:"archived"`
}) ([]tool.Change, error) {
	project, err := changeableProjectNamed(ctx, call, in.Project)
	if err != nil {
		return nil, err
	}
	wanted, err := in.wanted()
	if err != nil {
		return nil, err
	}
	if wanted = wanted.with(archivedValue(in.Archived)...); len(wanted) == 0 {
		return nil, errNothingGiven()
	}
	path := backlog.Path("/projects/%s", project.ID)
	current, err := itemKindOf("project").read(ctx, call.Backlog, path)
	if err != nil {
		return nil, err
	}
	change := edit{kind: "project", path: path, project: project, key: project.Key, title: project.Name, current: current, wanted: wanted, overwrites: true}.change(call)
	return []tool.Change{change}, call.MayUseKey(wanted.text("key"))
})

func errNothingGiven() error {
	return tool.BadInput("Nothing to change was given. An empty value counts as not given.")
}

var addCategory = tool.Write(tool.Spec{
	Name:        "add_category",
	Description: "Add categories to a project.",
	Idempotent:  true,
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string         `json:"project" arg:"required,ref"`
	Name    tool.OneOrMany `json:"name" arg:"required"`
}) (changes []tool.Change, err error) {
	project, err := changeableProjectNamed(ctx, call, in.Project)
	if err != nil {
		return nil, err
	}
	existing, err := call.Backlog.Categories(project.Key).Fresh().All(ctx)
	if err != nil {
		return nil, err
	}
	taken := mapped(backlog.Names(existing), backlog.Fold)
	for _, name := range mapped(in.Name, strings.TrimSpace) {
		if name == "" {
			return nil, tool.BadInput("A category needs a name.")
		}
		change := creation("category", project, backlog.Path("/projects/%s/categories", project.ID), fieldValues{plainValue("name", "name", name)})
		change.Unchanged = slices.Contains(taken, backlog.Fold(name))
		changes, taken = append(changes, change), append(taken, backlog.Fold(name))
	}
	return changes, checkBatchSize(len(changes))
})

// creation adds something that has a name to one of a project's lists.
func creation(kind string, project backlog.Project, path string, values fieldValues) tool.Change {
	name, edits := values.text("name"), fieldValues{}.editsTo(values)
	return tool.Change{
		Action: approval.Create, Kind: kind, Project: project, Key: name, Fields: edits.shown(),
		Undo:  stays("The new %s %q stays, since issues may use it by now.", kind, name),
		Apply: request(http.MethodPost, path, edits.form()),
	}
}
