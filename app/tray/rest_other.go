//go:build !headless && !linux

package tray

// releaseProgramPages does nothing here: these systems do not charge a process for its program's pages.
func releaseProgramPages() {}
