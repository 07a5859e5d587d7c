package catalog_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

func TestUndoRefusesAWholeBatchRatherThanOverwriteALaterEdit(t *testing.T) {
	w := startWriter(t, demo.Options{})
	id := w.change("update_issue", `{"issues":["APP-5","APP-6"],"status":"Closed"}`)
	w.colleagueEdits("APP-5", "statusId", "3")
	w.ResetRequests()
	w.undoFails(id, "Nothing was undone", `"status" of APP-5`)
	w.wantWrites(0)
}

func TestUndoKeepsALaterEditOfAnotherFieldAndWorksOnce(t *testing.T) {
	w := startWriter(t, demo.Options{})
	before := w.issue("APP-5")
	id := w.change("update_issue", `{"issues":"APP-5","status":"Closed","edits":[{"find":"iOS","replace":"iOS <@U410003>"}]}`)
	w.colleagueEdits("APP-5", "summary", "theirs")
	w.undo(strings.ToUpper(id))
	w.wantIssue("APP-5", before, `{"summary":"theirs"}`)
	w.undoFails(id, "already undone")
}

func TestUndoOfATypeKeepsAFieldFilledInSince(t *testing.T) {
	w := startWriter(t, demo.Options{})
	id := w.change("update_issue", `{"issues":"APP-5","type":"Bug"}`)
	later := w.change("update_issue", `{"issues":"APP-5","custom_fields":[{"name":"Steps to reproduce","value":"typed later"}]}`)
	w.undoFails(id, "Steps to reproduce")
	w.undo(later)
	w.undo(id)
	w.wantIssue("APP-5", nil, `{"type":"Task"}`)
}

func TestUndoRemovesAddedComments(t *testing.T) {
	w := startWriter(t, demo.Options{})
	for _, call := range [][2]string{
		{"add_issue_comment", `{"issue":"APP-5","content":"my words <@U410003>","notify":"Ken Sato"}`},
		{"update_issue", `{"issues":"APP-5","status":"Closed","comment":"my words <@U410003>","notify":"Ken Sato"}`},
	} {
		id := w.change(call[0], call[1])
		w.colleagueEdits("APP-5", "comment", "their words")
		catalogtest.Contains(t, w.undo(id), "Taken back", "Not taken back: ", "Notifications were already sent")
		if comments := w.as(demo.APIKey, http.MethodGet, "/issues/APP-5/comments", nil); strings.Contains(comments, "my words") || !strings.Contains(comments, "their words") {
			t.Errorf("after undoing %s: %s", call[0], comments)
		}
	}
}

func TestUndoKeepsTheHistoryOfAChangeThatCameWithAComment(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.undo(w.change("update_issue", `{"issues":"APP-6","status":"Closed","comment":"bye"}`))
	history := w.OK("get_issue_comments", `{"issue":"APP-6"}`)
	if catalogtest.Contains(t, history, `"from":"Open","to":"Closed"`, `"from":"Closed","to":"Open"`, "withdrawn"); strings.Contains(history, "bye") {
		t.Error(history)
	}
	w.undo(w.change("update_issue", `{"issues":"APP-6","comment":"alone"}`))
	if now := w.OK("get_issue_comments", `{"issue":"APP-6"}`); now != history {
		t.Errorf("a comment with no change is not deleted: %s", now)
	}
	w.undoFails("nope", `No call has the id "nope"`)
}

func TestUndoLeavesACommentThatWasEditedSince(t *testing.T) {
	w := startWriter(t, demo.Options{})
	result := w.Call("add_issue_comment", `{"issue":"APP-5","content":"draft"}`)
	var comment change.Item
	if err := json.Unmarshal([]byte(result.Text), &comment); err != nil {
		t.Fatal(result.Text)
	}
	w.as(demo.APIKey, http.MethodPatch, fmt.Sprint("/issues/APP-5/comments/", comment.ID), url.Values{"content": {"reworded by hand"}})
	w.undoFails(result.ID, "edited after")
}

