// Package worker runs work that cannot be trusted to end, or to stay small, in a
// child process with limits of time and memory. The child is this program again,
// with an empty environment. It knows only what its parent sends it.
package worker

import (
	"errors"
	"os"
	"time"
)

// Limits are what one child may use.
type Limits struct {
	// Time counts only while the parent waits for the child.
	Time time.Duration
	// Memory is in bytes, of Go's heap and stacks. It includes what the parent sent.
	Memory int64
}

// The ways in which a child is stopped. Callers put them into their own words.
var (
	ErrTimeLimit     = errors.New("the work was stopped at its time limit")
	ErrMemoryLimit   = errors.New("the work was stopped at its memory limit")
	ErrStackOverflow = errors.New("the work was stopped by a stack overflow")
	ErrUpgraded      = errors.New("backlog-mcp was upgraded while it ran. Restart the AI client")
)

const (
	// childFlag is a flag so that a binary that does not know it stops at once.
	childFlag = "--worker"

	exitParentGone  = 1
	exitOutOfMemory = 3
	exitUpgraded    = 4
)

// programs holds what a child can be started for, by name. It is filled while packages load.
var programs = map[string]func(*Parent){}

// ServeIfChild does a parent's work and exits, if this process was started for that.
// main calls it first, and so does the TestMain of any test that starts a child.
func ServeIfChild() {
	if len(os.Args) != 3 || os.Args[1] != childFlag {
		return
	}
	main, known := programs[os.Args[2]]
	if !known {
		os.Exit(exitUpgraded)
	}
	main(connectToParent())
	os.Exit(0)
}
