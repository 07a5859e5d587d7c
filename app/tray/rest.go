//go:build !headless

package tray

import (
	"runtime/debug"
	"time"
)

const (
	// restDelay is how long nothing must happen before the tray counts as being at rest.
	restDelay = 3 * time.Second
	// restRepeat covers background work that the tray does not hear of, such as a look at the index.
	restRepeat = time.Minute
)

// rest gives the memory that work took back to the system, which an idle Go program would put off for minutes.
func rest() {
	debug.FreeOSMemory()
	releaseProgramPages()
}
