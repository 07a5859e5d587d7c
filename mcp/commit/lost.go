package commit

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
)

// Backlog has no way to name a request, so a write whose reply was lost is recognised by what it left behind.

const (
	// secondLook is the pause before looking once more, since Backlog may still have been saving.
	secondLook = 500 * time.Millisecond
	// timeToLand is how long the write of a killed process is given before its absence is believed.
	timeToLand = 5 * time.Second
)

type finding int

const (
	unsure finding = iota
	landed
	missing
)

// lookForLostWrite returns nil if the write that failed with lost is in Backlog after all.
func (a *attempt) lookForLostWrite(ctx context.Context, lost error) error {
	found, err := a.look(ctx)
	if err == nil && found == missing && pause(ctx, secondLook) == nil {
		found, err = a.look(ctx)
		a.outcome.SeenMissing = err == nil && found == missing
	}
	if err == nil && found == landed {
		return nil
	}
	// While Backlog cannot be reached, a batch pauses on this item. It looks again before it goes on.
	if isPassing(err) && a.proposal.OutlivesCall() {
		return err
	}
	return lost
}

// lookForEarlierWrite decides whether a write that an earlier attempt sent has to be sent again.
func (a *attempt) lookForEarlierWrite(ctx context.Context) error {
	if a.outcome.At.IsZero() {
		return nil
	}
	found, err := a.look(ctx)
	wait := a.outcome.At.Add(timeToLand).Sub(a.client.Now())
	if err == nil && found == missing && !a.outcome.SeenMissing && wait > 0 {
		if err := pause(ctx, min(wait, timeToLand)); err != nil {
			return err
		}
		found, err = a.look(ctx)
	}
	switch {
	case err != nil:
		return err
	case found == unsure:
		return &backlog.Error{Kind: backlog.Conflict, MayHaveHappened: true, Message: "An earlier try got no reply, and " + a.name() +
			` has changed in another way since. Read it, and if the change is missing, send it with again:"yes".`}
	case found == missing:
		a.outcome = change.Outcome{Result: change.NotTried, Key: a.outcome.Key}
	case !a.outcome.Repeats.IsZero():
		a.outcome.Result = change.AlreadyDone
	}
	return nil
}

// look checks Backlog for the write that the outcome describes, and completes the outcome if it is there.
func (a *attempt) look(ctx context.Context) (finding, error) {
	if a.change.Action == change.Create {
		return a.lookForCreated(ctx)
	}
	if a.change.Action == change.MarkRead {
		return missing, nil
	}
	now, err := a.read(ctx, a.change.Target)
	if a.change.Action == change.Delete && backlog.KindOf(err) == backlog.NotFound {
		a.outcome.Saved = a.change.Target
		return landed, nil
	}
	if err != nil || a.change.Action == change.Delete {
		return missing, err
	}
	found, err := a.findingIn(ctx, now.Record)
	if found == landed {
		a.outcome.Saved = a.change.Target
		a.keepWhatLanded(now.Record)
	}
	return found, err
}

// keepWhatLanded drops from the outcome the fields that still have their old value, which Backlog ignored.
func (a *attempt) keepWhatLanded(now record.Record) {
	sent := a.outcome.Edits
	a.outcome.Edits = nil
	for _, edit := range sent {
		if now.Values.Get(edit.Field).Same(edit.Before) {
			a.outcome.NotSaved = append(a.outcome.NotSaved, edit.Field.Name)
			continue
		}
		edit.Adjust, edit.Dropped = nil, false
		a.outcome.Edits = append(a.outcome.Edits, edit)
	}
}

// findingIn judges an update by its most telling part, since one request saves all of its parts or none.
func (a *attempt) findingIn(ctx context.Context, now record.Record) (finding, error) {
	if a.change.Comment != "" {
		comment, err := a.findComment(ctx, change.Posted{Text: a.change.Comment, At: a.outcome.At})
		return findingOf(comment.ID != 0), err
	}
	if i := slices.IndexFunc(a.outcome.Edits, change.Edit.AddsUp); i >= 0 {
		edit := a.outcome.Edits[i]
		return a.findingOfAddition(edit, now.Values.Get(edit.Field)), nil
	}
	if len(a.change.Files) > 0 {
		sent := a.change.Files[0]
		return findingOf(slices.ContainsFunc(now.Files, func(file backlog.Attachment) bool {
			return file.Name == sent.Name && file.Size == int64(sent.Size)
		})), nil
	}
	// Setting a value again does no harm.
	isSaved := func(edit change.Edit) bool { return now.Values.Get(edit.Field).Same(edit.After) }
	return findingOf(slices.ContainsFunc(a.outcome.Edits, isSaved)), nil
}

func (a *attempt) findingOfAddition(edit change.Edit, held record.Value) finding {
	isText := edit.Field.Type == record.LongText
	switch {
	case held.Same(edit.Before):
		return missing
	case isText && edit.Adjust.ShowsIn(edit.Before.Text, held.Text):
		return landed
	case a.outcome.SeenMissing:
		// A number that matches now may be another call's addition.
		return missing
	case held.Same(edit.After):
		return landed
	}
	return unsure
}

func findingOf(isThere bool) finding {
	if isThere {
		return landed
	}
	return missing
}

func (a *attempt) lookForCreated(ctx context.Context) (finding, error) {
	newest, err := record.Newest(ctx, a.session, a.change.Target)
	if err != nil {
		return unsure, err
	}
	for _, item := range slices.Backward(newest) {
		if a.isOurs(item) {
			a.outcome.Saved = item.Ref
			a.nameNewItem(item)
			return landed, nil
		}
	}
	return missing, nil
}

// isOurs reports whether an item is the one that the change was to create.
func (a *attempt) isOurs(item record.Record) bool {
	// Milestones, categories and projects do not tell who made them or when. Their names are unique.
	if !item.Created.IsZero() && (item.CreatedBy.ID != a.proposal.UserID || item.Created.Before(a.outcome.At.Truncate(time.Second))) {
		return false
	}
	if item.Ref.ID != 0 && item.Ref.ID <= a.outcome.AfterID {
		return false
	}
	for _, field := range []record.Field{record.Summary, record.Name, record.Title, record.ProjectKey, record.Description, record.CommentText} {
		asked := slices.ContainsFunc(a.change.Edits, func(edit change.Edit) bool { return edit.Field == field })
		if asked && item.Values.Has(field) && !savedAs(a.change.Value(field).Text, item.Values.Get(field).Text) {
			return false
		}
	}
	return true
}

// savedAs reports whether Backlog can have saved sent as saved: it rewrites mention tags to names.
func savedAs(sent, saved string) bool {
	sent = strings.TrimSpace(record.WithLineEnd(sent, "\n"))
	saved = strings.TrimSpace(record.WithLineEnd(saved, "\n"))
	if !strings.Contains(sent, "<@") {
		return sent == saved
	}
	parts := change.MentionTag().Split(sent, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	matched, _ := regexp.MatchString("^"+strings.Join(parts, `<?@.+`)+"$", saved)
	return matched
}

func pause(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return notInTime(ctx)
	}
}
