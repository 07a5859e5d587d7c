package commit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/change"
)

// save makes the change's one write of the item itself.
func (a *attempt) save(ctx context.Context) error {
	uploads, err := a.upload(ctx)
	if err != nil {
		return err
	}
	for {
		before, edits, err := a.editsNow(ctx)
		if err != nil {
			return err
		}
		if a.change.Action == change.Update && len(edits)+len(uploads) == 0 && a.change.Comment == "" {
			return nil
		}
		err = a.send(ctx, before, edits, uploads)
		if backlog.KindOf(err) == backlog.Rejected && a.proposal.Undoes != "" && len(edits) > 0 {
			return a.restoreOneByOne(ctx, before, edits)
		}
		if !errors.Is(err, errStaleRead) {
			return err
		}
	}
}

func (a *attempt) upload(ctx context.Context) (ids []int64, err error) {
	if a.change.Target.Kind == record.Document {
		return nil, nil
	}
	for _, file := range a.change.Files {
		kept, err := a.Proposals.Upload(a.proposal, file)
		if err != nil {
			return nil, err
		}
		id, err := a.writer.Upload(ctx, kept)
		if err != nil {
			return nil, fmt.Errorf("Uploading %s failed, so nothing was attached or saved. %w", file.Name, err)
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// editsNow reads the item, and returns the edits that it needs as it now is.
func (a *attempt) editsNow(ctx context.Context) (before reading, edits []change.Edit, err error) {
	c := a.change
	if c.Action == change.Create || len(c.Edits) == 0 {
		before.Ref = c.Target
		return before, c.Edits, nil
	}
	if before, err = a.current(ctx, a.index, c); err != nil {
		return before, nil, err
	}
	if c.Action == change.Delete {
		return before, nil, a.checkUntouched(ctx, before)
	}
	// Values that the user saw, or that were read a while ago, are the condition on which the change was made.
	mustHold := a.proposal.Asked || time.Since(a.plannedAt) > freshForSetting
	var differing []string
	for _, planned := range c.Edits {
		held := before.Values.Get(planned.Field)
		if err := a.checkUpToDate(planned.Field, before); err != nil {
			return before, nil, err
		}
		// A repeat may have been planned before the call that it repeats made the same replacement.
		if !a.outcome.Repeats.IsZero() && planned.AddsUp() && !planned.Adjust.StillFinds(held.Text) {
			continue
		}
		isAsAsked := held.Same(planned.After) && !planned.Computed
		overwritesUnseen := planned.Adjust == nil && !held.Same(planned.Before) && !isAsAsked
		if overwritesUnseen && (planned.Guarded || mustHold) && !a.targetIsNew {
			differing = append(differing, planned.Field.Name)
		}
		edit, err := planned.On(held)
		if err != nil {
			return before, nil, err
		}
		if edit.Changes() {
			edits = append(edits, edit)
		}
	}
	if len(differing) > 0 {
		return before, nil, a.changedMeanwhile(strings.Join(differing, ", "))
	}
	return before, edits, nil
}

func (a *attempt) changedMeanwhile(what string) error {
	return backlog.Errorf(backlog.Conflict, "%s changed meanwhile (%s), so it was left as it is. Read it again, then retry.", a.name(), what)
}

// checkUpToDate refuses a document's text that we know to be older than our own last write.
func (a *attempt) checkUpToDate(field record.Field, before reading) error {
	if a.change.Target.Kind != record.Document || field != record.Content {
		return nil
	}
	note := a.noteOf(a.change.Target)
	// After a day, the old text is more likely someone's deliberate return to it.
	isOld := time.Since(note.WrittenUntil) < 24*time.Hour && slices.Contains(note.OutdatedTexts, text.Version(before.Values.Get(field).Text))
	if before.Outdated || isOld {
		return backlog.Errorf(backlog.Conflict,
			"Backlog still gives this document's text as it was before the last change, so editing it now would lose that change. Try again later.")
	}
	return nil
}

// checkUntouched refuses to delete an item that was changed or commented on after the user was shown it.
func (a *attempt) checkUntouched(ctx context.Context, now reading) error {
	for _, shown := range a.change.Edits {
		if !now.Values.Get(shown.Field).Same(shown.Before) {
			return a.changedMeanwhile(shown.Field.Name)
		}
	}
	if a.change.Target.Kind != record.Issue {
		return nil
	}
	comments, err := record.Newest(ctx, a.session, a.change.Target.Comment(0))
	if err != nil {
		return err
	}
	// Whether a comment moves the issue's own time is not documented, so both are checked.
	proposed := a.client.Now().Add(-time.Since(a.proposal.At)).Truncate(time.Second)
	commented := len(comments) > 0 && comments[0].Created.After(a.change.Updated) && !comments[0].Created.Before(proposed)
	if commented || !now.Updated.Equal(a.change.Updated) {
		return a.changedMeanwhile("its comments or fields")
	}
	return nil
}

// send makes the write, and checks Backlog's reply against what was asked.
func (a *attempt) send(ctx context.Context, before reading, edits []change.Edit, uploads []int64) error {
	target, unsent := a.change.Target, a.outcome
	note := a.noteOf(target)
	note.WrittenUntil = time.Now().Add(timeForOneChange)
	if err := a.keepNote(target, note); err != nil {
		return cannotStore(err)
	}
	a.outcome.At, a.outcome.AfterID = a.client.Now(), note.LastCreated
	if a.change.Action == change.Update {
		a.outcome.Edits = append(slices.Clip(unsent.Edits), edits...)
	}
	var saved record.Record
	err := a.recordAsSent()
	if err == nil {
		if !before.ended.IsZero() {
			a.leaveBy = time.Now().Add(freshFor(a.change) / 2)
		}
		err = whileSending(ctx, func(ctx context.Context) (err error) {
			saved, err = a.write(ctx, before.Ref, edits, uploads)
			return err
		})
		a.leaveBy, a.lastWrite = time.Time{}, time.Now()
	}
	switch {
	case err == nil:
		a.outcome.Edits = unsent.Edits
		a.compareSaved(before, edits, saved)
	case mayHaveHappened(err):
		err = a.lookForLostWrite(ctx, err)
	default:
		a.outcome = unsent
		err = explainRefusal(err, a.change, edits)
	}
	note.WrittenUntil = time.Now()
	note.LastCreated = max(note.LastCreated, a.outcome.Saved.ID)
	note.Deleted = a.change.Action == change.Delete && a.outcome.WasSaved()
	if saved.Outdated && before.Values.Has(record.Content) {
		note.OutdatedTexts = append(note.OutdatedTexts, text.Version(before.Values.Get(record.Content).Text))
	}
	_ = a.keepNote(target, note) // The note from before the write stays, and only costs the next process a read.
	return err
}

func (a *attempt) write(ctx context.Context, ref record.Ref, edits []change.Edit, uploads []int64) (record.Record, error) {
	c := a.change
	save := record.Save{Comment: c.Comment, Notify: backlog.IDs(c.Recipients.People()), NotifyByMail: c.Recipients.ByMail, Uploads: uploads}
	for _, edit := range edits {
		if !edit.Dropped {
			save.Values.Set(edit.Field, edit.After)
			save.Replaces.Set(edit.Field, edit.Before)
		}
	}
	unread := record.Record{Ref: ref}
	switch c.Action {
	case change.Create:
		return a.writer.Create(ctx, ref, save)
	case change.Update:
		return a.writer.Update(ctx, ref, save)
	case change.Delete:
		return unread, a.writer.Delete(ctx, ref)
	case change.MarkRead:
		return unread, a.writer.MarkRead(ctx, ref)
	case change.Attach:
		if ref.Kind == record.Wiki {
			return unread, a.writer.AttachToWiki(ctx, ref, uploads)
		}
		file, err := a.Proposals.Upload(a.proposal, c.Files[0])
		if err != nil {
			return unread, err
		}
		return unread, a.writer.AttachToDocument(ctx, ref, file)
	}
	return unread, backlog.Errorf(backlog.BadInput, "This version of backlog-mcp cannot make a change of the kind %q.", c.Action)
}
