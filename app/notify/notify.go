// Package notify shows the desktop's notifications. Their text is always plain text.
package notify

// Note is one notification.
type Note struct {
	Title, Body string
	// Stays keeps it in sight until it is withdrawn, where the system allows.
	Stays bool
	// Action labels what a click does. Clicked is called on a goroutine of its own.
	Action  string
	Clicked func()
}

// Topic is what a note is about. A note replaces the last one of its topic, so that they never pile up.
type Topic string
