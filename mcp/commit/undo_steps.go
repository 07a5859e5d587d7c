package commit

import (
	"context"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
)

// Withdrawn replaces the text of a comment that has to stay.
const Withdrawn = "(withdrawn / 取り消し)"

// restoreOneByOne puts back each field that Backlog still takes, after it refused them all
// together, as it does when an earlier milestone has been deleted.
func (a *attempt) restoreOneByOne(ctx context.Context, before reading, edits []change.Edit) error {
	before.whole, before.ended = false, time.Time{}
	for _, edit := range edits {
		if edit.Dropped {
			continue
		}
		err := a.send(ctx, before, []change.Edit{edit}, nil)
		if backlog.KindOf(err) == backlog.Rejected {
			a.outcome.NotSaved = append(a.outcome.NotSaved, edit.Field.Name)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// withdrawComment takes back the comment that an undone call added.
func (a *attempt) withdrawComment(ctx context.Context) error {
	posted := a.change.Withdraw
	if posted == nil {
		return nil
	}
	comment, err := a.findPosted(ctx, *posted)
	switch {
	case backlog.KindOf(err) == backlog.NotFound || err == nil && comment.Content == Withdrawn:
		return nil
	case err != nil:
		return err
	case comment.ID == 0:
		a.outcome.Notes = []string{"The comment on " + a.change.Key + " was edited or deleted since."}
		return nil
	case !savedAs(posted.Text, comment.Content):
		return editedSince("The comment on " + a.change.Key)
	}
	ref := a.change.Target.Comment(comment.ID)
	// Backlog keeps a change of fields in the comment that came with it, so deleting that would rewrite the history.
	holdsHistory := slices.ContainsFunc(comment.Changes, func(logged backlog.ChangeLog) bool { return logged.Old != logged.New })
	err = whileSending(ctx, func(ctx context.Context) error {
		if !holdsHistory {
			return a.writer.Delete(ctx, ref)
		}
		_, err := a.writer.Update(ctx, ref, record.Save{Values: record.Values{{Field: record.CommentText, Value: record.Text(Withdrawn)}}})
		return err
	})
	if err != nil {
		return err
	}
	a.outcome.Saved = a.change.Target
	if holdsHistory {
		a.outcome.Notes = []string{"An issue's history keeps the change, with " + Withdrawn + " in place of its comment."}
	}
	return nil
}

// findPosted returns the zero Comment if the comment cannot be told from the others any more.
func (a *attempt) findPosted(ctx context.Context, posted change.Posted) (backlog.Comment, error) {
	if posted.ID != 0 {
		return a.session.IssueComment(ctx, strconv.FormatInt(a.change.Target.ID, 10), posted.ID)
	}
	// The issue's time and its comment's can differ by a moment.
	posted.At = posted.At.Add(-2 * time.Second)
	return a.findComment(ctx, posted)
}

// findComment returns the user's first comment with this text on the target, from a time on, or the zero Comment.
func (a *attempt) findComment(ctx context.Context, posted change.Posted) (found backlog.Comment, err error) {
	issue, since := strconv.FormatInt(a.change.Target.ID, 10), posted.At.Truncate(time.Second)
	for before := int64(0); ; {
		page, err := a.session.IssueComments(ctx, issue, backlog.Before(before, backlog.MaxPageSize))
		if err != nil {
			return found, err
		}
		for _, comment := range page.Items {
			if comment.Created.Before(since) {
				return found, nil
			}
			if comment.CreatedBy.ID == a.proposal.UserID && savedAs(posted.Text, comment.Content) {
				found = comment
			}
		}
		if page.Fetched < backlog.MaxPageSize {
			return found, nil
		}
		before = page.LastID
	}
}
