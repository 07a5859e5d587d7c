package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// The kinds of undo step.
const (
	fieldsStep   = "fields"
	commentStep  = "comment"
	linkStep     = "link"
	watchingStep = "watching"
)

// withdrawn replaces the text of a comment that has to stay.
const withdrawn = "(withdrawn / 取り消し)"

// undoStep is one write, as it is kept for undo. It goes by ids, which outlast a renamed key.
type undoStep struct {
	Kind      string `json:"kind"`
	ProjectID int64  `json:"project_id"`
	Key       string `json:"key"`
	Title     string `json:"title,omitempty"`
	// Item is the kind of item at Path, whose fields Edits changed.
	Item  string     `json:"item,omitempty"`
	Path  string     `json:"path,omitempty"`
	Edits fieldEdits `json:"edits,omitempty"`

	IssueID int64 `json:"issue_id,omitempty"`
	// OtherID is that of the comment or the related issue.
	OtherID int64 `json:"other_id,omitempty"`
	// Added tells a link or watching that was made from one that was removed.
	Added bool `json:"added,omitempty"`
	// Text is a comment's or a watching's. At finds a comment whose id Backlog did not give.
	Text string    `json:"text,omitempty"`
	At   time.Time `json:"at,omitzero"`
}

func undoSteps(steps ...undoStep) tool.Undo {
	return tool.Undo{Steps: slice.Map(steps, func(step undoStep) json.RawMessage {
		encoded, _ := result.Encode(step)
		return encoded
	})}
}

// stays says in a sentence what cannot be taken back.
func stays(format string, args ...any) tool.Undo {
	return tool.Undo{Stays: []string{fmt.Sprintf(format, args...)}}
}

func joinUndo(undos ...tool.Undo) (all tool.Undo) {
	for _, undo := range undos {
		all.Steps, all.Stays = append(all.Steps, undo.Steps...), append(all.Stays, undo.Stays...)
	}
	return all
}

// undoPlan is an undo while it is checked, newest step first.
type undoPlan struct {
	call *tool.Call
	// items holds, by path, the fields as the steps so far will leave them.
	items map[string]fieldValues
	// comments are the ids that earlier steps delete.
	comments map[int64]bool
	// present holds the links that earlier steps make or remove.
	present map[string]bool
}

