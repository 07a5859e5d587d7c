package inbox

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// activityTypes says, by Backlog's number, what an event is about and what was done.
var activityTypes = [...]struct{ subject, did string }{
	1: {"issue", "created"}, 2: {"issue", "updated"}, 3: {"issue", "commented"}, 4: {"issue", "deleted"},
	14: {"issue", "updated"}, 17: {"issue", "notified people"}, 35: {"issue", "changed dates"}, 47: {"issue", "created"},
	5: {"wiki", "created"}, 6: {"wiki", "updated"}, 7: {"wiki", "deleted"},
	8: {"file", "added"}, 9: {"file", "updated"}, 10: {"file", "deleted"},
	11: {"git", "committed to Subversion"}, 12: {"git", "pushed"}, 13: {"git", "created"},
	18: {"pull_request", "created"}, 19: {"pull_request", "updated"},
	20: {"pull_request", "commented"}, 21: {"pull_request", "deleted or merged"},
	15: {"project", "added members"}, 16: {"project", "removed members"},
	25: {"project", "added teams"}, 26: {"project", "removed teams"},
	22: {"project", "created milestone"}, 23: {"project", "updated milestone"},
	24: {"project", "deleted milestone"}, 34: {"project", "deleted a status"},
	36: {"document", "created"}, 37: {"document", "deleted"}, 38: {"document", "retitled"}, 39: {"document", "updated"},
	40: {"document", "commented"}, 41: {"document", "edited a comment"}, 42: {"document", "deleted a comment"},
	43: {"document", "replied"}, 44: {"document", "edited a reply"}, 45: {"document", "deleted a reply"},
	46: {"document", "attached a file"}, 48: {"document", "created"}, 49: {"document", "mentioned someone"},
}

// activitySubject is what events are grouped by, named as the other tools take it.
type activitySubject struct {
	Issue       string `json:"issue,omitempty"`
	PullRequest string `json:"pull_request,omitempty"`
	Wiki        string `json:"wiki,omitempty"`
	Document    string `json:"document,omitempty"`
	File        string `json:"file,omitempty"`
	Repository  string `json:"repository,omitempty"`
	Project     string `json:"project,omitempty"`
}

type activityGroup struct {
	activitySubject
	Title       string          `json:"title,omitempty"`
	LinkedIssue string          `json:"linked_issue,omitempty"`
	Events      []activityEvent `json:"events"`
}

type activityEvent struct {
	At      string        `json:"at"`
	By      string        `json:"by,omitempty"`
	Did     string        `json:"did"`
	What    string        `json:"what,omitempty"`
	Changes []view.Change `json:"changes,omitempty"`
	Comment string        `json:"comment,omitempty"`
}

// activityGroups gathers events, newest first, while they fit a budget.
type activityGroups struct {
	session *backlog.Session
	zone    *time.Location
	budget  *result.Budget
	// longestComment is where a comment is cut, and cut is set once one is.
	longestComment int
	cut            bool
	namePeople     bool
	bySubject      map[activitySubject]*activityGroup
	ordered        []*activityGroup
}

func newActivityGroups(call *tool.Call, zone *time.Location, budget *result.Budget, namePeople bool) *activityGroups {
	return &activityGroups{
		session:        call.Backlog,
		zone:           zone,
		budget:         budget,
		longestComment: call.TextLimit(view.LongestExcerpt),
		namePeople:     namePeople,
		bySubject:      map[activitySubject]*activityGroup{},
		ordered:        []*activityGroup{},
	}
}

// list returns the groups with the latest first, and the events of each in the order that they happened.
func (g *activityGroups) list() []*activityGroup {
	for _, group := range g.ordered {
		slices.Reverse(group.Events)
	}
	return g.ordered
}

// addEach adds the activities to keep, and returns how many it got through.
func (g *activityGroups) addEach(ctx context.Context, page []backlog.Activity, keep func(backlog.Activity) bool) (used int, err error) {
	g.prefetchNames(ctx, page, keep)
	for i, a := range page {
		if !keep(a) {
			continue
		}
		if added, err := g.add(ctx, a); !added {
			return i, err
		}
	}
	return len(page), nil
}

// prefetchNames asks together for the lists that the page needs, since the feed gives these fields by id.
func (g *activityGroups) prefetchNames(ctx context.Context, page []backlog.Activity, keep func(backlog.Activity) bool) {
	asked := map[string]bool{}
	prefetch := func(list string, fetch func(context.Context)) {
		if !asked[list] {
			asked[list] = true
			fetch(ctx)
		}
	}
	for _, a := range page {
		if !keep(a) {
			continue
		}
		for _, change := range a.Content.Changes {
			switch change.Field {
			case "status":
				prefetch("statuses of "+a.Project.Key, g.session.Statuses(a.Project.Key).Prefetch)
			case "priority":
				prefetch("priorities", g.session.Priorities().Prefetch)
			case "resolution":
				prefetch("resolutions", g.session.Resolutions().Prefetch)
			}
		}
	}
}

func describeType(number int) (subject, did string) {
	if number > 0 && number < len(activityTypes) && activityTypes[number].did != "" {
		return activityTypes[number].subject, activityTypes[number].did
	}
	return "project", "event of type " + strconv.Itoa(number)
}