func TestUndoSaysWhatCannotBeTakenBack(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.undoFails(w.change("add_issue", `{"project":"APP","summary":"x"}`), "The new issue APP-19 stays")
	w.undoFails(w.change("update_issue", `{"issues":"APP-4","status":"Closed"}`), "changed nothing")
	id := w.change("update_issue", catalogtest.Args{"issues": "APP-4", "status": "Open", "files": w.file(w.uploadFolder(), "a.txt", "x")})
	catalogtest.Contains(t, w.undo(id), "Taken back: APP-4", "Attached files stay: a.txt")
}

func TestUndoWorksAfterALostReply(t *testing.T) {
	w := startWriter(t, demo.Options{})
	before := w.issue("APP-5")
	w.Inject(demo.Fault{Method: http.MethodPatch, Kind: demo.DropAfter, Times: 1})
	result := w.Call("update_issue", `{"issues":"APP-5","status":"Closed"}`)
	catalogtest.Contains(t, result.Text, `"result":"done"`)
	w.undo(result.ID)
	w.wantIssue("APP-5", before, `{}`)
}

func TestUndoThatIsCutShortGoesOn(t *testing.T) {
	w := startWriter(t, demo.Options{})
	before := w.issue("APP-5")
	id := w.change("update_issue", `{"issues":["APP-5","APP-6"],"status":"Closed"}`)
	w.Inject(demo.Fault{Method: http.MethodPatch, Skip: 1, Times: 1})
	w.undoFails(id, "after taking back APP-6", "again")
	w.colleagueEdits("APP-6", "statusId", "3")
	w.undo(id)
	w.wantIssue("APP-5", before, `{}`)
	w.wantIssue("APP-6", nil, `{"status":"Resolved"}`)
}

func TestUndoFollowsTheSwitchAndTheLevelsWithoutADialog(t *testing.T) {
	w := startWriter(t, demo.Options{})
	id := w.change("update_issue", `{"issues":"APP-5","status":"Closed"}`)
	w.ResetRequests()
	w.Allow(settings.Read, demo.AppProjectID)
	w.undoFails(id, "read-only")
	w.Allow(settings.Ask, demo.AppProjectID)
	w.Configure(func(s *settings.Settings) { s.On = false })
	w.undoFails(id, "switched off")
	w.wantWrites(0)
	w.Configure(func(s *settings.Settings) { s.On = true })
	w.undo(id)
	w.wantWrites(1)
}

func TestUndoTakesBackSeveralChangesOfOneItemInOneCall(t *testing.T) {
	w := startWriter(t, demo.Options{})
	before := w.issue("APP-5")
	twice := tool.Custom(tool.Spec{Name: "twice"}, true, nil, func(ctx context.Context, call *tool.ScriptCall, _ json.RawMessage) (any, error) {
		for _, status := range []string{"Resolved", "Closed"} {
			changes, err := call.Plan(ctx, "update_issue", json.RawMessage(`{"issues":"APP-5","comment":"again","status":"`+status+`"}`))
			if err == nil {
				_, err = call.Host.Commit(ctx, tool.Send{Changes: changes, NeedsOutcome: true})
			}
			if err != nil {
				return nil, err
			}
		}
		return result.Text("done"), nil
	})
	w.undo(w.Pipeline.Run(t.Context(), w.Caller, twice, nil).ID)
	w.wantIssue("APP-5", before, `{}`)
	if strings.Contains(w.as(demo.APIKey, http.MethodGet, "/issues/APP-5/comments", nil), `"again"`) {
		t.Error("a comment is left")
	}
}

func TestUndoPassesOverAnIssueThatIsGone(t *testing.T) {
	w := startWriter(t, demo.Options{})
	id := w.change("update_issue", `{"issues":["APP-5","APP-6"],"status":"Closed"}`)
	w.as(demo.AdminAPIKey, http.MethodDelete, "/issues/APP-6", nil)
	catalogtest.Contains(t, w.undo(id), "Taken back: APP-5.", "APP-6 no longer exists")
}
