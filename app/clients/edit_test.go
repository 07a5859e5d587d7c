//go:build unix

package clients

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode().Perm() != want {
		t.Errorf("%s has mode %o, want %o", path, info.Mode().Perm(), want)
	}
}

func TestPermissionsAndBackup(t *testing.T) {
	c := clientWith(t, "cursor", "{}\n")
	must(t, os.Chmod(c.Path(), 0o664))
	edit := applied(t)(c.PlanAdd(stdio))
	wantMode(t, edit.Path, 0o664)
	wantMode(t, edit.Backup, 0o600)
	wantFile(t, edit.Backup, "{}\n")

	applied(t)(c.PlanAdd(http))
	wantMode(t, edit.Path, 0o600)
	must(t, os.Chmod(edit.Path, 0o644))
	applied(t)(c.PlanAdd(http))
	wantMode(t, edit.Path, 0o600)
}

func TestPlanningWritesNothing(t *testing.T) {
	home := t.TempDir()
	for _, c := range allOn(fakeSystem("linux", home, nil)) {
		_, err := c.PlanAdd(stdio)
		must(t, err)
		applied(t)(c.PlanRemove())
	}
	if entries, _ := os.ReadDir(home); len(entries) > 0 {
		t.Errorf("made %v", entries)
	}
}

func TestLinksStayLinks(t *testing.T) {
	for _, dangling := range []bool{false, true} {
		c := clientWith(t, "cursor", "{}")
		link := c.Path()
		target := filepath.Join(c.system.home, "dotfiles", "mcp.json")
		must(t, os.Remove(link))
		must(t, os.Symlink("../dotfiles/mcp.json", link))
		if !dangling {
			write(t, target, "{}")
		}
		applied(t)(c.PlanAdd(stdio))
		_, err := os.Readlink(link)
		must(t, err)
		wantParts(t, read(t, target), true, stdio.Command)
		if entries, _ := os.ReadDir(filepath.Dir(target)); len(entries) != 1 {
			t.Errorf("left %v among the dotfiles", entries)
		}
	}
}

func TestAChangeAfterThePreviewIsKept(t *testing.T) {
	c := clientWith(t, "claude-code", "{}")
	edit, err := c.PlanAdd(stdio)
	must(t, err)
	write(t, c.Path(), `{"new": 1}`)
	if err := edit.Apply(); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v", err)
	}
	wantFile(t, c.Path(), `{"new": 1}`)
}

func TestAReadOnlyFileIsLeftAlone(t *testing.T) {
	c := clientWith(t, "zed", "{}")
	must(t, os.Chmod(c.Path(), 0o444))
	edit, err := c.PlanAdd(stdio)
	must(t, err)
	if err := edit.Apply(); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("got %v", err)
	}
	wantFile(t, c.Path(), "{}")
}
