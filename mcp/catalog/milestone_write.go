package catalog

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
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
		i := slices.IndexFunc(all, func(milestone backlog.Version) bool { return view.IDText(milestone) == path.Base(itemPath) })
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

type milestoneRef struct {
	Project   string `json:"project" arg:"required,ref"`
	Milestone string `json:"milestone" arg:"required"`
}

// edit returns the milestone as it is now, with nothing wanted yet.
func (r milestoneRef) edit(ctx context.Context, call *tool.Call) (edit, error) {
	call.Backlog.PrefetchZone(ctx)
	project, err := resolve.ChangeableProjectNamed(ctx, call, r.Project)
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
