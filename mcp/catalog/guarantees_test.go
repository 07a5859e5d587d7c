package catalog_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
)

func (w writer) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// stored returns an issue as the space itself holds it.
func (w writer) stored(key string) demo.IssueRecord {
	w.t.Helper()
	issue, found := w.Issue(key)
	if !found {
		w.t.Fatalf("there is no %s", key)
	}
	return issue
}

func (w writer) commentsSaying(key, words string) (count int) {
	for _, comment := range w.stored(key).Comments {
		if comment.Text == words {
			count++
		}
	}
	return count
}

func TestCallsAtOnceKeepEveryAddition(t *testing.T) {
	w := startWriter(t, demo.Options{Delay: 20 * time.Millisecond})
	var calls sync.WaitGroup
	for n, word := range []string{"AUTH-401", "2.3.0", "lifetime"} {
		calls.Go(func() { w.Call("update_wiki", fmt.Sprintf(`{"wiki":%d,"append":"line %d"}`, demo.HomeWikiID, n)) })
		calls.Go(func() {
			w.Call("update_issue", fmt.Sprintf(`{"issues":"APP-3","edits":[{"find":%q,"replace":"edit %d"}]}`, word, n))
		})
		calls.Go(func() { w.Call("update_issue", fmt.Sprintf(`{"issues":"APP-17","actual_hours":"+%d"}`, n+1)) })
		calls.Go(func() { w.Call("add_issue_comment", `{"issue":"APP-6","content":"the same"}`) })
	}
	calls.Wait()
	catalogtest.Contains(t, catalogtest.StoredWiki(t, w.Rig, demo.HomeWikiID), "line 0", "line 1", "line 2")
	catalogtest.Contains(t, w.stored("APP-3").Description, "edit 0", "edit 1", "edit 2")
	w.wantIssue("APP-17", nil, `{"actual_hours":10}`)
	if count := w.commentsSaying("APP-6", "the same"); count != 1 {
		t.Errorf("%d comments", count)
	}
}

func TestARepeatIsMadeOnlyWhenItIsMeant(t *testing.T) {
	w := startWriter(t, demo.Options{})
	const call = `{"issues":"APP-17","actual_hours":"+2","status":"Open","comment":"Worked"`
	want := func(hours float64, comments int) {
		t.Helper()
		if issue := w.stored("APP-17"); *issue.ActualHours != hours || issue.Status != "Open" || w.commentsSaying("APP-17", "Worked") != comments {
			t.Errorf("want %g hours and %d comments: %+v", hours, comments, issue)
		}
	}
	w.OK("update_issue", call+`}`)
	w.Restart()
	catalogtest.Contains(t, w.OK("update_issue", call+`}`), `"result":"already_done"`, `"already_done":"20`)
	want(6, 1)

	// A value is compared with Backlog, so the repeat sets it again.
	w.colleagueEdits("APP-17", "statusId", "3")
	catalogtest.Contains(t, w.OK("update_issue", call+`}`), `"from":"Resolved","to":"Open"`, `"already_done":"20`)
	want(6, 1)

	second := w.change("update_issue", call+`,"again":"yes"}`)
	want(8, 2)
	w.undo(second)
	want(6, 1)
	w.OK("update_issue", call+`}`)
	want(8, 2)

	w.UseKey(demo.ColleagueAPIKey)
	w.Restart()
	w.OK("update_issue", call+`}`)
	want(10, 3)
}

func TestAFileWithOtherBytesIsNoRepeat(t *testing.T) {
	w := startWriter(t, demo.Options{})
	folder := w.uploadFolder()
	for _, content := range []string{"one", "one", "two"} {
		w.OK("add_issue_comment", catalogtest.Args{"issue": "APP-6", "content": "Log", "files": w.file(folder, "run.log", content)})
	}
	if files := w.stored("APP-6").Attachments; len(files) != 2 {
		t.Errorf("attached: %v", files)
	}
}

func TestRelativeValuesBuildOnTheCurrentOnes(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.change("update_issue", `{"issues":"APP-3","start_date":"2031-01-10","due_date":"2031-01-30","custom_fields":[{"name":"Story points","value":"5"}]}`)
	w.change("update_issue", `{"issues":"APP-3","start_date":"-1w","due_date":"＋３ｄ","estimated_hours":"-1.5","actual_hours":"+2",
		"custom_fields":[{"name":"Story points","value":"+1"}]}`)
	w.wantIssue("APP-3", nil, `{"start_date":"2031-01-03","due_date":"2031-02-02","estimated_hours":10.5,"actual_hours":12.5,"Story points":6}`)
	w.change("update_issue", `{"issues":"APP-3","clear":"due_date"}`)
	w.Fails("update_issue", `{"issues":"APP-3","due_date":"+1d"}`, "no date to move")
}

