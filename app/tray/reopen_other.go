//go:build !headless && !darwin

package tray

// onReopen does nothing here: a second start is a second process, which reaches this one over the socket.
func onReopen(func()) {}
