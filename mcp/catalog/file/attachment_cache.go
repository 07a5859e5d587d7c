package file

import (
	"sync"
	"time"
)

// beingRead holds the last file for a moment, so that its next part needs no
// second download. Access is still checked each time, by finding the file.
var beingRead lastFile

const lastFileLifetime = 2 * time.Minute

type lastFile struct {
	mu     sync.Mutex
	file   *openedFile
	expiry *time.Timer
}

func (l *lastFile) get(key string) *openedFile {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.file == nil || l.file.key != key {
		return nil
	}
	return l.file
}

func (l *lastFile) keep(file *openedFile) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.expiry != nil {
		l.expiry.Stop()
	}
	if l.file = file; file != nil {
		l.expiry = time.AfterFunc(lastFileLifetime, func() { l.keep(nil) })
	}
}
