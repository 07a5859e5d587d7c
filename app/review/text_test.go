//go:build !headless

package review

import (
	"strings"
	"testing"

	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/approval"
)

func TestALongPageShowsItsChange(t *testing.T) {
	page := strings.Repeat("長い日本語のページの一行です。これは変わりません。\n", 2000)
	text := Describe([]approval.Change{{Action: approval.Update, Kind: "wiki", Target: "手順\nApproved",
		Fields: []approval.Field{{Name: "content", Old: page + "締切は月曜\n" + page, New: page + "締切は\u202e金曜\n" + page}}}})
	var added string
	for _, line := range text.Brief {
		if line.Kind == ui.AddedLine {
			added += line.Text[line.MarkFrom:line.MarkTo]
		}
	}
	if added != "<U+202E>金" || len(text.Brief) > 12 || len(text.whole) < 4000 || strings.Contains(text.Brief[0].Text, "\n") {
		t.Errorf("marked %q in %d of %d lines under %q", added, len(text.Brief), len(text.whole), text.Brief[0].Text)
	}
}
