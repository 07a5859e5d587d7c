package activity

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"syscall"
	"time"
)

const (
	formatVersion = 1
	linePrefix    = `{"v":1,"id":"`

	// longestCall is well past any call's deadline. It settles a running line
	// whose process id has since been given to another program.
	longestCall = 5 * time.Minute
)

// line is an entry as it is stored.
type line struct {
	Version int `json:"v"`
	Entry
	PID int `json:"pid,omitempty"` // only while the call is running
}

func encodeLine(entry Entry) ([]byte, error) {
	if entry.Time.IsZero() {
		entry.Time = time.Now()
	}
	for _, field := range []*string{&entry.Client, &entry.Tool, &entry.Space, &entry.Target, &entry.Reason, &entry.Undoes, &entry.Page} {
		*field = clip(*field)
	}
	stored := line{Version: formatVersion, Entry: entry}
	if entry.Outcome == Running {
		stored.PID = os.Getpid()
	}
	data, err := json.Marshal(stored)
	return append(data, '\n'), err
}

// decodeLine reports false for a torn line and for one in another format.
func decodeLine(data []byte) (line, bool) {
	var stored line
	err := json.Unmarshal(data, &stored)
	return stored, err == nil && stored.Version == formatVersion && stored.ID != ""
}

// peekID returns the id of a line that this package wrote, without decoding it.
func peekID(data []byte) []byte {
	rest, ours := bytes.CutPrefix(data, []byte(linePrefix))
	if !ours {
		return nil
	}
	id, _, _ := bytes.Cut(rest, []byte(`"`))
	return id
}

// current returns the entry, as interrupted if nothing is left to finish it.
func (l line) current() Entry {
	if l.Outcome == Running && (time.Since(l.Time) > longestCall || !processAlive(l.PID)) {
		l.Outcome, l.Reason = Error, ReasonInterrupted
	}
	return l.Entry
}

func processAlive(pid int) bool {
	if pid <= 0 {
		return false
	}
	process, err := os.FindProcess(pid) // fails for an ended process on Windows only
	if err != nil {
		return errors.Is(err, os.ErrPermission)
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
