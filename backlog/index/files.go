package index

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"backlog-mcp/backlog/index/internal/sqlite"
	"backlog-mcp/settings/statefile"
)

const (
	// unusedLifetime is how long an index that nothing opens stays on disk.
	unusedLifetime = 30 * 24 * time.Hour
	// releaseTime is how long deleting waits for other processes to let go.
	releaseTime = 5 * time.Second
	// fillLockSuffix ends the name of the lock that the filling process holds.
	fillLockSuffix = ".lock"
)

func folder(home string) string { return filepath.Join(home, "index") }

// spacePrefix starts the path of every file of a space, whatever the key and the format.
func spacePrefix(home, spaceURL string) string {
	sum := sha256.Sum256([]byte(spaceURL))
	return filepath.Join(folder(home), fmt.Sprintf("%x-", sum[:6]))
}

// start makes the file if there is none, and marks it as used.
func (x *Index) start(ctx context.Context, source Source) error {
	if x.inMemory() {
		return x.makeInMemory()
	}
	if x.exists() {
		return os.Chtimes(x.path, time.Time{}, time.Now())
	}
	if err := os.MkdirAll(filepath.Dir(x.path), 0o700); err != nil {
		return err
	}
	return changeFiles(filepath.Dir(x.path), func() error {
		// The user may have turned the index off since this work began.
		if err := source.Allowed(); err != nil || x.exists() {
			return err
		}
		return x.create(ctx)
	})
}

// create builds the file under another name, so that no process ever opens half of one.
func (x *Index) create(ctx context.Context) error {
	draft := x.path + "-new"
	if err := errors.Join(removeDatabase(x.path), removeDatabase(draft), os.WriteFile(draft, nil, 0o600)); err != nil {
		return err
	}
	err := sqlite.Use(ctx, strings.Replace(x.uri, ".db?", ".db-new?", 1), func(db *sqlite.DB) error {
		db.Script("PRAGMA auto_vacuum = full; BEGIN;" + schema + "COMMIT")
		// Encryption turns a damaged page into noise, which only a checksum notices.
		db.Fail(db.Conn.EnableChecksums("main"))
		db.Script("PRAGMA journal_mode = wal")
		return nil
	})
	if err != nil {
		return fmt.Errorf("the local index could not be created: %w", err)
	}
	return os.Rename(draft, x.path)
}

func (x *Index) discard() error {
	if x.inMemory() {
		return errors.New("it is in memory; restart backlog-mcp")
	}
	return changeFiles(filepath.Dir(x.path), func() error { return removeDatabase(x.path) })
}

// keepPrivate gives the files that SQLite adds the same mode as all of ours. The folder is owner-only anyway.
func (x *Index) keepPrivate() {
	if !x.inMemory() {
		_ = os.Chmod(x.path+"-wal", 0o600)
		_ = os.Chmod(x.path+"-shm", 0o600)
	}
}

// size returns the bytes that the index takes on disk.
func (x *Index) size() (bytes int64) {
	for _, path := range []string{x.path, x.path + "-wal"} {
		if info, err := os.Stat(path); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// Delete removes every index of a space, whatever its key. Turn the index off first, which stops its filling.
func Delete(home, spaceURL string) error {
	prefix := spacePrefix(home, spaceURL)
	return deleteWhere(home, func(database string) bool { return strings.HasPrefix(database, prefix) })
}

// DeleteUnused removes the indexes that nothing has opened for 30 days, as after a change of key.
func DeleteUnused(home string) error {
	return deleteWhere(home, func(database string) bool {
		info, err := os.Stat(database)
		return err == nil && time.Since(info.ModTime()) > unusedLifetime
	})
}

func deleteWhere(home string, unwanted func(database string) bool) error {
	entries, err := os.ReadDir(folder(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		stem, _, isOurs := strings.Cut(entry.Name(), ".db")
		if database := filepath.Join(folder(home), stem+".db"); isOurs && unwanted(database) {
			err = errors.Join(err, deleteIndex(database))
		}
	}
	return err
}

func deleteIndex(database string) error {
	// The filling process gets a moment to notice that it must stop. The file goes either way.
	ctx, cancel := context.WithTimeout(context.Background(), releaseTime)
	defer cancel()
	unlock, lockErr := statefile.Lock(ctx, database+fillLockSuffix)
	err := changeFiles(filepath.Dir(database), func() error {
		return errors.Join(removeDatabase(database), removeDatabase(database+"-new"))
	})
	if lockErr == nil {
		unlock()
	}
	// On Windows this fails while another process waits for the lock. The file is empty.
	_ = os.Remove(database + fillLockSuffix)
	return err
}

// changeFiles runs work while no other process creates or deletes an index.
func changeFiles(folder string, work func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 3*releaseTime)
	defer cancel()
	unlock, err := statefile.Lock(ctx, folder+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	return work()
}

// removeDatabase waits a little for Windows, which refuses while a call in another process has the file open.
func removeDatabase(path string) error {
	deadline := time.Now().Add(releaseTime)
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		for {
			err := os.Remove(path + suffix)
			if err == nil || errors.Is(err, fs.ErrNotExist) {
				break
			}
			if time.Now().After(deadline) {
				return err
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
	return nil
}
