//go:build !headless

package app

import (
	"strings"
	"testing"

	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/result"
	"backlog-mcp/settings"
)

// propose makes a change that needs approval, and turns to the window that asks.
func (r *rig) propose(summary string) func() result.Result {
	r.t.Helper()
	result := r.call("zed", "update_issue", `{"issues":"APP-3","summary":"`+summary+`"}`)
	r.await("the question", func() bool { return r.approvals.shown != nil })
	r.surface = r.approvals.native.Canvas()
	r.see(summary)
	return result
}

func TestAllowForAWhileUntilRevoked(t *testing.T) {
	r := demoRig(t, settings.Ask)
	asked := r.propose("First")
	r.see("Zed wants to change Backlog")
	r.press("Allow for 15 minutes")
	for _, result := range []result.Result{asked(), r.call("zed", "update_issue", `{"issues":"APP-3","summary":"Second"}`)()} {
		if result.IsError {
			t.Fatal(result.Text)
		}
	}
	r.surface = r.window.native.Canvas()
	r.see("Zed may change APP without asking until")
	r.press("Ask again from now")
	asked = r.propose("Third")
	r.switchTo(false)
	if result := asked(); reasonOf(result.Err) != "off" {
		t.Errorf("switching off gave: %s", result.Text)
	}
}

func TestDeletingIsNeverAllowedForAWhile(t *testing.T) {
	r := demoRig(t, settings.Write)
	asked := r.call("zed", "delete_issue", `{"issues":"APP-3"}`)
	r.await("the question", func() bool { return r.approvals.shown != nil })
	r.surface = r.approvals.native.Canvas()
	r.see("cannot be undone")
	r.seeNo("Allow for 15 minutes")
	r.press("Deny")
	if result := asked(); reasonOf(result.Err) != "denied" {
		t.Errorf("got %s", result.Text)
	}
}

func TestALongPageShowsItsChange(t *testing.T) {
	page := strings.Repeat("長い日本語のページの一行です。これは変わりません。\n", 2000)
	text := describeChanges([]approval.Change{{Action: approval.Update, Kind: "wiki", Target: "手順\nApproved",
		Fields: []approval.Field{{Name: "content", Old: page + "締切は月曜\n" + page, New: page + "締切は\u202e金曜\n" + page}}}})
	var added string
	for _, line := range text.brief {
		if line.Kind == ui.AddedLine {
			added += line.Text[line.MarkFrom:line.MarkTo]
		}
	}
	if added != "<U+202E>金" || len(text.brief) > 12 || len(text.whole) < 4000 || strings.Contains(text.brief[0].Text, "\n") {
		t.Errorf("marked %q in %d of %d lines under %q", added, len(text.brief), len(text.whole), text.brief[0].Text)
	}
}
