// Package hush keeps Fyne quiet while the program starts. Fyne's init complains on
// stderr about a missing locale, which AI clients strip, whatever the command is.
// Go initialises packages in the order of their paths, so this one comes first
// as long as it imports nothing that Fyne does not.
package hush

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) } //nolint:gochecknoinits // it has to precede Fyne's init

// End lets the log reach stderr again.
func End() { log.SetOutput(os.Stderr) }
