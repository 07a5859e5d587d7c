package history

import (
	"slices"
	"testing"

	"backlog-mcp/backlog"
)

func TestMentioned(t *testing.T) {
	people := []backlog.Item{{ID: 1, Name: "Ken"}, {ID: 2, Name: "Ken Sato"}, {ID: 3, Name: "山田 花子"}}
	for text, want := range map[string][]string{
		"@Ken Sato, please": {"Ken Sato"},
		"@Ken and @Ken":     {"Ken"},
		"@Kenji, Ken, @":    {},
		"@山田 花子さん、@Kenさん お願い": {"山田 花子", "Ken"},
	} {
		if got := backlog.Names(mentioned(text, people)); !slices.Equal(got, want) {
			t.Errorf("%q mentions %q, want %q", text, got, want)
		}
	}
}
