package activity

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"slices"
)

// ErrNoEntry means that the log holds no call with that id.
var ErrNoEntry = errors.New("the activity log has no call with that id")

// readBlock is how much of a file is read at a time, so that a short tail costs one small read.
const readBlock = 64 << 10

// longestLine is far more than any line of ours.
const longestLine = 512 << 10

// Entries returns the last limit calls, or all of them if limit is 0, oldest
// first and each in its latest state.
func (l *Log) Entries(limit int) ([]Entry, error) {
	segments, err := l.segments()
	if err != nil {
		return nil, l.readError(err)
	}
	entries, _, err := lastCalls(segments, limit)
	return entries, l.readError(err)
}

// Find returns the call with that id, or ErrNoEntry.
func (l *Log) Find(id string) (Entry, error) {
	segments, err := l.segments()
	if err != nil {
		return Entry{}, l.readError(err)
	}
	id = NormalizeID(id)
	for data, err := range linesBackward(segments) {
		if err != nil {
			return Entry{}, l.readError(err)
		}
		if string(peekID(data)) != id {
			continue
		}
		if stored, ok := decodeLine(data); ok {
			return stored.current(), nil
		}
	}
	return Entry{}, ErrNoEntry
}

func (l *Log) readError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read the activity log in %s: %w", l.dir, err)
}

// Backward yields every call in its latest state, from the end of the log. It holds only their ids meanwhile.
func (l *Log) Backward() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		segments, err := l.segments()
		if err != nil {
			yield(Entry{}, l.readError(err))
			return
		}
		for stored, err := range latestLines(segments) {
			if !yield(stored.current(), l.readError(err)) {
				return
			}
		}
	}
}

// lastCalls also returns the lines of those calls that are still running, by id.
func lastCalls(segments []segment, limit int) ([]Entry, map[string]line, error) {
	var entries []Entry
	running := map[string]line{}
	for stored, err := range latestLines(segments) {
		if err != nil {
			return nil, nil, err
		}
		entry := stored.current()
		if entry.Outcome == Running {
			running[entry.ID] = stored
		}
		entries = append(entries, entry)
		if len(entries) == limit {
			break
		}
	}
	slices.Reverse(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int { return a.Time.Compare(b.Time) })
	return entries, running, nil
}

// latestLines yields the last line of each call, newest first.
func latestLines(segments []segment) iter.Seq2[line, error] {
	return func(yield func(line, error) bool) {
		seen := map[string]bool{}
		for data, err := range linesBackward(segments) {
			if err != nil {
				yield(line{}, err)
				return
			}
			if seen[string(peekID(data))] { // half of all lines, so not worth decoding
				continue
			}
			stored, ok := decodeLine(data)
			if !ok || seen[stored.ID] {
				continue
			}
			seen[stored.ID] = true
			if !yield(stored, nil) {
				return
			}
		}
	}
}

// linesBackward yields the lines that the segments held when they were listed, newest first.
func linesBackward(segments []segment) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, segment := range slices.Backward(segments) {
			if !segment.expired() && !segment.yieldBackward(yield) {
				return
			}
		}
	}
}

func (s segment) yieldBackward(yield func([]byte, error) bool) (more bool) {
	var rest []byte // the end of a line that starts in an earlier block
	for end := s.Size(); end > 0; end -= readBlock {
		block, err := s.read(max(0, end-readBlock), end)
		if err != nil {
			yield(nil, err)
			return false
		}
		if len(rest) > longestLine {
			rest = nil
		}
		rest = slices.Concat(block, rest)
		for cut := bytes.LastIndexByte(rest, '\n'); cut >= 0; cut = bytes.LastIndexByte(rest, '\n') {
			if !yield(rest[cut+1:], nil) {
				return false
			}
			rest = rest[:cut]
		}
	}
	return yield(rest, nil)
}

// read returns the bytes from start to end, or fewer if the file has shrunk or gone.
func (s segment) read(start, end int64) ([]byte, error) {
	file, err := os.Open(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, end-start)
	count, err := file.ReadAt(data, start)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:count], err
}