func TestEachGivesEveryIssueItsOwnValues(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.change("update_issue", `{"priority":"Low","each":[{"issue":"APP-5","assignee":"me"},{"issue":"APP-6","priority":"High","actual_hours":"+1"}]}`)
	w.wantIssue("APP-5", nil, `{"priority":"Low","assignee":"Mika Tanaka"}`)
	w.wantIssue("APP-6", nil, `{"priority":"High","actual_hours":1}`)
	w.ResetRequests()
	w.Fails("update_issue", `{"each":[{"issue":"APP-5","status":"Done"},{"issue":"APP-4","priority":"Low"},
		{"issue":"APP-6","assignee":"Nobody"},{"issue":"APP-999","priority":"Low"}]}`, "APP-5", `"Done"`, "APP-6", `"Nobody"`, "APP-999")
	w.wantWrites(0)
}

func TestANewIssueCanBeTheParentOfTheNext(t *testing.T) {
	w := startWriter(t, demo.Options{})
	const call = `{"project":"APP","issues":[{"summary":"Epic"},{"summary":"Story","parent":"#1"},{"summary":"Step","parent":"#2"}]}`
	w.Inject(demo.Fault{Method: http.MethodPost, Skip: 1, Times: 1, Status: http.StatusBadRequest})
	w.Fails("add_issue", call, `"done":1`, `"failed":2`, "which was not created")
	catalogtest.Contains(t, w.OK("add_issue", call), `"done":2,"already_done":1`)
	w.wantIssue("APP-20", nil, `{"summary":"Story","parent":"APP-19"}`)
	w.wantIssue("APP-21", nil, `{"summary":"Step","parent":"APP-20"}`)
	w.Fails("add_issue", `{"project":"APP","summary":"Too deep","parent":"APP-21"}`, "three levels")
	w.Fails("add_issue", `{"project":"APP","issues":[{"summary":"a","parent":"#2"},{"summary":"b"}]}`, "no earlier item")
}

func TestAFieldThatBacklogIgnoresIsNamed(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.must(w.As(demo.AdminID).IgnoreHours("APP"))
	for range 2 {
		w.Fails("update_issue", `{"issues":"APP-6","actual_hours":"+3","comment":"Worked"}`, `"result":"partial"`, `"not_saved":["actual_hours"]`)
	}
	w.Fails("update_issue", `{"issues":"APP-6","estimated_hours":"3"}`, "not saved: estimated_hours", "Nothing was changed")
	w.Fails("add_issue", `{"project":"APP","summary":"x","start_date":"2031-01-01"}`, "APP-19", "start_date")
}

func TestADocumentIsNotEditedWhileBacklogGivesItsOldText(t *testing.T) {
	w := startWriter(t, demo.Options{Quirks: demo.Quirks{StaleDocuments: true}})
	appending := func(line string) catalogtest.Args {
		return catalogtest.Args{"document": demo.DesignDocumentID, "append": line}
	}
	w.OK("update_document", appending("First"))
	w.Restart()
	w.Fails("update_document", appending("Second"), "before the last change")
	w.SetQuirks(demo.Quirks{})
	w.OK("update_document", appending("Second"))
	catalogtest.Contains(t, w.OK("get_document", catalogtest.Args{"document": demo.DesignDocumentID}), `First\n\nSecond`)
}

func TestBacklogsOwnMentionsAreShownAndReported(t *testing.T) {
	w := startWriter(t, demo.Options{})
	answer := w.OK("add_issue_comment", `{"issue":"APP-6","content":"<@project> <@T1> <@U410003> look"}`)
	catalogtest.Contains(t, answer, "Notified: ", "Emma Clarke", "APP", "team")
}

func TestTextThatWouldBeSavedWronglyIsRefused(t *testing.T) {
	w := startWriter(t, demo.Options{})
	for _, markdown := range []string{"| a | b |\n|---|---|\n| 1 | 2 |", "This is **bold**.", "See [the page](https://example.com)."} {
		w.Fails("add_issue_comment", catalogtest.Args{"issue": "SHOP-1", "content": markdown}, "Backlog notation")
	}
	w.Fails("add_issue_comment", catalogtest.Args{"issue": "APP-6", "content": `One\n\nTwo\n- three\n- four`}, "escaped twice")
	w.wantWrites(0)
	w.OK("add_issue_comment", catalogtest.Args{"issue": "APP-6", "content": `See C:\new\notes.txt and \\nas\new\notes.`})
}

