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
	"backlog-mcp/mcp/activity"
)

// UndoName is the tool that the log shows for an undo. No client can call it.
const UndoName = "undo"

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

// UndoSteps returns the steps that Undo would take, newest first. It asks Backlog nothing.
func (p *Pipeline) UndoSteps(id string) ([]json.RawMessage, error) {
	stored, err := loadUndo(p.config.Log, id)
	if err != nil {
		return nil, err
	}
	steps, _, _ := stored.steps()
	return steps, nil
}

// Undo takes back what the call with this id changed, and says what it did and
// what stays. It is for the user's own request, and so shows no dialog. One
// that is cut short goes on where it stopped when it is run again.
func (p *Pipeline) Undo(ctx context.Context, caller Caller, id string) (undone Undone, err error) {
	id = activity.NormalizeID(id)
	spec := Spec{Name: UndoName}
	stored, err := loadUndo(p.config.Log, id)
	original, missing := p.config.Log.Find(id)
	if errors.Is(err, activity.ErrNoUndo) && errors.Is(missing, activity.ErrNoEntry) {
		err = BadInput("No call has the id %q. `backlog-mcp log` shows the ids.", backlog.Shorten(id, 40))
	}
	if err == nil && stored.Space.Demo && stored.Pipeline != p.id {
		err = refuse("demo", "That call changed the demo space in another process's memory, which cannot be reached from here. The demo is fresh again each time a process starts.")
	}
	if err != nil {
		return undone, p.newCall(caller, Tool{Spec: spec}).finish(nil, err).Err
	}
	// The steps go by the ids of projects that the call could change, whose keys may since have been renamed.
	stored.Space.OnlyProjects = nil
	caller.Filter, caller.Within = Filter{}, &stored.Space
	result := p.Run(ctx, caller, Custom(spec, true, nil, func(ctx context.Context, call *Call, _ json.RawMessage) (any, error) {
		call.byUser = true
		if call.SetTarget(cmp.Or(original.Target, id)); original.Targets != nil {
			call.SetTarget(original.Targets...)
		}
		undone, err = stored.run(ctx, call)
		return Text(undone.Summary), err
	}), nil)
	return undone, result.Err
}

func (s *storedUndo) steps() (steps []json.RawMessage, slotOf []int, stays []string) {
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

func (s *storedUndo) run(ctx context.Context, call *Call) (undone Undone, err error) {
	steps, slotOf, stays := s.steps()
	if len(steps) == 0 {
		return undone, refuse("cannot_undo", "Nothing of that call can be taken back. "+listSome(stays, " "))
	}
	changes, err := call.pipeline.config.Undo(ctx, call, steps)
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
