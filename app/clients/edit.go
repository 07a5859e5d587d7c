package clients

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings/statefile"
)

const (
	backupSuffix = ".backlog-mcp.bak"
	ownerOnly    = fs.FileMode(0o600)
)

// ErrChanged is the error for a file that changed between the plan and Apply.
var ErrChanged = errors.New("it changed after the preview was made; try again")

// Edit is a planned change to one file. Nothing is written until Apply.
type Edit struct {
	Path      string
	Diff      string // unified, of the changed entries alone, with secrets masked
	Unchanged bool
	Backup    string // where Apply keeps the present file; "" if there is none to keep
	Warning   error  // as Status.Warning

	before, after, backup []byte
	holdsToken            bool
}

func (c Client) newEdit(f file, text []byte, holdsToken bool, touched []string) (Edit, error) {
	edit := Edit{Path: f.path, Unchanged: bytes.Equal(f.text, text), Warning: c.warning(f), before: f.raw, holdsToken: holdsToken}
	if edit.Unchanged {
		return edit, nil
	}
	if err := edit.fill(c.dialect, f, text, touched); err != nil {
		return Edit{}, &FileError{f.path, err}
	}
	if f.raw != nil {
		edit.Backup = f.path + backupSuffix
	}
	return edit, nil
}

// fill verifies the new text, then sets the new contents, the backup and the diff.
func (e *Edit) fill(d dialect, f file, text []byte, touched []string) (err error) {
	if err := d.verify(f.text, text, touched...); err != nil {
		return err
	}
	if e.after, err = f.encode(text); err != nil {
		return err
	}
	if e.backup, err = f.encode([]byte(f.withoutKeys(string(f.text), removedKey))); err != nil {
		return err
	}
	e.Diff, err = d.preview(f, text, touched)
	return err
}

// Apply keeps a backup and replaces the file atomically, through any links. It gives a *FileError,
// which is ErrChanged if the file is no longer what the plan saw.
func (e Edit) Apply() error {
	if err := e.apply(); err != nil {
		return &FileError{e.Path, err}
	}
	return nil
}

// Apply makes an edit, and forgets the client's earlier connections, which prove nothing about the new entry.
func (c Client) Apply(edit Edit, log *activity.Log) error {
	start := time.Now()
	err := edit.Apply()
	if err == nil && !edit.Unchanged {
		_ = log.ForgetClients(start, c.GoesBy) // the edit stands without it
	}
	return err
}

func (e Edit) apply() error {
	if e.Unchanged && !e.holdsToken {
		return nil
	}
	target, err := linkTarget(e.Path)
	if err != nil {
		return err
	}
	mode := ownerOnly
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	if e.holdsToken {
		mode &= ownerOnly
	}
	if e.Unchanged {
		return os.Chmod(target, mode)
	}
	if mode&0o200 == 0 {
		return errors.New("it is read-only")
	}
	if err := e.checkUnchanged(); err != nil {
		return err
	}
	if e.Backup != "" {
		if err := statefile.ReplaceWithMode(e.Backup, e.backup, ownerOnly); err != nil {
			return fmt.Errorf("no backup could be made: %w", err)
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	if err := e.checkUnchanged(); err != nil { // again, since syncing the backup takes a while
		return err
	}
	return statefile.ReplaceWithMode(target, e.after, mode)
}

func (e Edit) checkUnchanged() error {
	now, err := readBytes(e.Path)
	if err == nil && !bytes.Equal(now, e.before) {
		return ErrChanged
	}
	return err
}

// linkTarget follows links even where the last one points to a file that is yet to be made.
func linkTarget(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return resolved, err
	}
	next, err := os.Readlink(path)
	if err != nil {
		return path, nil //nolint:nilerr // no link, just a new file
	}
	if !filepath.IsAbs(next) {
		folder, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		next = filepath.Join(folder, next)
	}
	return linkTarget(next)
}
