package harness

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
)

// Disk is a small file system at a user's BACKLOG_MCP_HOME. It is mounted in a
// private namespace, so it needs no privilege and ends with the test.
type Disk struct {
	// Dir is where the test itself sees the disk's content.
	Dir string

	t          testing.TB
	mountPoint string
	enter      []string
}

// OnSmallDisk returns the same user with BACKLOG_MCP_HOME on an empty disk of 1 MB.
func (h *Home) OnSmallDisk() (*Home, *Disk) {
	h.t.Helper()
	must(h.t, os.MkdirAll(h.Dir, 0o700))
	holder := Start(h.t, exec.Command(Need(h.t, "unshare", "util-linux"), "--user", "--map-root-user", "--mount",
		"sh", "-c", `mount -t tmpfs -o size=1m,mode=700 tmpfs "$0" && echo mounted && exec sleep infinity`, h.Dir))
	Eventually(h.t, "the disk", func() bool { return holder.Stdout() != "" || !holder.Running() })
	if !holder.Running() {
		Missing(h.t, "a private mount namespace", holder.Stderr())
	}
	disk := &Disk{
		Dir: fmt.Sprintf("/proc/%d/root%s", holder.PID(), h.Dir), t: h.t, mountPoint: h.Dir,
		enter: []string{"nsenter", "--target", strconv.Itoa(holder.PID()), "--user", "--mount", "--preserve-credentials"},
	}
	moved := h.Using(append(slices.Clone(disk.enter), HeadlessBinary(h.t))...)
	moved.Dir = disk.Dir
	return moved, disk
}

// Fill takes all the free space, and returns the function that gives it back.
func (d *Disk) Fill() (free func()) {
	d.t.Helper()
	filler := filepath.Join(d.Dir, "filler")
	if err := os.WriteFile(filler, make([]byte, 2<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatalf("the disk did not fill: %v", err)
	}
	return func() { must(d.t, os.Remove(filler)) }
}

// MakeReadOnly stops all writing, by root too, and returns the function that allows it again.
func (d *Disk) MakeReadOnly() (restore func()) {
	d.t.Helper()
	d.remount("ro")
	return func() { d.remount("rw") }
}

func (d *Disk) remount(mode string) {
	d.t.Helper()
	args := slices.Concat(d.enter[1:], []string{"mount", "-o", "remount,bind," + mode, d.mountPoint})
	Start(d.t, exec.Command(d.enter[0], args...)).Wait().Want(d.t, 0)
}
