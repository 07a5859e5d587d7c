package issue

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// updateFields are what can differ from one issue of a call to the next.
type updateFields struct {
	Status     string `json:"status"`
	Resolution string `json:"resolution"`
	issueFields
	TextVersion string               `json:"text_version"`
	Related     []string             `json:"related" arg:"ref" doc:"Adds links"`
	Edits       []change.Replacement `json:"edits" doc:"Of the description"`
	Add         []namedValue         `json:"add" doc:"To milestone, category, version or a multi-choice field, keeping the rest"`
	Remove      []namedValue         `json:"remove" doc:"Also takes related"`
	Clear       []string             `json:"clear" doc:"Fields to empty"`
	Comment     string               `json:"comment"`
}

// issueUpdate is one issue with its own values.
type issueUpdate struct {
	Issue string `json:"issue" arg:"required,ref"`
	updateFields
}

type updateIssueInput struct {
	Issues []string `json:"issues" arg:"ref" doc:"Keys, ids or URLs"`
	updateFields
	Notify   []string      `json:"notify"`
	Files    []string      `json:"files"`
	Each     []issueUpdate `json:"each" doc:"Different values per issue"`
	RowsFrom string        `json:"rows_from" arg:"ref" doc:"As in add_issue, with a key column. Of a save_as file, only edited cells apply"`
	tool.Repeatable
}

var updateIssue = tool.Write(tool.Spec{
	Name: "update_issue",
	Description: "Change one issue or many. Fields go by name; a list replaces the old one; only clear empties a field. " +
		"'+2' adds hours, '+3d' or '-1w' moves a date.",
	Purpose:     "Change issues",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in updateIssueInput) ([]change.Change, error) {
	if in.RowsFrom != "" {
		return updateRows(ctx, call, in)
	}
	updates, err := in.updates()
	if err != nil {
		return nil, err
	}
	updates[0].prefetch(ctx, call.Backlog)
	issues := draft.NewIssues(call)
	if err := issues.ReadAhead(ctx, namedIssues(updates)); err != nil {
		return nil, err
	}
	uploads, err := draft.ReadUploads(call, in.Files)
	if err != nil {
		return nil, err
	}
	var changes []change.Change
	var problems change.Problems
	// planned has the values that each issue was first named with.
	planned := map[int64]updateFields{}
	for i, update := range updates {
		target, err := issues.Target(ctx, update.Issue)
		first, isRepeated := planned[target.ID]
		switch {
		case err != nil:
		case isRepeated && i < len(in.Each) && !reflect.DeepEqual(first, update.updateFields):
			err = tool.BadInput("%s is in each twice, with different values. Name it once.", target.Key)
		case !isRepeated:
			var c change.Change
			c, err = update.plan(ctx, call, issues, target, in.Notify, uploads)
			planned[target.ID] = update.updateFields
			changes = append(changes, c)
		}
		if err != nil && !change.IsAboutItem(err) {
			return nil, err
		}
		problems.Add(cmp.Or(target.Key, text.Shorten(update.Issue, 60)), err)
	}
	if problems.Err(len(updates)) != nil {
		// Otherwise these are reported later, once it is clear that the call is no repeat.
		for _, c := range changes {
			problems.Add(c.Key, c.Clash)
		}
	}
	return changes, problems.Err(len(updates))
})

// updates returns every issue with all its values. Entries of in.Each come first, so they win over the same issue in in.Issues.
func (in updateIssueInput) updates() (updates []issueUpdate, err error) {
	if len(in.Issues)+len(in.Each) == 0 {
		return nil, backlog.Faultf(backlog.ArgumentMissing, "The argument issues is required, or each, or rows_from.")
	}
	for _, own := range in.Each {
		updates = append(updates, issueUpdate{own.Issue, own.over(in.updateFields)})
	}
	if len(in.Issues) > 0 {
		names, err := draft.SplitIssues(in.Issues)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			updates = append(updates, issueUpdate{name, in.updateFields})
		}
	}
	return updates, change.CheckCount(len(updates))
}

