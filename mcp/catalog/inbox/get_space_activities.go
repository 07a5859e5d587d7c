package inbox

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type activitiesInput struct {
	Period  string   `json:"period" doc:"A date, a month, 'yesterday', 'last week', 'since Monday' or A..B. Default: today"`
	User    []string `json:"user" doc:"Names or 'me'. Default: everyone"`
	Project []string `json:"project" arg:"ref" doc:"Default: all"`
	Kind    []string `json:"kind" enum:"issue,wiki,document,file,git,pull_request,project"`
	Cursor  string   `json:"cursor"`
}

type activityReport struct {
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// By is set, in place of each event's, when one person was asked for.
	By      string           `json:"by,omitempty"`
	Items   []*activityGroup `json:"items"`
	Note    string           `json:"note,omitempty"`
	Warning string           `json:"warning,omitempty"`
	Next    string           `json:"next,omitempty"`
}

var getSpaceActivities = tool.Read(tool.Spec{
	Name:    "get_space_activities",
	Purpose: "See who did what, as for a daily report",
	Description: "What a person, a project or the whole space did in a period, grouped by issue or page. " +
		"Use it for daily and weekly reports.",
}, func(ctx context.Context, call *tool.Call, in activitiesInput) (report activityReport, err error) {
	filter, err := newActivityFilter(ctx, call, in)
	if err != nil {
		return report, err
	}
	report.From, report.To = filter.period.Days()
	if len(filter.people.Only) == 1 {
		report.By = filter.people.Only[0].Name
	}
	events := activityFeed(filter.fetch)
	scope := result.TypedScope(report.From, report.To, in.User, in.Project, in.Kind)
	if err := result.ReadCursor(in.Cursor, scope, &events.before); err != nil {
		return report, err
	}
	budget := call.PageBudget()
	if in.Period != "" && filter.isOneReport() {
		budget = call.FullBudget()
	}
	budget.Spend(report)
	budget.Reserve(result.RoomForNotes)
	groups := newActivityGroups(call, filter.zone, budget, report.By == "")

	ctx, cancel := context.WithTimeout(ctx, search.ScanTime)
	defer cancel()
	more, err := filter.read(ctx, events, groups)
	if err != nil && (!search.IsPassing(err) || events.before == 0) {
		return report, err
	}
	report.Items = groups.list()
	if more {
		report.Next = result.Cursor(scope, events.before)
		report.Warning = "Earlier events of the period may be missing: next continues."
	} else if !filter.passedStart {
		report.Warning = filter.warnOfFeedEnd(ctx)
	}
	if groups.cut {
		report.Note = view.ExcerptNote
	}
	if err != nil {
		report.Warning += " " + err.Error()
	}
	return report, nil
})

// activityFilter is a report's arguments, resolved. Backlog's feeds can be
// narrowed to one person or one project, and never by date.
type activityFilter struct {
	session  *backlog.Session
	zone     *time.Location
	period   search.Period
	projects []backlog.Project
	people   search.PeopleChoice
	types    []string
	// passedStart is set once an event from before the period is seen, and oldest is the time of the oldest one seen.
	passedStart bool
	oldest      time.Time
}

func newActivityFilter(ctx context.Context, call *tool.Call, in activitiesInput) (f *activityFilter, err error) {
	f = &activityFilter{session: call.Backlog}
	f.session.PrefetchZone(ctx)
	if len(in.User) > 0 {
		f.session.PrefetchMyself(ctx)
	}
	if len(in.Project) > 0 {
		if f.projects, err = search.Projects(ctx, f.session, in.Project); err != nil {
			return nil, err
		}
	}
	if f.people, err = search.ChoosePeople(ctx, f.session, f.projects, in.User); err != nil {
		return nil, err
	}
	now, err := call.Now(ctx)
	if err != nil {
		return nil, err
	}
	for id, kind := range activityTypes {
		if slices.Contains(in.Kind, kind.subject) {
			f.types = append(f.types, strconv.Itoa(id))
		}
	}
	f.zone = now.Location()
	f.period, err = search.ParsePeriod(cmp.Or(in.Period, "today"), now)
	return f, err
}

// isOneReport reports whether this is a day's report, or up to a week's of named
// people. That is one job, so it comes whole and not as a list's first page.
func (f *activityFilter) isOneReport() bool {
	days := 1
	if len(f.people.Only) > 0 {
		days = 7
	}
	return !f.period.End.IsZero() && !f.period.From.AddDate(0, 0, days).Before(f.period.End)
}

func (f *activityFilter) fetch(ctx context.Context, query url.Values) (backlog.Page[backlog.Activity], error) {
	query["activityTypeId[]"] = f.types
	switch {
	case len(f.people.Only) == 1:
		return f.session.UserActivities(ctx, f.people.Only[0].ID, query)
	case len(f.projects) == 1:
		return f.session.ProjectActivities(ctx, f.projects[0].Key, query)
	}
	return f.session.SpaceActivities(ctx, query)
}

func (f *activityFilter) tooNew(a backlog.Activity) bool {
	return !f.period.End.IsZero() && !a.Created.Before(f.period.End)
}

func (f *activityFilter) keeps(a backlog.Activity) bool {
	inProjects := len(f.projects) == 0 || slices.Contains(backlog.IDs(f.projects), a.Project.ID)
	return inProjects && !f.tooNew(a) && f.people.Has(a.CreatedBy)
}

// read adds the period's events to groups, newest first, and reports whether some may be left.
func (f *activityFilter) read(ctx context.Context, events *feed[backlog.Activity], groups *activityGroups) (more bool, err error) {
	// tooNew is a whole page from after the period. Many more may follow, which are cheaper to jump over.
	var tooNew []backlog.Activity
	take := func(page []backlog.Activity) (int, error) {
		if len(page) > 0 {
			f.oldest = page[len(page)-1].Created
		}
		if tooNew == nil && len(page) > backlog.MaxPageSize/2 && f.tooNew(page[len(page)-1]) {
			tooNew = page
			return 0, nil
		}
		end := slices.IndexFunc(page, func(a backlog.Activity) bool { return a.Created.Before(f.period.From) })
		if end >= 0 {
			page = page[:end]
		}
		used, err := groups.addEach(ctx, page, f.keeps)
		f.passedStart = end >= 0 && used == end
		return used, err
	}
	more, err = events.read(ctx, take)
	if tooNew != nil {
		if err := events.skip(ctx, tooNew, f.tooNew); err != nil {
			return true, err
		}
		more, err = events.read(ctx, take)
	}
	return more && !f.passedStart, err
}

// warnOfFeedEnd is for a feed that ran out within the period. That of one person
// or project may only have been quiet, so the whole space's says where Backlog's records end.
func (f *activityFilter) warnOfFeedEnd(ctx context.Context) string {
	oldest := f.oldest
	if len(f.people.Only) == 1 || len(f.projects) == 1 || len(f.types) > 0 {
		// If this fails, the end that was seen is the best that is known.
		first, _ := f.session.SpaceActivities(ctx, backlog.After(0))
		for _, event := range first.Items {
			if oldest.IsZero() || event.Created.Before(oldest) {
				oldest = event.Created
			}
		}
	}
	switch {
	case oldest.IsZero():
		return "Backlog's feed has no events at all, so it cannot tell what happened."
	case oldest.Before(f.period.From):
		return ""
	}
	return "Backlog's feed goes back only to " + backlog.FormatTime(oldest, f.zone) +
		", so anything earlier is not in this report. get_issues with created or updated reaches further."
}
