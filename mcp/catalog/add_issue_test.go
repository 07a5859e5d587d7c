package catalog_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
	"backlog-mcp/settings"
)

func TestFilingABugIsOneSmallCall(t *testing.T) {
	w := startWriter(t, demo.Options{Bulk: 20})
	text := w.OK("add_issue", catalogtest.Args{
		"project": "bulk", "summary": "決済が失敗する", "type": "Bug", "assignee": "me", "milestone": demo.BulkMilestone,
		"custom_fields": []catalogtest.Args{{"name": demo.BulkField, "value": "本番"}},
	})
	if want := `{"key":"BULK-21","url":"` + w.URL + `/view/BULK-21","result":"done"}`; text != want {
		t.Errorf("got %s\nwant %s", text, want)
	}
	w.wantWrites(1)
	w.wantIssue("BULK-21", nil, `{"summary":"決済が失敗する","type":"バグ","priority":"Normal","assignee":"Mika Tanaka","milestone":["リリース 2.0"],"発生環境":"本番"}`)
}

func TestManyIssuesShareTheCallsDefaults(t *testing.T) {
	w := startWriter(t, demo.Options{})
	report := w.report(w.Call("add_issue", `{"project":"APP","parent":"APP-1","priority":"High","related":"APP-9",
		"custom_fields":[{"name":"Severity","value":"Minor"},{"name":"Customer","value":"Acme"}],
		"issues":[{"summary":"one"},{"summary":"two","type":"Bug","priority":"Low","custom_fields":[{"name":"severity","value":"Major"}]}]}`))
	if report.Done != 2 {
		t.Fatalf("%+v", report)
	}
	w.wantIssue(report.Items[0].Key, nil, `{"summary":"one","type":"Task","priority":"High","parent":"APP-1","Severity":"Minor","Customer":"Acme"}`)
	w.wantIssue(report.Items[1].Key, nil, `{"summary":"two","type":"Bug","priority":"Low","parent":"APP-1","Severity":"Major","Customer":"Acme"}`)
	catalogtest.Contains(t, w.as(demo.APIKey, http.MethodGet, "/issues/APP-9/relatedIssues", nil), `"one"`, `"two"`)
}

func TestAddIssueRefusesBadInputBeforeAnyWrite(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Fails("add_issue", `{"project":"APP"}`, "summary")
	w.Fails("add_issue", `{"project":"SHOP","summary":"x"}`, demo.RequiredField, "全顧客")
	w.Fails("add_issue", `{"project":"APP","issues":[{"summary":"fine"},{"summary":"x","type":"Epic"}]}`, "Nothing was changed", "issues[1]", "Bug")
	w.Fails("add_issue", `{"project":"APP","issues":[`+strings.Repeat(`{"summary":"x"},`, 1000)+`{"summary":"x"}]}`, "limit is 1000")
	w.Fails("add_issue", `{"project":"APP","summary":"Parent","issues":[{"summary":"Child"}]}`, `parent:"#1"`)
	w.wantWrites(0)
}

func TestADroppedConnectionNeverMakesTwoIssues(t *testing.T) {
	for _, kind := range []demo.FaultKind{demo.DropAfter, demo.ReplyAfter, demo.Truncated} {
		w := startWriter(t, demo.Options{})
		w.Inject(demo.Fault{Method: http.MethodPost, Kind: kind, Times: 1})
		catalogtest.Contains(t, w.OK("add_issue", `{"project":"APP","summary":"xyzzy"}`), `"key":"APP-19"`, `"result":"done"`)
		catalogtest.Contains(t, w.OK("add_issue", `{"project":"APP","summary":"xyzzy"}`), `"key":"APP-19"`, `"result":"already_done"`)
		w.wantWrites(1)
		catalogtest.Contains(t, w.as(demo.APIKey, http.MethodGet, "/issues/count", url.Values{"keyword": {"xyzzy"}}), `"count":1}`)
	}
}

func TestBacklogsRefusalOfAWriteIsPassedOn(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Fails("add_issue", `{"project":"APP","summary":"𠮷野家 🎉"}`, "U+20BB7", "U+1F389")
	w.Inject(demo.Fault{Method: http.MethodPost, Times: 1, Status: http.StatusBadRequest,
		Body: `{"errors":[{"message":"first","code":7,"moreInfo":"detail"},{"message":"second","code":7}]}`})
	w.Fails("add_issue", `{"project":"APP","summary":"x"}`, "first", "detail", "second")
	w.Inject(demo.Fault{Method: http.MethodPost, Times: 1, Kind: demo.EchoHTML})
	if text := w.Fails("add_issue", `{"project":"APP","summary":"x"}`, "500"); strings.Contains(text, demo.APIKey) {
		t.Error("the key is in the result")
	}
}

