//go:build !headless

package window

import (
	"testing"

	"backlog-mcp/app/words"
	"backlog-mcp/mcp/result"
	"backlog-mcp/settings"
)

// propose makes a change that needs approval, and turns to the window that asks.
func (r *rig) propose(summary string) func() result.Result {
	r.t.Helper()
	result := r.call("zed", "update_issue", `{"issues":"APP-3","summary":"`+summary+`"}`)
	r.turnToDialog()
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
	r.surface = r.shell.Native.Canvas()
	r.see("Zed may change APP without asking until")
	r.press("Ask again from now")
	asked = r.propose("Third")
	r.state.Settings.Switch(false)
	if result := asked(); words.ReasonOf(result.Err) != "off" {
		t.Errorf("switching off gave: %s", result.Text)
	}
}

func TestDeletingIsNeverAllowedForAWhile(t *testing.T) {
	r := demoRig(t, settings.Write)
	asked := r.call("zed", "delete_issue", `{"issues":"APP-3"}`)
	r.turnToDialog()
	r.see("cannot be undone")
	r.seeNo("Allow for 15 minutes")
	r.press("Deny")
	if result := asked(); words.ReasonOf(result.Err) != "denied" {
		t.Errorf("got %s", result.Text)
	}
}

// turnToDialog waits for the approval dialog's window, and looks at it from then on.
func (r *rig) turnToDialog() {
	r.t.Helper()
	r.await("the question", func() bool { return r.holds > 0 })
	windows := r.shell.Toolkit.Driver().AllWindows()
	r.surface = windows[len(windows)-1].Canvas()
}
