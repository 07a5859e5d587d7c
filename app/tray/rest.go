//go:build !headless

package tray

import (
	"runtime/debug"
	"time"
)

// restDelay is how long nothing must happen before the tray counts as being at rest.
const restDelay = 3 * time.Second

// newRestTimer returns a timer to reset at each piece of work. When it fires, the memory that
// the work took goes back to the system, which an idle Go program would put off for minutes.
func newRestTimer() *time.Timer {
	return time.AfterFunc(restDelay, func() {
		debug.FreeOSMemory()
		releaseProgramPages()
	})
}
