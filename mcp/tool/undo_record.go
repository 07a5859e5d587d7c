package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strconv"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/space"
)

// undoFormat covers the record and the steps in it.
const undoFormat = 1

// Undo is how to take one change back.
type Undo struct {
	// Steps are JSON for the pipeline's UndoPlanner.
	Steps []json.RawMessage `json:"steps,omitempty"`
	// Stays says, in sentences, what cannot be taken back.
	Stays []string `json:"stays,omitempty"`
}

func (u Undo) isEmpty() bool { return len(u.Steps)+len(u.Stays) == 0 }

// undoRecord heads a call's record. Each change has a slot, which is a file
// of its own, so that saving one costs the same however long the batch is.
type undoRecord struct {
	Format int          `json:"format"`
	Space  space.Served `json:"space"`
	// Pipeline tells whose memory holds the demo space that was changed.
	Pipeline string `json:"pipeline"`
	Slots    int    `json:"slots"`
}

// undoLedger is what a running call has saved so far. Call.mu guards it.
type undoLedger struct {
	slots int
	// last is the newest slot's content, which is often saved twice.
	lastSlot int
	last     []byte
	// reversible holds the slots that have steps.
	reversible map[int]bool
}

func slotID(id string, slot int) string { return id + "-" + strconv.Itoa(slot) }

func cannotKeep(err error) error {
	return refusal.New(refusal.NoLog, fmt.Sprintf("The change was not made, because it could not be undone: %v. The user can free some disk space or mend the folder's permissions.", err))
}

// reserveUndo returns the first of one slot for each change.
func (c *Call) reserveUndo(changes []Change) (first int, err error) {
	if c.byUser || !slices.ContainsFunc(changes, func(change Change) bool { return !change.Unchanged }) {
		return 0, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	first = c.undo.slots
	c.undo.slots += len(changes)
	if c.undo.reversible == nil {
		c.undo.reversible = map[int]bool{}
	}
	record := undoRecord{Format: undoFormat, Space: c.Space, Pipeline: c.runner.PipelineID(), Slots: c.undo.slots}
	if err := c.runner.Log().SaveUndo(c.ID, result.MustEncode(record)); err != nil {
		return 0, cannotKeep(err)
	}
	return first, nil
}

func (c *Call) keepUndo(slot int, undo Undo) error {
	if c.byUser || undo.isEmpty() {
		return nil
	}
	becameUndoable, err := c.saveSlot(slot, undo)
	if err != nil {
		return cannotKeep(err)
	}
	if becameUndoable {
		// A call that is killed gets no last line, and must still offer its undo.
		if err := c.runner.LogRunning(); err != nil {
			slog.Warn("the activity log does not show that a call can be undone", "cause", err)
		}
	}
	return nil
}

func (c *Call) saveSlot(slot int, undo Undo) (becameUndoable bool, err error) {
	data := result.MustEncode(undo)
	c.mu.Lock()
	defer c.mu.Unlock()
	if slot == c.undo.lastSlot && bytes.Equal(data, c.undo.last) {
		return false, nil
	}
	if err := c.runner.Log().SaveUndo(slotID(c.ID, slot), data); err != nil {
		return false, err
	}
	c.undo.lastSlot, c.undo.last = slot, data
	if len(undo.Steps) == 0 {
		return false, nil
	}
	c.undo.reversible[slot] = true
	becameUndoable, c.undoable = !c.undoable, true
	return becameUndoable, nil
}

// dropUndo forgets a change that Backlog did not make.
func (c *Call) dropUndo(slot int) {
	if c.byUser {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// A slot that stays is harmless: undo finds the item as it was.
	_ = c.runner.Log().DropUndo(slotID(c.ID, slot))
	delete(c.undo.reversible, slot)
	c.undoable = len(c.undo.reversible) > 0
}

// StoredUndo is a record as it is read back.
type StoredUndo struct {
	undoRecord
	log   *activity.Log
	id    string
	slots map[int]*Undo
}

func LoadUndo(log *activity.Log, id string) (*StoredUndo, error) {
	data, err := log.LoadUndo(id)
	if err != nil {
		return nil, err
	}
	damaged := errors.New("the record of that call is damaged, so it cannot be undone")
	stored := &StoredUndo{log: log, id: id, slots: map[int]*Undo{}}
	if json.Unmarshal(data, &stored.undoRecord) != nil {
		return nil, damaged
	}
	if stored.Format != undoFormat {
		return nil, errors.New("another version of backlog-mcp made that call; undo it with that version")
	}
	for slot := range stored.Slots {
		data, err := log.LoadUndo(slotID(id, slot))
		if errors.Is(err, activity.ErrNoUndo) {
			continue
		}
		if err != nil {
			return nil, err
		}
		stored.slots[slot] = new(Undo)
		if json.Unmarshal(data, stored.slots[slot]) != nil {
			return nil, damaged
		}
	}
	if len(stored.slots) == 0 {
		return nil, activity.ErrNoUndo
	}
	return stored, nil
}

// strike removes a step that is taken back, so that a second run starts after it.
func (s *StoredUndo) strike(slot int, step json.RawMessage) error {
	undo := s.slots[slot]
	undo.Steps = slices.DeleteFunc(undo.Steps, func(held json.RawMessage) bool { return bytes.Equal(held, step) })
	if undo.isEmpty() {
		return s.log.DropUndo(slotID(s.id, slot))
	}
	return s.log.SaveUndo(slotID(s.id, slot), result.MustEncode(undo))
}

func (s *StoredUndo) drop() error {
	err := s.log.DropUndo(s.id)
	for slot := range s.slots {
		err = errors.Join(err, s.log.DropUndo(slotID(s.id, slot)))
	}
	return err
}
