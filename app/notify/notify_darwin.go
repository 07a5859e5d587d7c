package notify

import (
	"context"
	"os/exec"
)

// Notifier shows notes through AppleScript, which needs no signed bundle. They go by themselves, and take no click.
type Notifier struct{ ctx context.Context }

// New returns a notifier that works until ctx ends.
func New(ctx context.Context, _ string) *Notifier { return &Notifier{ctx} }

// Show shows a note. Its texts are arguments, so they are never read as script.
func (n *Notifier) Show(_ Topic, note Note) {
	const script = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
	_ = exec.CommandContext(n.ctx, "/usr/bin/osascript", "-e", script, "--", note.Title, note.Body).Run()
}

// Withdraw does nothing.
func (*Notifier) Withdraw(Topic) {}
