package commit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/refusal"
)

// Undone is what an undo did.
type Undone struct {
	// Summary says in English what was taken back and what stays.
	Summary string
	// TakenBack has the changes that the undo made.
	TakenBack []change.Change
	// Stays is what no undo takes back, and Left says in English what this one could not.
	Stays []Stay
	Left  []string
}

// StopForUndo ends whatever of a call, or of an earlier undo of it, is still being made.
func (c *Committer) StopForUndo(ctx context.Context, call string) error {
	for _, open := range c.Proposals.Unfinished() {
		isRunning := open.State == proposal.Running && (open.Call == call || open.Undoes == call)
		isPartlyMade := open.Call == call && open.CanUndo()
		if !isRunning && !isPartlyMade {
			continue
		}
		_ = c.Proposals.Stop(open) // It fails only if the proposal has just ended by itself.
		release, err := c.Proposals.Claim(ctx, open.ID)
		if err != nil {
			return err
		}
		release()
	}
	return nil
}

// Undo takes back a call, whose id is in request.Plan.Undoes. It is for the user's own
// request, so it asks nothing and takes as long as it needs. One that is cut short goes on when it is run again.
func (c *Committer) Undo(ctx context.Context, undo UndoPlan, request Request) (Undone, error) {
	undone := Undone{Stays: undo.Stays}
	if len(undo.Changes) == 0 {
		return undone, refusal.New(refusal.CannotUndo, "Nothing of that call can be taken back. "+listSome(undone.leftBehind(), " "))
	}
	plan := request.Plan
	plan.At, plan.Demo, plan.Listed = time.Now(), undo.Demo, len(undo.Changes) > 1
	finished := c.undoSteps.Get(plan.Undoes)
	plan.Changes = slices.DeleteFunc(undo.Changes, func(step change.Change) bool { return slices.Contains(finished, stepName(step)) })
	r, err := c.newRun(&proposal.Proposal{Plan: plan}, request.Session, request.Watcher)
	if err == nil {
		undone.Left, err = r.checkUndo(ctx)
	}
	if err != nil {
		return undone, fmt.Errorf("Nothing was undone. %w", err)
	}
	release, err := c.Proposals.Claim(ctx, plan.ID)
	if err != nil {
		return undone, cannotStore(err)
	}
	defer release()
	if r.proposal, err = c.Proposals.Add(r.proposal.Plan, proposal.Start{State: proposal.Running, Approved: true}); err != nil {
		return undone, cannotStore(err)
	}
	err = r.toTheEnd(ctx)
	if r.proposal.State.IsOpen() {
		err = errors.Join(err, c.Proposals.Enter(r.proposal, proposal.Stopped, "The undo was cut short."))
	}
	undone.add(r.proposal)
	if err != nil {
		for i, step := range r.proposal.Changes {
			if r.proposal.Outcome(i).Result == change.Done {
				finished = append(finished, stepName(step))
			}
		}
		_ = c.undoSteps.Put(plan.Undoes, finished) // Without the note, the next undo only checks those items again.
	}
	return undone, undone.explain(r.proposal, err)
}

// stepName tells a step of an undo from the others, in every run of that undo.
func stepName(step change.Change) string {
	encoded, _ := json.Marshal(change.Change{Target: step.Target, Edits: step.Edits, Withdraw: step.Withdraw})
	return change.Digest(encoded)[:16] + strconv.Itoa(len(step.Links))
}

// ErrOtherDemo is the answer to an undo of a change in a demo space that this process does not have.
var ErrOtherDemo = refusal.New(refusal.OtherDemo,
	"That call changed the demo space in another process's memory, which cannot be reached from here. The demo is fresh again each time a process starts.")

// checkUndo completes the plan and reads every item, so that a call is undone as a whole or not
// at all. It drops the changes of items that no longer exist, and returns a sentence for each.
func (r *run) checkUndo(ctx context.Context) (gone []string, err error) {
	plan := &r.proposal.Plan
	me, err := r.session.Myself(ctx)
	if err != nil {
		return nil, err
	}
	plan.UserID = me.ID
	var refs []record.Ref
	for _, c := range plan.Changes {
		if len(c.Edits) > 0 {
			refs = append(refs, c.Target)
		}
	}
	if err := r.readIssues(ctx, refs); err != nil {
		return nil, err
	}
	var kept []change.Change
	for _, c := range plan.Changes {
		err := r.nameProjects(ctx, &c)
		if err == nil {
			err = r.checkNotEditedSince(ctx, c)
		}
		switch {
		case backlog.KindOf(err) == backlog.NotFound:
			gone = append(gone, c.Key+" no longer exists.")
		case err != nil:
			return nil, err
		default:
			kept = append(kept, c)
		}
	}
	plan.Changes = kept
	_, err = r.authorize(*plan)
	return gone, err
}