func (f updateFields) over(defaults updateFields) updateFields {
	return updateFields{
		Status:      cmp.Or(f.Status, defaults.Status),
		Resolution:  cmp.Or(f.Resolution, defaults.Resolution),
		issueFields: f.issueFields.over(defaults.issueFields),
		TextVersion: cmp.Or(f.TextVersion, defaults.TextVersion),
		Related:     slices.Concat(defaults.Related, f.Related),
		Edits:       slices.Concat(defaults.Edits, f.Edits),
		Add:         slices.Concat(defaults.Add, f.Add),
		Remove:      slices.Concat(defaults.Remove, f.Remove),
		Clear:       slices.Concat(defaults.Clear, f.Clear),
		Comment:     cmp.Or(f.Comment, defaults.Comment),
	}
}

func namedIssues(updates []issueUpdate) (names []string) {
	for _, update := range updates {
		names = append(names, update.Issue, update.Parent)
		names = append(names, update.Related...)
	}
	return names
}

// prefetch starts the look-ups in the issue's project, so that they run while the issue is read.
func (u issueUpdate) prefetch(ctx context.Context, session *backlog.Session) {
	session.PrefetchZone(ctx)
	ref, _ := session.IssueRef(u.Issue)
	if _, isKey := backlog.IssueKey(ref); !isKey {
		return
	}
	project, _ := backlog.SplitIssueKey(ref)
	u.issueFields.prefetch(ctx, session, project)
	if u.Status != "" {
		session.Statuses(project).Prefetch(ctx)
	}
}

func (u issueUpdate) plan(
	ctx context.Context, call *tool.Call, issues *draft.Issues, target draft.Issue, notify []string, uploads draft.Uploads,
) (change.Change, error) {
	d, err := newDraft(ctx, call, issues, target, target.Change(call, change.Update))
	if err == nil {
		err = d.update(ctx, u.updateFields)
	}
	if err != nil {
		return change.Change{}, err
	}
	c := &d.change
	uploads.AddTo(c)
	if len(c.Edits)+len(c.Links)+len(c.Files)+len(u.Clear) == 0 && c.Comment == "" {
		return *c, fmt.Errorf("%w To empty a field, name it in clear.", draft.NothingGiven())
	}
	c.Clash = draft.CheckTextVersion(d.current, c.Edits, u.TextVersion, "get_issue")
	// Backlog refuses an update that changes nothing, and notifies nobody without one.
	if !c.Saves() {
		if len(notify) > 0 {
			c.Notes = append(c.Notes, "Nobody is notified of an issue whose fields stay as they are. Add a comment for that.")
		}
		return *c, nil
	}
	if err := draft.AddRecipients(ctx, call, c, notify, c.Comment, ""); err != nil {
		return *c, err
	}
	err = draft.AddRecipients(ctx, call, c, nil, c.Value(record.Description).Text, target.Description)
	return *c, err
}

func (d *issueDraft) update(ctx context.Context, in updateFields) error {
	return inOrder(
		func() error { return d.take(ctx, in) },
		d.checkPeriod,
		func() error { return d.nameOldParent(ctx) },
	)
}

// take applies the arguments, and checks each by itself.
func (d *issueDraft) take(ctx context.Context, in updateFields) error {
	session := d.call.Backlog
	if !draft.IsBlank(in.Comment) {
		d.change.Comment = in.Comment
	}
	steps := []func() error{
		func() error {
			return choose(ctx, d, record.Status, session.Statuses(d.issue.Project.Key).Find, in.Status)
		},
		func() error { return choose(ctx, d, record.Resolution, session.Resolutions().Find, in.Resolution) },
		func() error { return d.fill(ctx, in.issueFields, in.Edits, in.TextVersion) },
		func() error { return d.link(ctx, in.Related, true) },
	}
	for _, name := range in.Clear {
		steps = append(steps, func() error { return d.clear(ctx, name) })
	}
	for _, entry := range joinRepeats(in.Remove) {
		steps = append(steps, func() error { return d.addOrRemove(ctx, entry, false) })
	}
	for _, entry := range joinRepeats(in.Add) {
		steps = append(steps, func() error { return d.addOrRemove(ctx, entry, true) })
	}
	steps = append(steps, func() error { return draft.CheckComment(d.call, d.issue.Project, "", in.Comment) })
	return inOrder(steps...)
}
