package activity

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The log is a row of numbered files. None is ever renamed or rewritten, so
// readers need no lock, and the caps are kept by deleting whole files.
const (
	segmentSize   = 4 << 20
	maxTotalSize  = 256 << 20
	maxAge        = 30 * day
	segmentSuffix = ".jsonl"
	day           = 24 * time.Hour
)

type limits struct{ segmentSize, totalSize int64 }

type segment struct {
	path   string
	number int
	fs.FileInfo
}

func (s segment) expired() bool { return time.Since(s.ModTime()) > maxAge }

// segments lists the log's files, oldest first.
func (l *Log) segments() ([]segment, error) {
	files, err := os.ReadDir(l.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var segments []segment
	for _, file := range files {
		digits, isLog := strings.CutSuffix(file.Name(), segmentSuffix)
		number, err := strconv.Atoi(digits)
		if !isLog || err != nil {
			continue
		}
		path := filepath.Join(l.dir, file.Name())
		// Windows lists a stale size for a file that is open, so ask the file itself.
		if info, err := os.Stat(path); err == nil {
			segments = append(segments, segment{path, number, info})
		}
	}
	slices.SortFunc(segments, func(a, b segment) int { return a.number - b.number })
	return segments, nil
}

// hasRoom reports whether a file takes more lines. Each day starts a new one, so that old days can go.
func (l *Log) hasRoom(info fs.FileInfo) bool {
	return info.Size() < l.limits.segmentSize && !info.ModTime().Before(time.Now().Truncate(day))
}

// openSegment opens the file to append to and returns its size. The caller holds the lock.
func (l *Log) openSegment() (*os.File, int64, error) {
	info, err := os.Stat(l.segment)
	if err != nil || !l.hasRoom(info) {
		if err := l.advance(); err != nil {
			return nil, 0, err
		}
	}
	file, err := os.OpenFile(l.segment, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, 0, err
	}
	if info, err = file.Stat(); err != nil {
		return nil, 0, errors.Join(err, file.Close())
	}
	return file, info.Size(), nil
}

// advance moves on to the newest file, or to a new one if that has no room.
func (l *Log) advance() error {
	segments, err := l.segments()
	if err != nil {
		return err
	}
	next := 1
	if len(segments) > 0 {
		newest := segments[len(segments)-1]
		if l.hasRoom(newest) {
			l.segment = newest.path
			return nil
		}
		next = newest.number + 1
	}
	l.segment = filepath.Join(l.dir, fmt.Sprintf("%06d%s", next, segmentSuffix))
	l.prune(segments)
	return nil
}

// prune deletes what is past the caps. A file that cannot go now goes the next time.
func (l *Log) prune(segments []segment) {
	total := l.limits.segmentSize // room for the file being started
	for _, segment := range slices.Backward(segments) {
		total += segment.Size()
		if total > l.limits.totalSize || segment.expired() {
			_ = os.Remove(segment.path)
		}
	}
}
