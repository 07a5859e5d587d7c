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

// Backlog has no conditional write, so an edit that lands between our read and our write is
// overwritten. Turns rule that out among our own processes. These bound the gap for everyone else.
const (
	// freshForBuilding is how old a read may be when the new value depends on it.
	freshForBuilding = time.Second
	// freshForSetting is how old it may be when a value is simply overwritten.
	freshForSetting = 5 * time.Second
	// readAhead is how many issues of a batch are read again in one request.
	readAhead = 30
)

// itemNote is what one process tells the next that has an item's turn.
type itemNote struct {
	// WrittenUntil is when the last write ended. While one is on its way, it is in the future.
	WrittenUntil time.Time `json:"written_until"`
	// LastCreated is the id of the newest item that was created here.
	LastCreated int64 `json:"last_created,omitempty"`
	Deleted     bool  `json:"deleted,omitempty"`
	// OutdatedTexts are versions of a document's text that Backlog may still give, though we have replaced them.
	OutdatedTexts []string `json:"outdated_texts,omitempty"`
}

// reading is an item as one request found it.
type reading struct {
	record.Record
	started, ended time.Time
	// whole is false for the values that a plan holds, which are only those that it changes.
	whole bool
}

// takeTurn waits until the rate limit has room and no other call or process is writing to the item.
func (r *run) takeTurn(ctx context.Context, ref record.Ref) (end func(), err error) {
	// Waiting comes first, so that nothing is held during it and the read that follows is still fresh.
	if err := r.client.AwaitRoomToWrite(ctx); err != nil {
		return nil, err
	}
	held, _ := r.writing.LoadOrStore(r.proposal.Space.URL, make(chan struct{}, 1))
	token := held.(chan struct{})
	select {
	case token <- struct{}{}:
	case <-ctx.Done():
		return nil, notInTime(ctx)
	}
	unlock, err := r.items.Lock(ctx, itemName(r.proposal.Plan, ref))
	if err != nil {
		<-token
		if ctx.Err() != nil {
			return nil, notInTime(ctx)
		}
		return nil, cannotStore(err)
	}
	return func() {
		unlock()
		<-token
	}, nil
}

func (r *run) noteOf(ref record.Ref) itemNote { return r.items.Get(itemName(r.proposal.Plan, ref)) }

func (r *run) keepNote(ref record.Ref, note itemNote) error {
	return r.items.Put(itemName(r.proposal.Plan, ref), note)
}

// trustPlan keeps the plan's Before values as readings, so that an item need not be read again while they are fresh.
func (r *run) trustPlan(readAt time.Time) {
	r.plannedAt = readAt
	for _, planned := range r.proposal.Changes {
		if planned.Action != change.Update {
			continue
		}
		read := r.readings[planned.Target.String()]
		read.Ref, read.started, read.ended = planned.Target, readAt, readAt
		for _, edit := range planned.Edits {
			read.Values.Set(edit.Field, edit.Before)
		}
		r.readings[planned.Target.String()] = read
	}
}

// buildsOnRead reports whether an edit by someone else would be lost if the change were made on an older read.
func buildsOnRead(c change.Change) bool {
	builds := func(edit change.Edit) bool { return edit.Adjust != nil || edit.Guarded }
	return c.Action == change.Delete || slices.ContainsFunc(c.Edits, builds)
}

func freshFor(c change.Change) time.Duration {
	if buildsOnRead(c) {
		return freshForBuilding
	}
	return freshForSetting
}

// stillHolds reports whether an earlier read can stand in for one that is made now.
func (r *run) stillHolds(held reading, c change.Change) bool {
	// A new type brings other custom fields, and undo has to know which.
	changesType := slices.ContainsFunc(c.Edits, func(edit change.Edit) bool { return edit.Field == record.IssueType && edit.Changes() })
	if !held.whole && (changesType || c.Action != change.Update) {
		return false
	}
	if buildsOnRead(c) && held.started.Before(r.lastWrite) {
		return false
	}
	return time.Since(held.ended) < freshFor(c) && held.started.After(r.noteOf(c.Target).WrittenUntil)
}

// current returns the item that the change at an index is about to write.
func (r *run) current(ctx context.Context, index int, c change.Change) (reading, error) {
	if held, found := r.readings[c.Target.String()]; found && r.stillHolds(held, c) {
		return held, nil
	}
	refs := []record.Ref{c.Target}
	if c.Target.Kind == record.Issue && !buildsOnRead(c) && r.session.HasSearchesToSpare() {
		for _, next := range r.proposal.Changes[index+1 : min(index+readAhead, len(r.proposal.Changes))] {
			if next.Target.Kind == record.Issue && next.Target.ID > 0 && len(next.Edits) > 0 {
				refs = append(refs, next.Target)
			}
		}
	}
	delete(r.readings, c.Target.String())
	if err := r.readIssues(ctx, refs); err != nil {
		return reading{}, err
	}
	if read, found := r.readings[c.Target.String()]; found {
		return read, nil
	}
	return r.read(ctx, c.Target)
}

func (r *run) read(ctx context.Context, ref record.Ref) (reading, error) {
	started := time.Now()
	item, err := record.Read(ctx, r.session, ref)
	return reading{Record: item, started: started, ended: time.Now(), whole: true}, err
}

// readIssues reads the issues among refs into r.readings, if there are enough to gain by one request.
func (r *run) readIssues(ctx context.Context, refs []record.Ref) error {
	started := time.Now()
	issues, err := r.session.IssuesInBulk(ctx, issueIDs(refs))
	if err != nil {
		return err
	}
	for _, issue := range issues {
		item, err := record.OfIssue(ctx, r.session, issue)
		if err != nil {
			return err
		}
		r.readings[item.Ref.String()] = reading{Record: item, started: started, ended: time.Now(), whole: true}
	}
	return nil
}

func issueIDs(refs []record.Ref) (ids []string) {
	for _, ref := range refs {
		if ref.Kind == record.Issue {
			ids = append(ids, strconv.FormatInt(ref.ID, 10))
		}
	}
	return ids
}

var errNoTime = backlog.Errorf(backlog.Timeout, "The call's time ran out before the change was sent.")

func notInTime(ctx context.Context) error {
	if ctx.Err() == context.Canceled { //nolint:errorlint // A context returns exactly this value.
		return ctx.Err()
	}
	return errNoTime
}
