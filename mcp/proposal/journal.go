package proposal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"backlog-mcp/mcp/change"
)

// event is one line of a proposal's journal. Processes append without a lock:
// the order of the lines decides, and one that no longer fits the state is ignored.
type event struct {
	At time.Time `json:"at"`
	// To is the state that the proposal enters.
	To State `json:"to,omitempty"`
	// By identifies a user's decision, so that its author can tell whether it came first.
	By     string `json:"by,omitempty"`
	Reason string `json:"reason,omitempty"`
	// Approved marks a Running that the user chose, and Skip the changes that they left out.
	Approved bool  `json:"approved,omitempty"`
	Skip     []int `json:"skip,omitempty"`
	// Until repeats the plan's Deadline, so that the journal alone tells the state.
	Until time.Time `json:"until,omitzero"`

	Index   int             `json:"index,omitempty"`
	Outcome *change.Outcome `json:"outcome,omitempty"`
	Undone  bool            `json:"undone,omitempty"`
}

// Progress is what a proposal's journal adds up to.
type Progress struct {
	State State
	// Reason says why it was denied or stopped.
	Reason string
	// Asked is whether it has waited for the user, and Approved whether they allowed it.
	Asked, Approved bool
	Undone          bool
	// Since is when it entered its state, and Touched when anything last happened.
	Since, Touched time.Time

	outcomes map[int]change.Outcome
	// started is false from the user's answer to the first write, which may be days apart.
	started bool
	until   time.Time
	// decisions holds the By of each decision that took effect.
	decisions map[string]bool
	// offset is how much of the journal has been read.
	offset int64
}

func (p *Progress) apply(e event) {
	if p.outcomes == nil {
		p.outcomes, p.decisions = map[int]change.Outcome{}, map[string]bool{}
	}
	p.passTime(e.At)
	if e.Outcome != nil {
		p.outcomes[e.Index] = *e.Outcome
		p.started = p.started || e.Outcome.Result == change.Unknown
		p.Touched = e.At
	}
	p.Undone = p.Undone || e.Undone
	if !p.mayEnter(e.To) {
		return
	}
	p.State, p.Since, p.Touched = e.To, e.At, e.At
	p.Reason, p.started = e.Reason, e.By == ""
	if !e.Until.IsZero() {
		p.until = e.Until
	}
	p.decisions[e.By] = true
	p.Asked = p.Asked || e.To == Waiting
	p.Approved = e.Approved || p.Approved && e.To != Waiting
	for _, index := range e.Skip {
		if !p.outcomes[index].WasSaved() {
			p.outcomes[index] = change.Outcome{Result: change.Denied}
		}
	}
}

func (p *Progress) mayEnter(next State) bool {
	switch p.State {
	case "":
		return next.IsOpen()
	case Waiting:
		return next == Running || next == Denied || next == Stopped
	case Running:
		return next == Waiting || next == Done || next == Stopped
	default:
		return false
	}
}

// passTime makes the changes of state that need nobody to be running.
func (p *Progress) passTime(now time.Time) {
	if p.State.IsOpen() && !p.until.IsZero() && now.After(p.until) {
		p.State, p.Since = Stopped, p.until
	}
	if p.State == Running && p.started && now.Sub(p.Touched) > longestInterruption {
		p.State, p.Since = Waiting, p.Touched.Add(longestInterruption)
		p.Asked, p.Approved = true, false
	}
	if p.State.IsOpen() && now.Sub(p.Touched) > Lifetime {
		p.State, p.Since = Expired, p.Touched.Add(Lifetime)
	}
}

// catchUp applies the lines that were added since the last time.
func (p *Progress) catchUp(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.NewSectionReader(file, p.offset, 1<<62))
	if err != nil {
		return err
	}
	// A last line without its end is still being written.
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	p.offset += int64(len(data))
	for line := range bytes.Lines(data) {
		var e event
		// A line that does not parse was cut off by a kill, before anything that rests on it was done.
		if len(line) > 1 && json.Unmarshal(line, &e) == nil {
			p.apply(e)
		}
	}
	p.passTime(time.Now())
	return nil
}

// appendEvents adds lines in one write. With durable, they are on the disk when it returns.
func appendEvents(path string, durable bool, events ...event) error {
	// The first line end closes any line that a killed process left open.
	lines := bytes.NewBufferString("\n")
	for _, e := range events {
		e.At = time.Now()
		if err := json.NewEncoder(lines).Encode(e); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes())
	if err == nil && durable {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}
