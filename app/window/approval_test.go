//go:build !headless

package window

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/place"
	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/result"
	"backlog-mcp/settings"
)

// runningRig holds the app's lock, as the tray does, so that calls wait for their answers.
func runningRig(t *testing.T, level settings.Level) *rig {
	t.Helper()
	r := demoRig(t, level)
	unlock, err := approval.Lock(r.host.Store.Home())
	r.must(err)
	t.Cleanup(unlock)
	return r
}

// propose makes a call that needs approval, and returns its proposal's id and the way to its result.
func (r *rig) propose(name, arguments string) (id string, answer func() result.Result) {
	r.t.Helper()
	before := len(r.state.Proposals.Waiting)
	answer = r.call("zed", name, arguments)
	r.await("the proposal", func() bool { return len(r.state.Proposals.Waiting) > before })
	return r.state.Proposals.Waiting[before].ID, answer
}

// turnToDialog opens the approval dialog as the tray does, and looks at it from then on.
func (r *rig) turnToDialog(id string) {
	r.t.Helper()
	r.Open(place.Approval.At(id))
	r.await("the question", r.approvals.Raise)
	windows := r.shell.Toolkit.Driver().AllWindows()
	r.surface = windows[len(windows)-1].Canvas()
}

func (r *rig) turnToMainWindow() { r.surface = r.shell.Native.Canvas() }

func (r *rig) proposal(id string) *proposal.Proposal {
	r.t.Helper()
	p, err := r.host.Proposals.Get(id)
	r.must(err)
	return p
}

func TestAllowForAWhileUntilRevoked(t *testing.T) {
	r := runningRig(t, settings.Ask)
	id, asked := r.propose("update_issue", `{"issues":"APP-3","summary":"First"}`)
	r.turnToDialog(id)
	r.see("Zed wants to change APP-3")
	r.press("Allow for 15 minutes")
	for _, answer := range []result.Result{asked(), r.call("zed", "update_issue", `{"issues":"APP-3","summary":"Second"}`)()} {
		if answer.IsError {
			t.Fatal(answer.Text)
		}
	}
	r.await("the dialog to close", func() bool { return r.holds == 0 })
	r.turnToMainWindow()
	r.press("Activity")
	r.see("You let Zed change APP without asking for 15 minutes")
	r.see("Zed may change APP without asking until")
	r.press("Ask again from now")
	r.seeNo("Zed may change APP")

	id, asked = r.propose("update_issue", `{"issues":"APP-3","summary":"Third"}`)
	r.state.Settings.Switch(false)
	if answer := asked(); !answer.IsError {
		t.Errorf("switching off gave: %s", answer.Text)
	}
	r.turnToDialog(id)
	r.see("The switch is off")
}

func TestADeletionIsNamedAndDeniedWithAReason(t *testing.T) {
	r := runningRig(t, settings.Write)
	id, asked := r.propose("delete_issue", `{"issues":"APP-3"}`)
	r.turnToDialog(id)
	r.see("cannot be undone")
	r.see("Delete APP-3")
	r.seeNo("Allow for 15 minutes")

	find(r, "", func(button *ui.Button) bool { return button.String() == "Deny" && !button.Disabled() })
	reason := find(r, "", func(*ui.Input) bool { return true })
	r.surface.Focus(reason)
	reason.SetText("まだ使う")
	reason.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
	reason.TypedKey(&fyne.KeyEvent{Name: fyne.KeyEscape})
	r.await("any answer to be saved", r.shell.Idle)
	if state := r.proposal(id).State; state != proposal.Waiting {
		t.Fatalf("keys in the reason left it %s", state)
	}
	r.press("Deny")
	if answer := asked(); !strings.Contains(answer.Text, "まだ使う") {
		t.Errorf("got %s", answer.Text)
	}
}

func TestTheDialogKeepsItsQuestionWhileOthersArrive(t *testing.T) {
	r := demoRig(t, settings.Ask)
	first, _ := r.propose("update_issue", `{"issues":"APP-3","due_date":"+3d"}`)
	r.turnToDialog(first)
	second, _ := r.propose("add_issue_comment", `{"issue":"APP-7","content":"Later"}`)
	r.turnToDialog(second)
	r.see("1 more waiting")
	r.see("+3 days from the value that it has by then")
	r.press("Change APP-3")
	r.see("Zed wants to comment on APP-7")
	if next := find(r, "", func(button *ui.Button) bool { return button.String() == "Comment on APP-7" }); !next.Disabled() {
		t.Error("a double click would answer the next question too")
	}

	r.turnToMainWindow()
	r.see("Review (1)")
	r.see("Zed wants to comment on APP-7")
}

func TestTheDialogAsksAboutEachOfSeveralParallelCalls(t *testing.T) {
	r := demoRig(t, settings.Ask)
	r.propose("add_issue_comment", `{"issue":"APP-3","content":"One"}`)
	last, _ := r.propose("add_issue_comment", `{"issue":"APP-7","content":"Two"}`)
	r.turnToDialog(last)
	r.press("Comment on APP-7")
	r.see("Zed wants to comment on APP-3")
}

func TestANewIssueNamesWhatItMayDuplicate(t *testing.T) {
	r := demoRig(t, settings.Ask)
	r.call("zed", "search", `{"query":"token refresh"}`)() // fills the demo's index
	r.propose("add_issue", `{"project":"APP","type":"Bug","summary":"Login fails after the app returns from background"}`)
	r.press("Review (1)")
	r.see("Backlog may have this already: APP-3")
}

func TestUntickingANewIssueUnticksItsChildren(t *testing.T) {
	r := demoRig(t, settings.Ask)
	id, _ := r.propose("add_issue", `{"project":"APP","type":"Task","issues":[
		{"summary":"Parent"},{"summary":"Child","parent":"#1"},{"summary":"Alone"}]}`)
	r.press("Review (1)")
	r.see("Zed wants to create 3 issues in APP")
	r.tick("Click an item to see all of its changes")
	r.see("1 of 3 ticked")
	r.press("Create an issue")
	r.see("Nothing is waiting for you")
	made := r.proposal(id)
	for index, want := range []change.Result{change.Denied, change.Denied, change.Done} {
		if got := made.Outcome(index).Result; got != want {
			t.Errorf("item %d is %s, want %s", index+1, got, want)
		}
	}
}

func TestWhatCouldNotBeMadeIsTold(t *testing.T) {
	r := demoRig(t, settings.Write)
	r.propose("delete_issue", `{"issues":["APP-7","APP-18"]}`)
	r.call("cursor", "update_issue", `{"issues":"APP-18","summary":"Still wanted"}`)()
	r.press("Review (1)", "Delete 2 issues")
	r.see("Not everything was changed")
	r.see("Made: 1, Failed: 1")
	r.see("Delete APP-18")
	r.press("Close")
	r.see("Nothing is waiting for you")
}

func TestABatchShowsItsProgressAndStops(t *testing.T) {
	r := demoRig(t, settings.Ask)
	id, _ := r.propose("update_issue", `{"issues":["APP-3","APP-7"],"priority":"Low","comment":"Later"}`)
	r.state.Settings.HoldReadOnly(true) // so that it stands still
	r.press("Review (1)")
	r.see("no longer allows this")
	r.press("Change 2 issues")
	r.see("0 of 2 done")
	r.press("Activity")
	r.see("0 of 2 done")
	r.press("Stop")
	r.seeNo("0 of 2 done")
	if state := r.proposal(id).State; state != proposal.Stopped {
		t.Errorf("it is %s", state)
	}
}