func (g *activityGroups) add(ctx context.Context, a backlog.Activity) (added bool, err error) {
	subject, did := describeType(a.Type)
	event := activityEvent{
		At:      backlog.FormatTime(a.Created, g.zone),
		Did:     did,
		What:    activityDetail(subject, a.Content),
		Comment: view.Excerpt(a.Content.Comment.Text, g.longestComment),
	}
	if g.namePeople {
		event.By = a.CreatedBy.Name
	}
	if event.Changes, err = g.changes(ctx, subject, a); err != nil {
		return false, err
	}

	// A bulk event is one activity for many issues or documents.
	contents := []backlog.ActivityContent{a.Content}
	if many := slices.Concat(a.Content.Links, a.Content.Documents); len(many) > 0 && subject != "project" {
		contents = many
	}
	groups := slice.Map(contents, func(content backlog.ActivityContent) activityGroup {
		return newActivityGroup(subject, a.Project.Key, content)
	})
	cost := slice.Map(groups, func(group activityGroup) any {
		if g.bySubject[group.activitySubject] != nil {
			return event
		}
		group.Events = []activityEvent{event}
		return group
	})
	if !g.budget.Take(cost) {
		if len(g.ordered) > 0 {
			return false, nil
		}
		// Too many for a page of their own: they are counted under the project.
		event.What = fmt.Sprintf("%d %ss at once", len(groups), subject)
		groups = []activityGroup{{activitySubject: activitySubject{Project: a.Project.Key}}}
		g.budget.Spend(event)
	}
	g.cut = g.cut || strings.HasSuffix(event.Comment, "…")
	for _, group := range groups {
		held := g.bySubject[group.activitySubject]
		if held == nil {
			held = &group
			g.bySubject[group.activitySubject] = held
			g.ordered = append(g.ordered, held)
		}
		held.Events = append(held.Events, event)
	}
	return true, nil
}

func newActivityGroup(subject, project string, content backlog.ActivityContent) (group activityGroup) {
	group.Title = cmp.Or(content.Summary, content.Title)
	switch {
	case subject == "issue" && content.KeyID != 0:
		group.Issue = fmt.Sprintf("%s-%d", project, content.KeyID)
	case subject == "pull_request":
		number := strconv.FormatInt(content.Number, 10)
		group.PullRequest = backlog.PullRequestRef{Project: project, Repository: content.Repository.Name, Number: number}.String()
		if content.Issue != nil {
			group.LinkedIssue = content.Issue.IssueKey
		}
	case subject == "wiki":
		group.Project, group.Wiki, group.Title = project, string(content.ID), content.Name
	case subject == "document":
		group.Project, group.Document = project, string(content.ID)
	case subject == "file":
		group.Project, group.File = project, content.Folder+content.Name
	default:
		group.Project, group.Repository, group.Title = project, content.Repository.Name, ""
	}
	return group
}

// activityDetail says what an event of a repository or of the project itself was about.
func activityDetail(subject string, content backlog.ActivityContent) string {
	var parts []string
	switch {
	case subject == "project":
		parts = slices.Concat(backlog.Names(content.Users), backlog.Names(content.Teams))
		parts = append(parts, cmp.Or(content.Name, content.Summary, content.Title))
	case content.Ref != "":
		branch := strings.TrimPrefix(content.Ref, "refs/heads/")
		parts = []string{fmt.Sprintf("%s (commits: %d)", branch, max(content.Commits, len(content.Revisions)))}
		for _, revision := range content.Revisions {
			title, _, _ := strings.Cut(revision.Comment.Text, "\n")
			parts = append(parts, title)
		}
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return view.Excerpt(strings.Join(parts, "; "), view.LongestExcerpt)
}

func (g *activityGroups) changes(ctx context.Context, subject string, a backlog.Activity) (views []view.Change, err error) {
	for _, change := range a.Content.Changes {
		if change.Field == "notification" {
			continue
		}
		from, to := string(change.Old), string(change.New)
		for _, value := range []*string{&from, &to} {
			if *value, err = g.valueName(ctx, subject, a.Project.Key, change.Field, *value); err != nil {
				return nil, err
			}
		}
		views = append(views, briefChange(view.Change{Field: backlog.FieldName(change.Field), From: from, To: to}))
	}
	return views, nil
}

// briefChange is a change for a feed, which says of a long text only that it changed.
func briefChange(change view.Change) view.Change {
	if change.Field == "description" || len(change.From)+len(change.To) > 3*view.LongestExcerpt {
		return view.Change{Field: change.Field}
	}
	change.Diff = ""
	return change
}

// valueName names a value that feeds give as an id.
func (g *activityGroups) valueName(ctx context.Context, subject, project, field, value string) (string, error) {
	id, _ := strconv.ParseInt(value, 10, 64)
	switch {
	case strconv.FormatInt(id, 10) != value:
	case field == "status" && subject == "pull_request":
		return cmp.Or(map[int64]string{1: "Open", 2: "Closed", 3: "Merged"}[id], value), nil
	case field == "status":
		return view.NameByID(ctx, g.session.Statuses(project), id)
	case field == "priority":
		return view.NameByID(ctx, g.session.Priorities(), id)
	case field == "resolution":
		return view.NameByID(ctx, g.session.Resolutions(), id)
	}
	return value, nil
}
