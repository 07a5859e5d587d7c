package commit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/space"
)

// ErrNoUndo means that no earlier values are kept for a call.
var ErrNoUndo = errors.New("nothing is kept to undo that call: it changed nothing, was already undone, or is more than seven days old")

// UndoPlan is what undoing a call would do, as far as its record tells without asking Backlog.
type UndoPlan struct {
	Space space.Served
	// Demo names the demo space that the call changed, or is "".
	Demo string
	// Changes take back the newest first, since it may build on an earlier one.
	Changes []change.Change
	// Stays is what no undo takes back.
	Stays []Stay
}

// Stay is a part of a change that outlasts an undo.
type Stay struct {
	// What and Of are empty in a record of the first release, which has only the Sentence.
	What     change.Lasting
	Of       change.Change
	Sentence string
}

// PlanUndo returns what Undo would do for the call with this id.
func (c *Committer) PlanUndo(call string) (UndoPlan, error) {
	parts, err := c.Proposals.OfCall(call)
	if errors.Is(err, proposal.ErrNotFound) {
		return readFormatOne(c.Home, call)
	}
	if err != nil {
		return UndoPlan{}, err
	}
	plan := UndoPlan{Space: parts[0].Space, Demo: parts[0].Demo}
	for _, part := range parts {
		if part.Undone || part.Undoes != "" || time.Since(part.Touched) > proposal.Lifetime {
			continue
		}
		for i := range part.Changes {
			planned, made := part.Made(i), part.Outcome(i)
			if inverse, ok := planned.Inverse(made); ok {
				plan.Changes = append(plan.Changes, inverse)
			}
			for _, what := range planned.Lasts(made) {
				shown := planned.AsMade(made)
				plan.Stays = append(plan.Stays, Stay{what, shown, staySentence(what, shown)})
			}
		}
	}
	if len(plan.Changes)+len(plan.Stays) == 0 {
		return plan, ErrNoUndo
	}
	slices.Reverse(plan.Changes)
	plan.Changes = withOneEditPerField(plan.Changes)
	return plan, nil
}

// withOneEditPerField joins the steps by which a field or link goes back, so that an
// undo that was cut short finds each either as the call left it or as it was before.
func withOneEditPerField(newestFirst []change.Change) []change.Change {
	edits := map[string]*change.Edit{}
	links := map[[2]int64]*change.Link{}
	for i := range newestFirst {
		c := &newestFirst[i]
		c.Edits = slices.DeleteFunc(slices.Clone(c.Edits), func(edit change.Edit) bool {
			newer := edits[c.Target.String()+edit.Field.Param]
			if newer != nil {
				newer.After, newer.Dropped = edit.After, edit.Dropped
			}
			return newer != nil
		})
		for j, edit := range c.Edits {
			edits[c.Target.String()+edit.Field.Param] = &c.Edits[j]
		}
		pair := func(link change.Link) [2]int64 {
			return [2]int64{min(c.Target.ID, link.Issue.ID), max(c.Target.ID, link.Issue.ID)}
		}
		c.Links = slices.DeleteFunc(slices.Clone(c.Links), func(link change.Link) bool {
			newer := links[pair(link)]
			if newer != nil {
				newer.Add = link.Add
			}
			return newer != nil
		})
		for j, link := range c.Links {
			links[pair(link)] = &c.Links[j]
		}
	}
	return slices.DeleteFunc(newestFirst, change.Change.DoesNothing)
}

func staySentence(what change.Lasting, made change.Change) string {
	kind := made.Target.Kind
	switch {
	case what == change.LastingFiles:
		return "Attached files stay: " + strings.Join(made.FileNames(), ", ") + "."
	case what == change.LastingNotifications:
		return "Notifications were already sent."
	case what == change.LastingReadMark:
		return "Backlog cannot mark anything as unread again."
	case what == change.LastingDeletion && kind == record.Issue:
		return made.Key + " was deleted for good."
	case what == change.LastingDeletion && kind.IsComment():
		return "A comment on " + made.Key + " was deleted for good."
	case what == change.LastingDeletion:
		return fmt.Sprintf("The %s %q was deleted for good, also from its issues.", kindWords(kind), made.Key)
	case kind == record.PullRequestComment:
		return "The comment on " + made.Key + " stays: Backlog's API cannot delete a pull request's comment."
	case kind == record.Issue && made.Key != "":
		return "The new issue " + made.Key + " stays, since deleting is for good: delete it in Backlog if it is not wanted."
	case made.Title != "":
		return fmt.Sprintf("The new %s %q stays: undo removes nothing that others may have started to use.", kindWords(kind), made.Title)
	}
	return fmt.Sprintf("The new %s %q stays, since issues may use it by now.", kindWords(kind), made.Key)
}
