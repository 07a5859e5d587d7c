// Package boot puts the first garbage collection off until start-up is over.
// Libraries allocate just enough as they load to set one off, which delays the
// tool list by several milliseconds. Go loads this package before them, going by its path.
package boot

import (
	"runtime"
	"runtime/debug"
)

// firstCycle moves the first collection from 4 MB of heap to 8 MB, which any call reaches anyway.
const firstCycle = 200

func init() { //nolint:gochecknoinits // main would be too late
	usual := debug.SetGCPercent(firstCycle)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
