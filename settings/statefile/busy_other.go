//go:build !windows

package statefile

// isBusy is false, because only Windows refuses to replace or read a file that is open.
func isBusy(error) bool { return false }
