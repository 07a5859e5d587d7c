package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/refusal"
)

// UndoPlanner returns one change for each step, in the same order, or fails if
// any of them would overwrite a later edit.
type UndoPlanner func(ctx context.Context, call *Call, steps []json.RawMessage) ([]Change, error)

// Undone is what an undo did.
type Undone struct {
	// Summary says in English what was taken back and what stays.
	Summary string
	// Steps are those that changed something, and Stays the sentences about the rest.
	Steps []json.RawMessage
	Stays []string
}

func (s *StoredUndo) Steps() (steps []json.RawMessage, slotOf []int, stays []string) {
	// The newest change goes first, since it may build on an earlier one.
	for slot := s.Slots - 1; slot >= 0; slot-- {
		if undo := s.slots[slot]; undo != nil {
			steps, slotOf = append(steps, undo.Steps...), append(slotOf, slices.Repeat([]int{slot}, len(undo.Steps))...)
			stays = append(stays, undo.Stays...)
		}
	}
	slices.Reverse(stays)
	return steps, slotOf, stays
}

func (s *StoredUndo) Run(ctx context.Context, call *Call, plan UndoPlanner) (undone Undone, err error) {
	call.byUser = true
	steps, slotOf, stays := s.Steps()
	if len(steps) == 0 {
		return undone, refusal.New(refusal.CannotUndo, "Nothing of that call can be taken back. "+listSome(stays, " "))
	}
	changes, err := plan(ctx, call, steps)
	if err != nil {
		return undone, fmt.Errorf("Nothing was undone. %w", err)
	}
	for i, change := range changes {
		changes[i].Apply = func(ctx context.Context, session *backlog.Session) (Item, error) {
			item, err := change.Apply(ctx, session)
			if err == nil {
				undone.Steps = append(undone.Steps, steps[i])
				// A step that stays is harmless: the next run finds it taken back.
				_ = s.strike(slotOf[i], steps[i])
			}
			return item, err
		}
	}
	report, err := call.Commit(ctx, changes)
	if err != nil {
		if done := report.keys(Done); len(done) > 0 {
			err = &partlyUndoneError{done, report.Count(Failed) + report.Count(Unknown) + report.Count(NotTried), err}
		}
		return undone, err
	}
	call.mu.Lock()
	call.undoes = s.id
	call.mu.Unlock()
	if err := s.drop(); err != nil {
		slog.Warn("an undone call's earlier values are still kept", "cause", err)
	}
	undone.Stays = slices.Concat(report.Notes, stays)
	undone.Summary = undoSummary(report, undone.Stays)
	return undone, nil
}

func undoSummary(report Report, stays []string) string {
	lines := []string{"Nothing was left to take back."}
	if done := report.keys(Done); len(done) > 0 {
		lines[0] = "Taken back: " + listSome(done, ", ") + "."
	}
	if len(stays) > 0 {
		lines = append(lines, "Not taken back: "+listSome(stays, " "))
	}
	return strings.Join(lines, "\n")
}

type partlyUndoneError struct {
	done  []string
	left  int
	cause error
}

func (e *partlyUndoneError) Unwrap() error { return e.cause }

func (e *partlyUndoneError) Error() string {
	why := e.cause.Error()
	if errors.Is(e.cause, context.Canceled) {
		why = "It was cancelled."
	}
	return fmt.Sprintf("The undo stopped with %d left, after taking back %s. %s Undo the same call again to go on.", e.left, listSome(e.done, ", "), why)
}

func (r Report) keys(result string) (keys []string) {
	for _, item := range r.Items {
		if item.Result == result {
			keys = append(keys, cmp.Or(item.Key, "an item"))
		}
	}
	slices.Reverse(keys)
	return keys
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
