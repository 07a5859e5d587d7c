package catalog

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

func milestoneValues(ctx context.Context, session *backlog.Session, milestone backlog.Version) (fieldValues, error) {
	zone, err := session.Zone(ctx)
	if err != nil {
		return nil, err
	}
	return fieldValues{
		plainValue("name", "name", milestone.Name),
		longValue("description", "description", milestone.Description),
		plainValue("start_date", "startDate", milestone.StartDate.In(zone)),
		plainValue("due_date", "releaseDueDate", milestone.DueDate.In(zone)),
		plainValue("archived", "archived", strconv.FormatBool(milestone.Archived)),
	}, nil
}

// milestoneKind reads through the project's list, since one milestone has no GET.
func milestoneKind() itemKind {
	read := func(ctx context.Context, session *backlog.Session, itemPath string) (fieldValues, error) {
		all, err := backlog.Get[[]backlog.Version](ctx, session, path.Dir(itemPath))
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(all, func(milestone backlog.Version) bool { return idText(milestone) == path.Base(itemPath) })
		if i < 0 {
			return nil, backlog.Errorf(backlog.NotFound, "The milestone no longer exists.")
		}
		return milestoneValues(ctx, session, all[i])
	}
	return itemKind{read: read, save: func(ctx context.Context, session *backlog.Session, itemPath string, form url.Values) (fieldValues, error) {
		// Backlog wants the name with every update.
		if !form.Has("name") {
			current, err := read(ctx, session, itemPath)
			if err != nil {
				return nil, err
			}
			form.Set("name", current.text("name"))
		}
		return patchable(milestoneValues).save(ctx, session, itemPath, form)
	}}
}

type milestoneFields struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	StartDate   string `json:"start_date"`
	DueDate     string `json:"due_date"`
}

func (f milestoneFields) wanted(ctx context.Context, call *tool.Call) (fieldValues, error) {
	start, err := dayOf(ctx, call, "start_date", f.StartDate)
	if err != nil {
		return nil, err
	}
	due, err := dayOf(ctx, call, "due_date", f.DueDate)
	return givenValues(
		plainValue("name", "name", strings.TrimSpace(f.Name)), longValue("description", "description", f.Description),
		plainValue("start_date", "startDate", start), plainValue("due_date", "releaseDueDate", due),
	), err
}

func checkMilestonePeriod(values fieldValues) error {
	return checkPeriod(values.text("startDate"), values.text("releaseDueDate"))
}

var addVersionMilestone = tool.Write(tool.Spec{
	Name:        "add_version_milestone",
	Description: "Add a milestone or version.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string `json:"project" arg:"required,ref"`
	milestoneFields
}) ([]tool.Change, error) {
	project, err := changeableProjectNamed(ctx, call, in.Project)
	if err != nil {
		return nil, err
	}
	wanted, err := in.wanted(ctx, call)
	if err != nil {
		return nil, err
	}
	if wanted.text("name") == "" {
		return nil, tool.BadInput("The argument name is required.")
	}
	existing, err := call.Backlog.Versions(project.Key).Fresh().All(ctx)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(existing, func(other backlog.Version) bool { return backlog.Fold(other.Name) == backlog.Fold(in.Name) }); i >= 0 {
		return nil, tool.BadInput("%s already has %q. update_version_milestone changes it.", project.Key, existing[i].Name)
	}
	return []tool.Change{creation("milestone", project, backlog.Path("/projects/%s/versions", project.ID), wanted)}, checkMilestonePeriod(wanted)
})

type milestoneRef struct {
	Project   string `json:"project" arg:"required,ref"`
	Milestone string `json:"milestone" arg:"required"`
}

// edit returns the milestone as it is now, with nothing wanted yet.
func (r milestoneRef) edit(ctx context.Context, call *tool.Call) (edit, error) {
	call.Backlog.PrefetchZone(ctx)
	project, err := changeableProjectNamed(ctx, call, r.Project)
	if err != nil {
		return edit{}, err
	}
	milestone, err := call.Backlog.Versions(project.Key).Fresh().Find(ctx, r.Milestone)
	if err != nil {
		return edit{}, err
	}
	current, err := milestoneValues(ctx, call.Backlog, milestone)
	return edit{
		kind: "milestone", path: backlog.Path("/projects/%s/versions/%s", project.ID, milestone.ID),
		project: project, key: milestone.Name, current: current, overwrites: true,
	}, err
}

var updateVersionMilestone = tool.Write(tool.Spec{
	Name:        "update_version_milestone",
	Description: "Change a milestone or version.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	milestoneRef
	milestoneFields
	Archived *bool    `json:"archived"`
	Clear    []string `json:"clear"`
}) ([]tool.Change, error) {
	milestone, err := in.edit(ctx, call)
	if err != nil {
		return nil, err
	}
	if milestone.wanted, err = in.wanted(ctx, call); err != nil {
		return nil, err
	}
	if err := checkNotNone(milestone.current.like(fieldValue{Param: "description"}), in.Description); err != nil {
		return nil, err
	}
	for _, name := range in.Clear {
		i := slices.IndexFunc(milestone.current, func(value fieldValue) bool { return tool.SameWord(value.Name, name) })
		if i < 0 || slices.Contains([]string{"name", "archived"}, milestone.current[i].Name) || milestone.wanted.text(milestone.current[i].Param) != "" {
			return nil, tool.BadInput("clear takes description, start_date and due_date, each only if it is not also given.")
		}
		milestone.wanted = milestone.wanted.with(milestone.current[i].cleared())
	}
	if milestone.wanted = milestone.wanted.with(archivedValue(in.Archived)...); len(milestone.wanted) == 0 {
		return nil, errNothingGiven()
	}
	return []tool.Change{milestone.change(call)}, cmp.Or(checkMilestonePeriod(milestone.current.with(milestone.wanted...)), milestone.checkReplaced(call))
})

var deleteVersion = tool.Write(tool.Spec{
	Name:        "delete_version",
	Description: "Delete a milestone or version for good. Always asks the user.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in milestoneRef) ([]tool.Change, error) {
	milestone, err := in.edit(ctx, call)
	if err != nil {
		return nil, err
	}
	milestone.wanted = mapped(milestone.current, fieldValue.absent)
	change := milestone.change(call)
	change.Action, change.Apply = approval.Delete, request(http.MethodDelete, milestone.path, nil)
	change.Undo = stays("The milestone %q was deleted for good, also from its issues.", milestone.key)
	return []tool.Change{change}, nil
})
