// Package clipboard copies text for the tray, which has no GUI toolkit to do it.
package clipboard
