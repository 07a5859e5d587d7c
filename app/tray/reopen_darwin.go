//go:build !headless

package tray

/*
#cgo LDFLAGS: -framework Cocoa
void watchReopen(void);
*/
import "C"

var reopened func()

// onReopen calls open when the user starts the app again. macOS starts no second process for that, but sends an event.
// It also takes this process out of the Dock, where the window has an icon of its own.
func onReopen(open func()) {
	reopened = open
	C.watchReopen()
}

//export appReopened
func appReopened() { go reopened() }
