package harness

import (
	"strings"
	"testing"
)

// WantText fails the test unless text holds every part.
func WantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

// Want fails the test unless the process ended with this code and printed every part.
func (o Output) Want(t testing.TB, exitCode int, parts ...string) {
	t.Helper()
	if o.ExitCode != exitCode {
		t.Errorf("exit %d, want %d:\n%.3000s", o.ExitCode, exitCode, o.Text())
	}
	WantText(t, o.Text(), parts...)
}

// WantError fails the test unless the result is a tool error that holds every part.
func (r Result) WantError(t testing.TB, parts ...string) {
	t.Helper()
	if !r.IsError {
		t.Errorf("want a tool error, got:\n%.3000s", r.Text)
		return
	}
	WantText(t, r.Text, parts...)
}
