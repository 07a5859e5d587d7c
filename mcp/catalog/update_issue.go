package catalog

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

type updateIssueInput struct {
	Issues     []string `json:"issues" arg:"required,ref" doc:"Keys, ids or URLs"`
	Status     string   `json:"status"`
	Resolution string   `json:"resolution"`
	issueFields
	Related []string      `json:"related" arg:"ref"`
	Edits   []replacement `json:"edits" doc:"Of the description"`
	Add     []namedValue  `json:"add" doc:"To milestone, category, version, related (issues) or a multi-choice field, keeping the rest"`
	Remove  []namedValue  `json:"remove"`
	Clear   []string      `json:"clear" doc:"Fields to empty"`
	Comment string        `json:"comment"`
	Notify  []string      `json:"notify"`
	Files   []string      `json:"files"`
}

var updateIssue = tool.Write(tool.Spec{
	Name:        "update_issue",
	Purpose:     "Change issues",
	Description: "Change one issue or many alike. Fields go by name; a list replaces the old one; only clear empties a field.",
	Destructive: true,
}, func(ctx context.Context, call *tool.Call, in updateIssueInput) ([]tool.Change, error) {
	call.Backlog.PrefetchZone(ctx)
	targets, err := readTargets(ctx, call, in.Issues, func(projectKey string) {
		if in.prefetch(ctx, call.Backlog, projectKey); in.Status != "" {
			call.Backlog.Statuses(projectKey).Prefetch(ctx)
		}
	})
	if err != nil {
		return nil, err
	}
	update := issueUpdate{updateIssueInput: in, linked: map[[2]int64]bool{}}
	if update.files, err = readUploads(call, in.Files); err != nil {
		return nil, err
	}
	if isEmptyText(in.Comment) {
		update.Comment = ""
	}
	others := map[string]backlog.Issue{}
	changes := make([]tool.Change, len(targets))
	for i, target := range targets {
		draft, err := newIssueDraft(ctx, call, target.project, target.Issue, others)
		if err == nil {
			changes[i], err = update.plan(ctx, draft)
		}
		if err != nil {
			return nil, inBatch(err, len(targets), target.Key)
		}
	}
	return changes, nil
})

// issueUpdate is what one call does to each of its issues.
type issueUpdate struct {
	updateIssueInput
	files uploads
	// linked holds the pairs of issues whose link the call has dealt with.
	linked map[[2]int64]bool
}

func (u issueUpdate) fill(ctx context.Context, d *issueDraft, links *linkPlan) error {
	session := d.call.Backlog
	fields := u.issueFields
	var err error
	if fields.Description, err = u.description(d); err != nil {
		return err
	}
	if err := choose(ctx, d, "status", session.Statuses(d.project.Key).Find, u.Status); err != nil {
		return err
	}
	if err := choose(ctx, d, "resolution", session.Resolutions().Find, u.Resolution); err != nil {
		return err
	}
	if err := d.fill(ctx, fields); err != nil {
		return err
	}
	if links.removeAll = len(u.Related) > 0; links.removeAll {
		if err := links.name(ctx, d, u.Related, true); err != nil {
			return err
		}
	}
	for _, name := range u.Clear {
		if err := d.clear(ctx, name, links); err != nil {
			return err
		}
	}
	for i, entries := range [][]namedValue{u.Remove, u.Add} {
		for _, entry := range joinRepeats(entries) {
			if err := d.adjust(ctx, entry, i == 1, links); err != nil {
				return err
			}
		}
	}
	if len(d.wanted)+len(links.links)+len(u.files) == 0 && !links.removeAll && u.Comment == "" {
		return &hinted{errNothingGiven(), "To empty a field, name it in clear."}
	}
	return cmp.Or(d.checkPeriod(), checkComment(d.project, u.Comment, ""), d.nameParent(ctx), links.settle(ctx, d, u.linked))
}

