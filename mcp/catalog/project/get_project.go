package project

import (
	"context"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type projectView struct {
	projectRow
	ID           int64             `json:"id"`
	TextFormat   string            `json:"text_format"`
	Markup       string            `json:"markup,omitempty"`
	Features     []string          `json:"features,omitempty"`
	Statuses     []string          `json:"statuses,omitempty"`
	Types        []string          `json:"types,omitempty"`
	Priorities   []string          `json:"priorities,omitempty"`
	Resolutions  []string          `json:"resolutions,omitempty"`
	CustomFields []customFieldView `json:"custom_fields,omitempty"`
	Categories   []string          `json:"categories,omitempty"`
	Milestones   []milestoneView   `json:"milestones,omitempty"`
	Members      []string          `json:"members,omitempty"`
	Templates    []templateView    `json:"templates,omitempty"`
	Archived     []milestoneView   `json:"archived_milestones,omitempty"`
	Note         string            `json:"note,omitempty"`
	Next         string            `json:"next,omitempty"`
}

type customFieldView struct {
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	Required    bool     `json:"required,omitempty"`
	Options     []string `json:"options,omitempty"`
	MoreOptions int      `json:"more_options,omitempty"`
	AllowsOther bool     `json:"allows_other,omitempty"`
	OnlyTypes   []string `json:"only_for_types,omitempty"`
	Min         string   `json:"min,omitempty"`
	Max         string   `json:"max,omitempty"`
	Unit        string   `json:"unit,omitempty"`
	Description string   `json:"description,omitempty"`
}

type milestoneView struct {
	Name        string `json:"name"`
	StartDate   string `json:"start_date,omitempty"`
	DueDate     string `json:"due_date,omitempty"`
	Description string `json:"description,omitempty"`
}

// templateView is what Backlog's own form starts an issue of a type with.
type templateView struct {
	Type        string `json:"type"`
	Summary     string `json:"summary,omitempty"`
	Description string `json:"description,omitempty"`
}

// projectLists is everything that an issue of a project can refer to.
type projectLists struct {
	// longestText is where a description is cut. A template gets four times as much.
	longestText int
	zone        *time.Location
	statuses    []backlog.Status
	types       []backlog.IssueType
	priorities  []backlog.Priority
	resolutions []backlog.Resolution
	fields      []backlog.CustomField
	categories  []backlog.Item
	versions    []backlog.Version
	members     []backlog.User
}

var getProject = tool.Read(tool.Spec{
	Name:    "get_project",
	Purpose: "Look up a project's statuses, members, milestones and fields",
	Description: "A project's text format, statuses, issue types, priorities, members, milestones (versions), categories, " +
		"and custom fields with options and which are required. A write needs no call of it first.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project string `json:"project" arg:"required,ref" doc:"Key, name or URL"`
	Cursor  string `json:"cursor"`
}) (shown projectView, err error) {
	// These need no key, so they are fetched alongside the list of projects.
	call.Backlog.PrefetchZone(ctx)
	call.Backlog.Priorities().Prefetch(ctx)
	call.Backlog.Resolutions().Prefetch(ctx)
	project, err := call.Backlog.Project(ctx, in.Project)
	if err != nil {
		return shown, err
	}
	lists, err := fetchProjectLists(ctx, call.Backlog, project.Key)
	if err != nil {
		return shown, err
	}
	lists.longestText = call.TextLimit(view.LongestCell)
	shown = projectView{
		projectRow: newProjectRow(call, project),
		ID:         project.ID,
		TextFormat: project.TextFormat,
		Features:   projectFeatures(project),
	}
	if project.TextFormat == "backlog" {
		shown.Markup = view.BacklogNotation
	}
	if lists.hasCutText() {
		shown.Note = view.CutForGoodNote
	}
	budget := call.FullBudget()
	budget.Spend(shown)
	page, err := result.NewPager(budget, project.Key, in.Cursor)
	if err != nil {
		return shown, err
	}
	shown.Statuses = result.PageRows(page, view.DistinctNames(lists.statuses))
	shown.Types = result.PageRows(page, view.DistinctNames(lists.types))
	shown.Priorities = result.PageRows(page, backlog.Names(lists.priorities))
	shown.Resolutions = result.PageRows(page, backlog.Names(lists.resolutions))
	shown.CustomFields = result.PageRows(page, lists.fieldViews())
	shown.Categories = result.PageRows(page, view.DistinctNames(lists.categories))
	shown.Milestones = result.PageRows(page, lists.milestoneViews(false))
	shown.Members = result.PageRows(page, view.DistinctNames(lists.members))
	shown.Templates = result.PageRows(page, lists.templateViews())
	shown.Archived = result.PageRows(page, lists.milestoneViews(true))
	shown.Next = page.Next
	return shown, nil
})

