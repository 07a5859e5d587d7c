// Package statefile reads, replaces, locks and watches the files that several processes share.
package statefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	ownerOnlyFile   = 0o600
	ownerOnlyFolder = 0o700
	tempSuffix      = ".backlog-mcp-tmp"
	// leftoverAge is when a temporary file can no longer be in use.
	leftoverAge = time.Minute
)

// Read returns a file's content, also while another process is replacing it.
func Read(path string) (data []byte, err error) {
	err = retryWhileBusy(func() error {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// Replace gives path new content that only its owner can read, and creates its folder if need be.
// A crash leaves the old content or the new, never a mix.
func Replace(path string, data []byte) error { return replace(path, data, ownerOnlyFile, true) }

// ReplaceUnsynced is Replace without the wait for the disk, for content that a power cut may lose.
func ReplaceUnsynced(path string, data []byte) error {
	return replace(path, data, ownerOnlyFile, false)
}

// ReplaceWithMode is Replace for a file that needs other permissions.
func ReplaceWithMode(path string, data []byte, mode fs.FileMode) error {
	return replace(path, data, mode, true)
}

func replace(path string, data []byte, mode fs.FileMode, sync bool) error {
	// A symbolic link stays, and its target is replaced.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, ownerOnlyFolder); err != nil {
		return err
	}
	removeLeftovers(folder)
	temp, err := os.CreateTemp(folder, "."+filepath.Base(path)+".*"+tempSuffix)
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err == nil && sync {
		err = temp.Sync()
	}
	err = errors.Join(err, temp.Chmod(mode), temp.Close())
	if err == nil {
		err = Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// sweptAt holds when each folder was last listed, so that many writes to a large folder stay cheap.
var sweptAt sync.Map

// removeLeftovers deletes the temporary files of killed processes, which may hold someone's secrets.
func removeLeftovers(folder string) {
	if last, swept := sweptAt.Load(folder); swept && time.Since(last.(time.Time)) < leftoverAge {
		return
	}
	sweptAt.Store(folder, time.Now())
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), tempSuffix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > leftoverAge {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// Rename moves a file or folder. On Windows it waits for another process that is reading it.
func Rename(from, to string) error {
	return retryWhileBusy(func() error { return os.Rename(from, to) })
}

// retryWhileBusy repeats an operation for up to two seconds, as the go command does,
// while Windows refuses it because another process or a virus scanner has the file open.
func retryWhileBusy(operation func() error) error {
	deadline := time.Now().Add(2 * time.Second)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := operation()
		if !isBusy(err) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}