// description returns the new text, or "". One that a read may have cut
// is never replaced, since its unread part would be lost.
func (u issueUpdate) description(d *issueDraft) (string, error) {
	old := d.issue.Description
	switch {
	case len(u.Edits) > 0 && !isEmptyText(u.Description):
		return "", tool.BadInput("Pass description or edits, not both.")
	case len(u.Edits) > 0:
		d.merged = true
		text, err := bodyEdit{Edits: u.Edits}.apply(old, "get_issue", lineGap)
		if err == nil && isEmptyText(text) {
			err = tool.BadInput("The edits leave no description. To empty it, name it in clear.")
		}
		return text, err
	case !isEmptyText(u.Description) && u.Description != old && mayBeReadCut(old):
		return "", tool.BadInput("The description is so long that a read may have cut it, and replacing it could lose the rest. Change it with edits, or clear it first.")
	}
	return u.Description, nil
}

func (u issueUpdate) plan(ctx context.Context, d *issueDraft) (tool.Change, error) {
	var links linkPlan
	if err := u.fill(ctx, d, &links); err != nil {
		return tool.Change{}, err
	}
	issue, extra := d.issue, url.Values{}
	var savedAt time.Time
	target := edit{
		kind: "issue", path: issuePath(issue.ID), project: d.project, key: issue.Key, title: issue.Summary,
		current: d.current, wanted: d.wanted, extra: extra, overwrites: !d.merged,
		saved: func(saved fieldValues) { savedAt, _ = time.Parse(time.RFC3339, saved.text(updatedParam)) },
	}
	if len(u.Edits) > 0 {
		target.patched = "description"
	}
	if err := target.checkReplaced(); err != nil {
		return tool.Change{}, err
	}
	change := target.change(d.call)
	if u.Comment != "" {
		extra.Set("comment", u.Comment)
		change.Fields, change.Unchanged = append(change.Fields, approval.Field{Name: "comment", New: u.Comment, Long: true}), false
		change.Undo = joinUndo(change.Undo, commentMayStay(issue.Key))
	}
	u.files.addTo(&change)

	// Backlog refuses a PATCH that changes nothing, and notifies nobody without one.
	patch, patches := change.Apply, !change.Unchanged
	var people recipients
	var err error
	if patches {
		if people, err = u.recipients(ctx, d); err != nil {
			return tool.Change{}, err
		}
		people.addTo(&change, extra)
	} else if len(u.Notify) > 0 {
		change.Notes = append(change.Notes, "Nobody is notified of an issue whose fields stay as they are. Add a comment for that.")
	}
	for _, link := range links.links {
		change.Undo = joinUndo(change.Undo, link.undo(issue))
	}
	change.Apply = func(ctx context.Context, session *backlog.Session) (item tool.Item, err error) {
		if patches {
			if err := u.files.send(ctx, session, extra); err != nil {
				return item, err
			}
			if item, err = patch(ctx, session); err != nil {
				return item, err
			}
			u.addExtras(&item, issue, savedAt, people)
		}
		return links.send(ctx, session, issue, item)
	}
	// The fields are checked before the PATCH only: the links that follow it find them changed.
	recheck := change.Recheck
	change.Recheck = func(ctx context.Context) error {
		if !savedAt.IsZero() {
			return nil
		}
		return recheck(ctx)
	}
	err = links.addTo(ctx, d.call, &change)
	return change, err
}

// recipients are those named, and those newly mentioned in the comment or the description.
func (u issueUpdate) recipients(ctx context.Context, d *issueDraft) (recipients, error) {
	people, err := findRecipients(ctx, d.call, d.project.Key, u.Notify, u.Comment, "")
	if err != nil || d.wanted.text("description") == "" {
		return people, err
	}
	more, err := findRecipients(ctx, d.call, d.project.Key, u.Notify, d.wanted.text("description"), d.issue.Description)
	for _, person := range more.people {
		people.add(person)
	}
	people.notes = append(people.notes, more.notes...)
	return people, err
}

// addExtras adds to a saved item what went along with its fields.
func (u issueUpdate) addExtras(item *tool.Item, issue backlog.Issue, savedAt time.Time, people recipients) {
	undo := joinUndo(*item.Undo, u.files.undo(), people.undo())
	if u.Comment != "" {
		undo = joinUndo(undo, undoSteps(undoStep{Kind: commentStep, ProjectID: issue.ProjectID, Key: issue.Key, IssueID: issue.ID, Text: u.Comment, At: savedAt}))
	}
	if len(u.files) > 0 {
		item.Changes = append(item.Changes, tool.FieldChange{Field: "files", To: u.files.names()})
	}
	item.Undo = &undo
}
