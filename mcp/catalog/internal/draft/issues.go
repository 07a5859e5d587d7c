package draft

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// Issue is an issue that the call may change.
type Issue struct {
	backlog.Issue
	Project backlog.Project
}

// Change returns a change of the issue that does nothing yet.
func (i Issue) Change(call *tool.Call, action change.Action) change.Change {
	c := change.Change{Action: action, Target: record.IssueRef(i.ID), Project: change.In(i.Project), Title: i.Summary}
	if _, isNew := change.CreatorOf(i.ID); !isNew {
		c.Key, c.URL = i.Key, call.Backlog.IssueURL(i.Key)
	}
	return c
}

// Issues finds the issues that one call's arguments name, each once. "#1" is the issue that the first planned change creates.
type Issues struct {
	call *tool.Call
	// Planned are the changes before the one that is being drafted.
	Planned []change.Change
	// read holds each issue by the key or id that it was asked for.
	read sync.Map
}

// NewIssues starts from what a script has planned and read in the same send.
func NewIssues(call *tool.Call) *Issues {
	return &Issues{call: call, Planned: slices.Clone(call.Sending.Planned)}
}

// Find returns the issue with a key, id or URL.
func (f *Issues) Find(ctx context.Context, typed string) (backlog.Issue, error) {
	if place, isPlanned := plannedPlace(typed); isPlanned {
		return f.planned(place)
	}
	ref, err := f.call.Backlog.IssueRef(typed)
	if err != nil {
		return backlog.Issue{}, PointToClear(err, typed)
	}
	if issue, found := f.call.Sending.Issues[ref]; found {
		return issue, nil
	}
	if issue, found := f.read.Load(ref); found {
		return issue.(backlog.Issue), nil
	}
	issue, err := f.call.Backlog.Issue(ctx, ref)
	if err == nil {
		f.read.Store(ref, issue)
	}
	return issue, err
}

func plannedPlace(typed string) (place int, ok bool) {
	digits, marked := strings.CutPrefix(text.Tidy(typed), "#")
	place, err := strconv.Atoi(digits)
	return place, marked && err == nil
}

func (f *Issues) planned(place int) (backlog.Issue, error) {
	if place < 1 || place > len(f.Planned) || f.Planned[place-1].Action != change.Create || f.Planned[place-1].Target.Kind != record.Issue {
		return backlog.Issue{}, tool.BadInput(`"#%d" is no earlier item of this call. "#1" is the first of add_issue's issues; any other issue goes by its key.`, place)
	}
	creation := f.Planned[place-1]
	issue := backlog.Issue{ID: change.NewIssueID(place - 1), ProjectID: creation.Project.ID, Key: "#" + strconv.Itoa(place), Summary: creation.Title}
	for _, chosen := range creation.Value(record.IssueType).Choices {
		issue.Type.Item = chosen
	}
	for _, chosen := range creation.Value(record.ParentIssue).Choices {
		issue.ParentID = chosen.ID
	}
	return issue, nil
}

// Target returns one issue, if the call may change it.
func (f *Issues) Target(ctx context.Context, typed string) (target Issue, err error) {
	f.call.Backlog.Projects().Prefetch(ctx)
	if target.Issue, err = f.Find(ctx, typed); err != nil {
		return target, err
	}
	target.Project, err = resolve.ChangeableProject(ctx, f.call, target.ProjectID)
	return target, err
}

// ReadAhead fetches many issues in few requests, so that Find needs none. It fails only for a cause that concerns them all.
func (f *Issues) ReadAhead(ctx context.Context, typed []string) error {
	f.call.Backlog.Projects().Prefetch(ctx)
	var refs []string
	for _, name := range typed {
		if ref, err := f.call.Backlog.IssueRef(name); err == nil {
			refs = append(refs, ref)
		}
	}
	found, err := f.call.Backlog.IssuesInBulk(ctx, slices.Compact(slices.Sorted(slices.Values(refs))))
	if err != nil {
		return err
	}
	for ref, issue := range found {
		f.read.Store(ref, issue)
	}
	if len(refs) < 2 {
		return nil
	}
	_, err = backlog.Each(ctx, refs, func(ctx context.Context, ref string) (none struct{}, err error) {
		if _, err := f.Find(ctx, ref); !change.IsAboutItem(err) {
			return none, err
		}
		return none, nil
	})
	return err
}

// Targets returns the issues that a call is to change, each once, or an error that names every one that it cannot.
func (f *Issues) Targets(ctx context.Context, typed []string) (targets []Issue, err error) {
	names, err := SplitIssues(typed)
	if err == nil {
		err = f.ReadAhead(ctx, names)
	}
	if err != nil {
		return nil, err
	}
	var problems change.Problems
	for _, name := range names {
		target, err := f.Target(ctx, name)
		if err != nil && !change.IsAboutItem(err) {
			return nil, err
		}
		problems.Add(text.Shorten(name, 60), err)
		targets = append(targets, target)
	}
	return backlog.Distinct(targets), problems.Err(len(names))
}

// SplitIssues splits texts that hold several keys, such as "APP-1, APP-2".
func SplitIssues(typed []string) (names []string, err error) {
	for _, name := range typed {
		if backlog.IsURL(name) {
			names = append(names, name)
		} else {
			names = append(names, text.SplitCommas(strings.ReplaceAll(name, "\n", ","))...)
		}
	}
	if len(names) == 0 {
		return nil, tool.BadInput("No issue is named. Pass a key such as APP-12.")
	}
	return names, change.CheckCount(len(names))
}