func TestMarkdownIsNotWrittenToAProjectInBacklogNotation(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Fails("add_issue", `{"project":"SHOP","summary":"x","description":"## 現象\r\n落ちる"}`, "Backlog notation", "* Heading")
	w.Fails("update_issue", `{"issues":"SHOP-1","comment":"# 結論"}`, "Backlog notation")
	w.Fails("add_issue_comment", catalogtest.Args{"issue": "SHOP-1", "content": "```\ncode\n```"}, "{code}")
	w.wantWrites(0)
	for _, text := range []string{"* 見出し\n#image(a.png)\n#12 を参照", "{code}\n# a shell comment\n{/code}", " # as it is"} {
		w.change("add_issue_comment", catalogtest.Args{"issue": "SHOP-1", "content": text})
	}
	w.change("add_issue_comment", `{"issue":"APP-3","content":"## Fine here"}`)
	w.colleagueEdits("SHOP-1", "description", "# theirs\nold")
	w.change("update_issue", `{"issues":"SHOP-1","edits":[{"find":"old","replace":"new"}]}`)
}

func TestCommentsReallyNotify(t *testing.T) {
	w := startWriter(t, demo.Options{})
	for _, test := range []struct {
		issue, content string
		notify, want   []string
	}{
		{"APP-3", "Please look.", []string{"emma clarke", "me"}, []string{"Emma Clarke"}},
		{"APP-3", "@Emma Clarke, and @diego.alvarez: look", nil, []string{"Emma Clarke", "Diego Alvarez"}},
		{"SHOP-1", "確認お願いします＠山田花子さん", nil, []string{"山田 花子"}},
		{"SHOP-1", "@佐藤 健 さん", []string{"takeshi.sato"}, []string{demo.TwinName}},
		{"APP-3", "mail x@emma.clarke `@Emma Clarke`\n> @Ken Sato said\n```\n@Priya Nair\n```\n@Emma Clarkeson @Override", nil, nil},
	} {
		w.ResetRequests()
		item := catalogtest.Get[change.Item](w.Rig, "add_issue_comment", catalogtest.Args{"issue": test.issue, "content": test.content, "notify": test.notify})
		if sent := w.writes()[0].Form.Get("content"); sent != test.content {
			t.Errorf("%q was sent as %q", test.content, sent)
		}
		_, id, _ := strings.Cut(item.URL, "/view/"+test.issue+"#comment-")
		notified := w.as(demo.APIKey, http.MethodGet, "/issues/"+test.issue+"/comments/"+id+"/notifications", nil)
		if catalogtest.Contains(t, notified, test.want...); strings.Count(notified, `"reason"`) != len(test.want) {
			t.Errorf("%q notified %s", test.content, notified)
		}
	}
	w.Fails("add_issue_comment", `{"issue":"SHOP-1","content":"@佐藤健 お願いします"}`, "notify", "(id ")
	w.Fails("add_issue_comment", `{"issue":"APP-3","content":"x","notify":"山田 花子"}`, "No member in APP")
	catalogtest.Contains(t, w.OK("add_issue_comment", `{"issue":"APP-3","content":"@Emma look"}`), "Notified: Emma Clarke")
	catalogtest.Contains(t, w.OK("add_issue_comment", `{"issue":"SHOP-1","content":"@山田さん 確認を"}`), "Notified: 山田 花子")
	catalogtest.Contains(t, w.OK("update_issue", `{"issues":"APP-3","status":"Closed","comment":"@Ken Sato done"}`), "Notified: Ken Sato")
}

func TestOnlyTheUsersOwnCommentsAreEditedOrDeleted(t *testing.T) {
	w := startWriter(t, demo.Options{})
	comments := func() string { return w.as(demo.APIKey, http.MethodGet, "/issues/APP-3/comments", nil) }
	mine := catalogtest.Get[change.Item](w.Rig, "add_issue_comment", `{"issue":"APP-3","content":"first words"}`)
	id := w.change("update_issue_comment", catalogtest.Args{"issue": mine.URL, "content": "second words", "text_version": mine.TextVersion})
	catalogtest.Contains(t, comments(), "second words")
	w.undo(id)
	catalogtest.Contains(t, comments(), "first words")

	w.Fails("update_issue_comment", `{"issue":"APP-3","content":"x"}`, "comment_id")
	w.Fails("update_issue_comment", catalogtest.Args{"issue": mine.URL}, "either")
	w.UseKey(demo.ColleagueAPIKey)
	w.Fails("update_issue_comment", catalogtest.Args{"issue": mine.URL, "content": "x"}, "only its author")
	w.UseKey(demo.APIKey)
	w.answer(allowChange)
	w.change("update_issue_comment", catalogtest.Args{"issue": "APP-3", "comment_id": mine.ID, "delete": true})
	if strings.Contains(comments(), "first words") {
		t.Error("the comment is still there")
	}
}

func TestALikelyDuplicateIsNamedToTheModelAndTheUser(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.must(w.Spaces.TurnIndexOn(w.URL, settings.Index{}))
	w.OK("search", `{"query":"login"}`)
	const again = `{"project":"APP","summary":"Login fails when the app returns from the background"}`
	w.Allow(settings.Ask)
	waiting := w.propose("add_issue", again)
	catalogtest.Contains(t, fmt.Sprint(waiting.Changes[0].Duplicates), "APP-3 Login fails")
	w.Allow(settings.Write)
	catalogtest.Contains(t, w.OK("add_issue", again), `"possible_duplicates":["APP-3 Login fails`)
	if other := w.OK("add_issue", `{"project":"APP","summary":"Order new office chairs"}`); strings.Contains(other, "duplicates") {
		t.Error(other)
	}
}