// PlanUndo is the tool.UndoPlanner of the built-in tools.
func PlanUndo(ctx context.Context, call *tool.Call, stored []json.RawMessage) ([]tool.Change, error) {
	steps := make([]undoStep, len(stored))
	for i, raw := range stored {
		if err := json.Unmarshal(raw, &steps[i]); err != nil {
			return nil, err
		}
	}
	plan := undoPlan{call: call, items: map[string]fieldValues{}, comments: map[int64]bool{}, present: map[string]bool{}}
	plan.readAhead(ctx, steps)
	changes := make([]tool.Change, len(steps))
	for i, step := range steps {
		var err error
		if changes[i], err = plan.step(ctx, step); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// readAhead reads a batch's items side by side. One that fails is read again in its turn, which reports why.
func (p undoPlan) readAhead(ctx context.Context, steps []undoStep) {
	read, _ := backlog.Each(ctx, steps, func(ctx context.Context, step undoStep) (fieldValues, error) {
		if step.Kind == fieldsStep {
			if values, err := itemKindOf(step.Item).read(ctx, p.call.Backlog, step.Path); err == nil {
				return values, nil
			}
		}
		return nil, nil
	})
	for i, values := range read {
		if values != nil {
			p.items[steps[i].Path] = values
		}
	}
}

func (p undoPlan) step(ctx context.Context, step undoStep) (tool.Change, error) {
	plan, known := map[string]func(context.Context, backlog.Project, undoStep) (tool.Change, error){
		fieldsStep: p.fields, commentStep: p.comment, linkStep: p.link, watchingStep: p.watching,
	}[step.Kind]
	if !known {
		return tool.Change{}, fmt.Errorf("the record has a step of the unknown kind %q", step.Kind)
	}
	project, err := resolve.ChangeableProject(ctx, p.call, step.ProjectID)
	if err != nil {
		return tool.Change{}, err
	}
	change, err := plan(ctx, project, step)
	if backlog.KindOf(err) == backlog.NotFound {
		return leftAlone(project, step.Key+" no longer exists."), nil
	}
	return change, err
}

func leftAlone(project backlog.Project, notes ...string) tool.Change {
	return tool.Change{Project: project, Unchanged: true, Notes: notes}
}

func editedSince(what string) error {
	return backlog.Errorf(backlog.Conflict, "%s was edited after that call, and undoing it would overwrite the edit. If a later call made the edit, undo that one first; otherwise change it by hand in Backlog.", what)
}

func (p undoPlan) fields(ctx context.Context, project backlog.Project, step undoStep) (change tool.Change, err error) {
	current, read := p.items[step.Path]
	if !read {
		if current, err = itemKindOf(step.Item).read(ctx, p.call.Backlog, step.Path); err != nil {
			return change, err
		}
	}
	var earlier fieldValues
	for _, made := range step.Edits {
		if now := current.like(made.After); !now.same(made.After) && !now.same(made.Before) {
			return change, editedSince(fmt.Sprintf("The field %q of %s", made.After.Name, step.Key))
		}
		earlier = append(earlier, made.Before)
	}
	p.items[step.Path] = current.with(earlier...)
	return edit{kind: step.Item, path: step.Path, project: project, key: step.Key, current: current, wanted: earlier}.change(p.call), nil
}

func (p undoPlan) comment(ctx context.Context, project backlog.Project, step undoStep) (tool.Change, error) {
	session := p.call.Backlog
	if step.OtherID == 0 {
		found, err := p.findComment(ctx, step)
		if err != nil || found.ID == 0 {
			return leftAlone(project, "The comment on "+step.Key+" was edited or deleted since."), err
		}
		step.OtherID, step.Text = found.ID, found.Content
	}
	p.comments[step.OtherID] = true
	path := commentPath(step.IssueID, step.OtherID)
	held, err := session.IssueComment(ctx, fmt.Sprint(step.IssueID), step.OtherID)
	if backlog.KindOf(err) == backlog.NotFound {
		return leftAlone(project), nil
	} else if err != nil {
		return tool.Change{}, err
	}
	current, reverted := p.items[path]
	if !reverted {
		current = commentText(held.Content)
	}
	if current.text("content") != step.Text {
		return tool.Change{}, editedSince("The comment on " + step.Key)
	}
	comment := edit{kind: "comment", path: path, project: project, key: "the comment on " + step.Key, current: current}
	// Backlog keeps a change of fields in the comment that came with it, so deleting that would rewrite the history.
	if slices.ContainsFunc(held.Changes, func(change backlog.ChangeLog) bool { return change.Old != change.New }) {
		comment.wanted = commentText(withdrawn)
		change := comment.change(p.call)
		change.Notes = []string{"The history of " + step.Key + " keeps the change, with " + withdrawn + " in place of its comment."}
		return change, nil
	}
	return tool.Change{
		Action: approval.Delete, Kind: "comment", Project: project, Key: comment.key,
		Recheck: func(ctx context.Context) error { return comment.expect(ctx, session, current) },
		Apply:   request(http.MethodDelete, path, nil),
	}, nil
}

// findComment looks for the user's comment that came with an update of the issue.
func (p undoPlan) findComment(ctx context.Context, step undoStep) (backlog.Comment, error) {
	const slack = 2 * time.Second
	me, err := p.call.Backlog.Myself(ctx)
	for before := int64(0); err == nil; {
		var page backlog.Page[backlog.Comment]
		page, err = p.call.Backlog.IssueComments(ctx, fmt.Sprint(step.IssueID), backlog.Before(before, backlog.MaxPageSize))
		for _, comment := range page.Items {
			if comment.Created.Before(step.At.Add(-slack)) {
				return backlog.Comment{}, nil
			}
			if comment.CreatedBy.ID == me.ID && !comment.Created.After(step.At.Add(slack)) && !p.comments[comment.ID] && savedAs(step.Text, comment.Content) {
				return comment, nil
			}
		}
		if before = page.LastID; page.Fetched < backlog.MaxPageSize {
			break
		}
	}
	return backlog.Comment{}, err
}

func (p undoPlan) link(ctx context.Context, project backlog.Project, step undoStep) (tool.Change, error) {
	other, err := p.call.Backlog.Issue(ctx, fmt.Sprint(step.OtherID))
	if err != nil {
		return tool.Change{}, err
	}
	otherProject, err := resolve.ChangeableProject(ctx, p.call, other.ProjectID)
	if err != nil {
		return tool.Change{}, err
	}
	pair := fmt.Sprint(linkStep, min(step.IssueID, step.OtherID), max(step.IssueID, step.OtherID))
	linked, known := p.present[pair]
	if !known {
		related, err := p.call.Backlog.RelatedIssues(ctx, fmt.Sprint(step.IssueID))
		if err != nil {
			return tool.Change{}, err
		}
		linked = slices.ContainsFunc(related, func(issue backlog.Issue) bool { return issue.ID == other.ID })
	}
	p.present[pair] = !step.Added
	return tool.Change{
		Action: approval.Update, Kind: "issue", Project: project, Linked: []backlog.Project{otherProject}, Key: step.Key,
		Unchanged: linked != step.Added, Apply: issueLink{other, !step.Added}.request(step.IssueID),
	}, nil
}

// savedAs reports whether Backlog can have saved sent as saved: it rewrites mention tags to names.
func savedAs(sent, saved string) bool {
	tidy := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }
	if sent, saved = tidy(sent), tidy(saved); !strings.Contains(sent, "<@") {
		return sent == saved
	}
	parts := regexp.MustCompile(`<@(?:[UT]\d+|project)>`).Split(sent, -1)
	matched, _ := regexp.MatchString("^"+strings.Join(slice.Map(parts, regexp.QuoteMeta), `<?@.+`)+"$", saved)
	return matched
}