func TestAFreePlansBatchIsReadInBulkAndRunsThroughTheLimit(t *testing.T) {
	t.Parallel()
	w := startWriter(t, demo.Options{Bulk: 60, RateLimits: demo.FreePlan(time.Second)})
	answer := w.Pipeline.CallToTheEnd(t.Context(), w.Caller, "update_issue",
		[]byte(`{"issues":"`+strings.Join(bulkKeys(60), ",")+`","summary":"renamed","comment":"Once"}`))
	if w.report(answer).Done != 60 {
		t.Fatal(answer.Text)
	}
	for _, key := range bulkKeys(60) {
		if w.stored(key).Summary != "renamed" || w.commentsSaying(key, "Once") != 1 {
			t.Errorf("%+v", w.stored(key))
		}
	}
	if reads := len(w.Requests()) - len(w.writes()); reads > 30 {
		t.Errorf("%d reads", reads)
	}
}

func TestUndoRestoresTheRestWhenAnOldValueIsGone(t *testing.T) {
	w := startWriter(t, demo.Options{})
	before := w.issue("APP-5")
	id := w.change("update_issue", `{"issues":["APP-5","APP-8"],"milestone":"Sprint 11","summary":"Renamed"}`)
	w.answer(allowChange)
	w.change("delete_version", `{"project":"APP","milestone":"Sprint 13"}`)
	catalogtest.Contains(t, w.undo(id), "Taken back: APP-5, APP-8", "earlier milestone of APP-8")
	w.wantIssue("APP-5", before, `{}`)
	if w.stored("APP-8").Summary == "Renamed" {
		t.Error("the summary of APP-8 was not restored")
	}
}

func TestANewIssueThatWasDeletedIsNoRepeat(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.answer(allowChange)
	first := catalogtest.Get[change.Item](w.Rig, "add_issue", `{"project":"APP","summary":"Slip"}`)
	w.change("delete_issue", catalogtest.Args{"issues": first.Key})
	catalogtest.Contains(t, w.OK("add_issue", `{"project":"APP","summary":"Slip"}`), `"result":"done"`)
}

func TestWhatAColleagueDeletedIsNoRepeat(t *testing.T) {
	w := startWriter(t, demo.Options{})
	const newIssue, newComment = `{"project":"APP","summary":"Slip"}`, `{"issue":"APP-6","content":"Slip"}`
	w.must(w.As(demo.AdminID).DeleteIssue(catalogtest.Get[change.Item](w.Rig, "add_issue", newIssue).Key))
	w.must(w.As(demo.MyID).DeleteComment("APP-6", catalogtest.Get[change.Item](w.Rig, "add_issue_comment", newComment).ID))
	catalogtest.Contains(t, w.OK("add_issue", newIssue), `"result":"done"`)
	catalogtest.Contains(t, w.OK("add_issue_comment", newComment), `"result":"done"`)
}

func TestABatchPausesWhileBacklogCannotBeReached(t *testing.T) {
	t.Parallel()
	w := startWriter(t, demo.Options{Bulk: 6})
	w.Inject(demo.Fault{Method: http.MethodPatch, Skip: 1, Times: 1, Kind: demo.DropBefore, Before: func() {
		// One read can use up eight: three attempts, and one more for each idle connection.
		w.Inject(demo.Fault{Kind: demo.DropBefore, Times: 10})
	}})
	answer := w.Pipeline.CallToTheEnd(t.Context(), w.Caller, "update_issue", []byte(`{"issues":"`+strings.Join(bulkKeys(6), ",")+`","comment":"Once"}`))
	for _, key := range bulkKeys(6) {
		if count := w.commentsSaying(key, "Once"); count != 1 || answer.IsError {
			t.Errorf("%s has %d comments: %s", key, count, answer.Text)
		}
	}
}

func TestANewIssueIsNamedThoughItsLinkGotNoReply(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Inject(demo.Fault{Method: http.MethodPost, Path: "/issues/*/relatedIssues", Times: 1, Kind: demo.DropBefore})
	const call = `{"project":"APP","summary":"Linked","related":"APP-9"}`
	w.Fails("add_issue", call, "APP-19 is saved", "may have happened")
	catalogtest.Contains(t, w.OK("add_issue", call), `"key":"APP-19"`, `"to":"APP-9"`)
}

func TestAMilestonesDatesCanBeMoved(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.OK("add_version_milestone", `{"project":"APP","name":"Later","start_date":"2031-01-01","due_date":"2031-01-10"}`)
	const moving = `{"project":"APP","milestone":"Later","start_date":"+3d","due_date":"+1w"}`
	catalogtest.Contains(t, w.OK("update_version_milestone", moving), `"to":"2031-01-04"`, `"to":"2031-01-17"`)
	catalogtest.Contains(t, w.OK("update_version_milestone", moving), `"result":"already_done"`)
}