// fetchProjectLists asks Backlog and not the cache, since the lists are the answer.
func fetchProjectLists(ctx context.Context, session *backlog.Session, key string) (l projectLists, err error) {
	var group safe.Group
	fetchInto(ctx, &group, &l.priorities, session.Priorities())
	fetchInto(ctx, &group, &l.resolutions, session.Resolutions())
	fetchInto(ctx, &group, &l.statuses, session.Statuses(key).Fresh())
	fetchInto(ctx, &group, &l.types, session.IssueTypes(key).Fresh())
	fetchInto(ctx, &group, &l.categories, session.Categories(key).Fresh())
	fetchInto(ctx, &group, &l.versions, session.Versions(key).Fresh())
	fetchInto(ctx, &group, &l.members, session.Members(key).Fresh())
	group.Go(func() (err error) {
		l.fields, err = session.CustomFields(key).Fresh().All(ctx)
		if backlog.KindOf(err) == backlog.Forbidden {
			// The cheaper plans have no custom fields.
			return nil
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return l, err
	}
	l.zone, err = session.Zone(ctx)
	return l, err
}

func fetchInto[T backlog.Named](ctx context.Context, group *safe.Group, list *[]T, lookup backlog.Lookup[T]) {
	group.Go(func() (err error) {
		*list, err = lookup.All(ctx)
		return err
	})
}

func projectFeatures(project backlog.Project) (features []string) {
	for _, feature := range []struct {
		name string
		on   *bool
	}{
		{"subtasks", &project.Subtasks}, {"grandchildren", project.Grandchildren}, {"charts", &project.Charts},
		{"wiki", project.UseWiki}, {"documents", project.UseDocuments}, {"files", project.UseFileSharing}, {"git", project.UseGit},
	} {
		if feature.on != nil && *feature.on {
			features = append(features, feature.name)
		}
	}
	return features
}

func (l projectLists) fieldViews() []customFieldView {
	nameOf := view.Namer(l.fields)
	return slice.Map(l.fields, func(field backlog.CustomField) customFieldView {
		options, _, _ := result.PageList(result.FullBudget().Share(2), view.DistinctNames(field.Options), "", "")
		isOtherType := func(t backlog.IssueType) bool { return !slices.Contains(field.IssueTypes, t.ID) }
		types := slices.DeleteFunc(slices.Clone(l.types), isOtherType)
		return customFieldView{
			Name:        nameOf(field),
			Type:        view.FieldTypeNames[field.Type],
			Required:    field.Required,
			AllowsOther: field.AllowInput,
			Options:     options,
			MoreOptions: len(field.Options) - len(options),
			OnlyTypes:   backlog.Names(types),
			Min:         field.Type.Text(field.Min, l.zone),
			Max:         field.Type.Text(field.Max, l.zone),
			Unit:        field.Unit,
			Description: text.Shorten(field.Description, l.longestText),
		}
	})
}

func (l projectLists) milestoneViews(archived bool) (views []milestoneView) {
	nameOf := view.Namer(l.versions)
	for _, version := range l.versions {
		if version.Archived != archived {
			continue
		}
		views = append(views, milestoneView{
			Name:        nameOf(version),
			StartDate:   version.StartDate.In(l.zone),
			DueDate:     version.DueDate.In(l.zone),
			Description: text.Shorten(version.Description, l.longestText),
		})
	}
	return views
}

func (l projectLists) hasCutText() bool {
	return slices.ContainsFunc(l.fields, func(f backlog.CustomField) bool { return view.IsLonger(f.Description, l.longestText) }) ||
		slices.ContainsFunc(l.versions, func(v backlog.Version) bool { return view.IsLonger(v.Description, l.longestText) }) ||
		slices.ContainsFunc(l.types, func(t backlog.IssueType) bool { return view.IsLonger(t.TemplateDescription, 4*l.longestText) })
}

func (l projectLists) templateViews() (views []templateView) {
	for _, t := range l.types {
		if t.TemplateSummary+t.TemplateDescription != "" {
			views = append(views, templateView{t.Name, t.TemplateSummary, text.Shorten(t.TemplateDescription, 4*l.longestText)})
		}
	}
	return views
}
