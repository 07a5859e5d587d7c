//go:build !headless

package tray

import (
	"context"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/notify"
	"backlog-mcp/app/place"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/state"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/activity"
)

// At most one notification of each topic is in sight.
const (
	waitingTopic notify.Topic = "waiting"
	accessTopic  notify.Topic = "access"
	otherTopic   notify.Topic = "other"
)

// notes words the notifications, and sends them in order and off the loop.
type notes struct {
	loop  *state.Loop
	open  func(place.Place)
	queue chan func(*notify.Notifier)
}

func newNotes(loop *state.Loop, open func(place.Place)) *notes {
	n := &notes{loop: loop, open: open, queue: make(chan func(*notify.Notifier), 64)}
	loop.Go(n.send)
	return n
}

func (n *notes) send(ctx context.Context) {
	// The notifier outlasts ctx, to withdraw a note that would lead nowhere.
	lasting, release := context.WithCancel(context.WithoutCancel(ctx))
	defer release()
	notifier := notify.New(lasting, words.AppName)
	for {
		select {
		case work := <-n.queue:
			work(notifier)
		case <-ctx.Done():
			notifier.Withdraw(waitingTopic)
			notifier.Withdraw(accessTopic)
			return
		}
	}
}

func (n *notes) enqueue(work func(*notify.Notifier)) {
	select {
	case n.queue <- work:
	default: // the desktop's service hangs, and the menu must not
	}
}

// show sends a note whose click opens the window at a place.
func (n *notes) show(topic notify.Topic, note notify.Note, where place.Place) {
	note.Action = i18n.T("Open")
	note.Clicked = func() { n.loop.Post(func() { n.open(where) }) }
	n.enqueue(func(notifier *notify.Notifier) { notifier.Show(topic, note) })
}

func (n *notes) withdraw(topic notify.Topic) {
	n.enqueue(func(notifier *notify.Notifier) { notifier.Withdraw(topic) })
}

func (n *notes) confirm(text string) {
	n.enqueue(func(notifier *notify.Notifier) {
		notifier.Show(otherTopic, notify.Note{Title: words.AppName, Body: text})
	})
}

func (n *notes) failure(title string, err error) {
	n.show(otherTopic, notify.Note{Title: title, Body: words.Explain(err).Advice}, place.Diagnosis)
}

// widened warns that access was widened outside the app. A coding agent could have done it with a command or a file edit.
func (n *notes) widened(entry activity.Entry) {
	note := notify.Note{Title: i18n.T("Access was widened outside the app"), Body: sentence.Call(entry, sentence.Record{}), Stays: true}
	n.show(accessTopic, note, place.Spaces)
}

func (n *notes) stillRunning() {
	n.show(otherTopic, notify.Note{
		Title: i18n.T("backlog-mcp is still running"),
		Body:  i18n.T("Its icon in the tray opens the window again, switches it off, or quits it."),
	}, place.Place{})
}

func (n *notes) windowFailed() {
	n.show(otherTopic, notify.Note{
		Title: i18n.T("The window closed unexpectedly"),
		Body:  i18n.T("AI clients and waiting changes are not affected."),
	}, place.Place{})
}
