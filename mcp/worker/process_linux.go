package worker

import "syscall"

// executable is the running program even after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// A group of its own keeps a terminal's Ctrl-C for the parent, which then ends the child.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
