// Package clipboard copies text for the tray, which runs no toolkit that could.
package clipboard
