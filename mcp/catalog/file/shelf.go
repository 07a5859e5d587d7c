package file

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	maxKeptFiles = 8
	// keptFor spans the pauses of a conversation about a file.
	keptFor = 10 * time.Minute
)

// shelf keeps the files that were read lately, so that another part of one
// needs no second download or decoding. Their bytes are in spools, not in memory.
type shelf struct {
	mu sync.Mutex
	// files has the one that was used last at its end.
	files []*shelved
}

// shelved is a file's place on the shelf.
type shelved struct {
	keptFile
	key string
	// turn is held by the one call that uses the file, so parallel calls share one download.
	turn chan struct{}
	// borrowers counts the calls that hold or await the turn.
	borrowers int
	expiry    *time.Timer
}

// borrow returns the file with that key, which is empty if it is new. The caller must give it back.
func (s *shelf) borrow(ctx context.Context, key string) (*shelved, error) {
	file := s.reserve(key)
	select {
	case file.turn <- struct{}{}:
		return file, nil
	case <-ctx.Done():
		s.release(file)
		return nil, ctx.Err()
	}
}

func (s *shelf) giveBack(file *shelved) {
	<-file.turn
	s.release(file)
}

func (s *shelf) reserve(key string) *shelved {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := &shelved{key: key, turn: make(chan struct{}, 1)}
	if index := slices.IndexFunc(s.files, func(file *shelved) bool { return file.key == key }); index >= 0 {
		file = s.files[index]
		s.files = slices.Delete(s.files, index, index+1)
	}
	s.files = append(s.files, file)
	file.borrowers++
	return file
}

func (s *shelf) release(file *shelved) {
	s.mu.Lock()
	defer s.mu.Unlock()
	file.borrowers--
	if file.expiry != nil {
		file.expiry.Stop()
	}
	file.expiry = time.AfterFunc(keptFor, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.dropIfIdle(file)
	})
	for _, oldest := range slices.Clone(s.files[:max(len(s.files)-maxKeptFiles, 0)]) {
		s.dropIfIdle(oldest)
	}
}

func (s *shelf) dropIfIdle(file *shelved) {
	if file.borrowers == 0 {
		file.clear()
		s.files = slices.DeleteFunc(s.files, func(other *shelved) bool { return other == file })
	}
}