// nameProjects gives a change its projects' keys as they are now, and the projects of its links.
func (r *run) nameProjects(ctx context.Context, c *change.Change) error {
	ids := []int64{c.Project.ID}
	for _, also := range c.AlsoIn {
		ids = append(ids, also.ID)
	}
	// A record of the first release has only the id of a linked issue.
	for i, link := range c.Links {
		if link.Issue.Name != "" {
			continue
		}
		other, err := r.session.Issue(ctx, strconv.FormatInt(link.Issue.ID, 10))
		if err != nil {
			return err
		}
		c.Links[i].Issue.Name = other.Key
		ids = append(ids, other.ProjectID)
	}
	projects := make([]change.Project, len(ids))
	for i, id := range ids {
		project, err := r.session.ProjectByID(ctx, id)
		if err != nil {
			return err
		}
		projects[i] = change.In(project)
	}
	c.Project, c.AlsoIn = projects[0], projects[1:]
	return nil
}

func (r *run) checkNotEditedSince(ctx context.Context, c change.Change) (err error) {
	if len(c.Edits) == 0 {
		return nil
	}
	now, found := r.readings[c.Target.String()]
	if !found {
		if now, err = r.read(ctx, c.Target); err != nil {
			return err
		}
		r.readings[c.Target.String()] = now
	}
	for _, edit := range c.Edits {
		if held := now.Values.Get(edit.Field); !held.Same(edit.Before) && !held.Same(edit.After) {
			return editedSince(fmt.Sprintf("The field %q of %s", edit.Field.Name, c.Key))
		}
	}
	return nil
}

func editedSince(what string) error {
	return backlog.Errorf(backlog.Conflict, "%s was edited after that call, and undoing it would overwrite the edit. "+
		"If a later call made the edit, undo that one first; otherwise change it by hand in Backlog.", what)
}

// finishUndo forgets the undone call's earlier values, unless another run could still restore some.
func (r *run) finishUndo() error {
	for i := range r.proposal.Changes {
		if outcome := r.proposal.Outcome(i); outcome.Error != "" && len(outcome.NotSaved) == 0 {
			return cmp.Or(r.firstErr, errors.New(outcome.Error))
		}
	}
	parts, _ := r.Proposals.OfCall(r.proposal.Undoes)
	err := dropFormatOne(r.Home, r.proposal.Undoes)
	for _, part := range parts {
		err = errors.Join(err, r.Proposals.MarkUndone(part))
	}
	if err != nil {
		slog.Warn("an undone call's earlier values are still kept", "cause", err)
	}
	return nil
}

func (u *Undone) add(p *proposal.Proposal) {
	for i, planned := range slices.Backward(p.Changes) {
		outcome := p.Outcome(i)
		if outcome.Result == change.Done || outcome.Result == change.Partial {
			u.TakenBack = append(u.TakenBack, planned)
		}
		if len(outcome.NotSaved) > 0 {
			u.Left = append(u.Left, fmt.Sprintf("Backlog no longer takes the earlier %s of %s.", strings.Join(outcome.NotSaved, " and "), planned.Key))
		}
		u.Left = append(u.Left, outcome.Notes...)
	}
	u.Summary = "Nothing was left to take back."
	if len(u.TakenBack) > 0 {
		u.Summary = "Taken back: " + u.keys() + "."
	}
	if left := u.leftBehind(); len(left) > 0 {
		u.Summary += "\nNot taken back: " + listSome(left, " ")
	}
}

func (u *Undone) explain(p *proposal.Proposal, err error) error {
	if err == nil || len(u.TakenBack) == 0 {
		return err
	}
	left := 0
	for i := range p.Changes {
		if outcome := p.Outcome(i); !outcome.IsSettled() || outcome.Error != "" {
			left++
		}
	}
	if errors.Is(err, context.Canceled) {
		err = &reworded{"It was cancelled.", err}
	}
	return fmt.Errorf("The undo stopped with %d left, after taking back %s. %w Undo the same call again to go on.", left, u.keys(), err)
}

// reworded is an error under another message.
type reworded struct {
	message string
	cause   error
}

func (e *reworded) Error() string { return e.message }
func (e *reworded) Unwrap() error { return e.cause }

func (u *Undone) keys() string {
	keys := make([]string, len(u.TakenBack))
	for i, c := range u.TakenBack {
		keys[i] = c.Key
		if c.Target.Kind == record.Wiki || c.Target.Kind == record.Document {
			keys[i] = strconv.Quote(c.Title)
		}
		if c.Withdraw != nil && len(c.Edits) == 0 {
			keys[i] = "the comment on " + c.Key
		}
	}
	return listSome(keys, ", ")
}

func (u *Undone) leftBehind() []string {
	sentences := slices.Clone(u.Left)
	for _, stay := range u.Stays {
		sentences = append(sentences, stay.Sentence)
	}
	return sentences
}

// listSome joins the first distinct texts, and counts the rest.
func listSome(texts []string, separator string) string {
	const most = 20
	seen := map[string]bool{}
	texts = slices.DeleteFunc(slices.Clone(texts), func(text string) bool {
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
	if len(texts) > most {
		return fmt.Sprintf("%s (and %d more)", strings.Join(texts[:most], separator), len(texts)-most)
	}
	return strings.Join(texts, separator)
}
