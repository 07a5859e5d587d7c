//go:build !linux && !windows

package worker

import (
	"os"
	"syscall"
)

func executable() (string, error) { return os.Executable() }

// A group of its own keeps a terminal's Ctrl-C for the parent, which then ends the child.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
