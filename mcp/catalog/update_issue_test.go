package catalog_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func TestUpdateIssueChangesOnlyWhatIsNamedAndUndoPutsItBack(t *testing.T) {
	w := startWriter(t, demo.Options{})
	before := w.issue("APP-3")
	version := versionIn(t, w.Fails("update_issue", `{"issues":"APP-3","description":"x"}`))
	for _, test := range []struct{ name, args, want string }{
		{"placeholders", `"status":"Resolved","description":"","summary":" ","milestone":[],"assignee":null,"custom_fields":[{"name":"Customer","value":""}]`, `{"status":"Resolved"}`},
		{"Japanese names", `"status":"完了","resolution":"対応済み","priority":"低"`, `{"status":"Closed","resolution":"Fixed","priority":"Low"}`},
		{"texts", `"summary":" a&b=c 日本語 ","description":"x\n+y %20"`, `{"summary":"a&b=c 日本語","description":"x\n+y %20"}`},
		{"assignee", `"assignee":"ｅｍｍａ　clarke"`, `{"assignee":"Emma Clarke"}`},
		{"dates", `"start_date":"2031/1/5","due_date":"２０３１年１月１５日"`, `{"start_date":"2031-01-05","due_date":"2031-01-15"}`},
		{"hours", `"estimated_hours":"1.256","actual_hours":0`, `{"estimated_hours":1.26,"actual_hours":0}`},
		{"lists replace", `"milestone":"Sprint 13","category":["backend","Backend"],"version":["Sprint 11"]`, `{"milestone":["Sprint 13"],"category":["Backend"],"version":["Sprint 11"]}`},
		{"parent", `"parent":"app-9"`, `{"parent":"APP-9"}`},
		{"type drops a field", `"type":"タスク"`, `{"type":"Task","Steps to reproduce":null}`},
		{"every custom type", `"custom_fields":[{"name":"customer","value":42},{"name":"Steps to reproduce","value":"a\nb"},{"name":"Story points","value":"１３ pt"},
			{"name":"Found on","value":"2027/2/3"},{"name":"Severity","value":"minor"},{"name":"Platforms","value":"Web, iOS"},
			{"name":"Release checks","value":["Docs","Security review"]},{"name":"Source","value":"QA"}]`,
			`{"Customer":"42","Steps to reproduce":"a\nb","Story points":13,"Found on":"2027-02-03","Severity":"Minor","Platforms":["Web","iOS"],"Release checks":["Docs","Security review"],"Source":"QA"}`},
		{"free text", `"custom_fields":[{"name":"Source","value":"Other： a tweet"}]`, `{"Source":"a tweet"}`},
		{"add", `"add":[{"name":"milestone","value":"Sprint 13"},{"name":"Release checks","value":"Docs"},{"name":"Release checks","value":"other: legal"}]`,
			`{"milestone":["Sprint 12","Sprint 13"],"Release checks":["Tests","Docs","legal"]}`},
		{"add and remove", `"remove":[{"name":"カテゴリー","value":"iOS"},{"name":"Platforms","value":["iOS","Android"]}],"add":[{"name":"category","value":"Backend"}]`,
			`{"category":["Android","Backend"],"Platforms":null}`},
		{"clear", `"clear":["assignee","categories","milestone","version","Due date","start_date","estimated_hours","actual_hours","parent","description","resolution"]`,
			`{"assignee":null,"category":null,"milestone":null,"version":null,"due_date":null,"start_date":null,"estimated_hours":null,"actual_hours":null,"parent":null,"description":""}`},
		{"clear custom", `"clear":["Customer","Steps to reproduce","Story points","Found on","Severity","Platforms","Release checks","Source"]`,
			`{"Customer":null,"Steps to reproduce":null,"Story points":null,"Found on":null,"Severity":null,"Platforms":null,"Release checks":null,"Source":null}`},
		{"edits", `"edits":[{"find":"AUTH-401","replace":"AUTH-403"}]`, fmt.Sprintf(`{"description":%q}`, strings.Replace(fmt.Sprint(before["description"]), "AUTH-401", "AUTH-403", 1))},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := writer{w.Rig, t}
			w.ResetRequests()
			id := w.change("update_issue", `{"issues":"ＡＰＰ－３","text_version":"`+version+`",`+test.args+`}`)
			w.wantWrites(1)
			w.wantIssue("APP-3", before, test.want)
			catalogtest.Contains(t, w.undo(id), "Taken back: APP-3")
			w.wantIssue("APP-3", before, `{}`)
		})
	}
}

func TestUpdateIssueRefusesBadInputBeforeAnyWrite(t *testing.T) {
	w := startWriter(t, demo.Options{})
	for args, want := range map[string]string{
		`"description":""`:                            "clear",
		`"status":"Done"`:                             "In Review",
		`"assignee":"Nobody"`:                         "Emma Clarke",
		`"due_date":"01/02/2027"`:                     "ambiguous",
		`"due_date":"2001-01-01"`:                     "after due_date",
		`"actual_hours":-11`:                          "negative",
		`"summary":"a\nb"`:                            "one line",
		`"parent":"APP-3"`:                            "itself",
		`"parent":"SHOP-1"`:                           "not in project APP",
		`"clear":["status"]`:                          "cannot be cleared",
		`"clear":["asignee"]`:                         "assignee",
		`"clear":"assignee","assignee":"me"`:          "both",
		`"add":[{"name":"Severity","value":"Minor"}]`: "one value",
		`"add":[{"name":"labels","value":"x"}]`:       "milestone, category",
		`"custom_fields":[{"name":"Severity","value":["Minor","Major"]}]`:           "one value",
		`"custom_fields":[{"name":"Source","value":"Suport"}]`:                      "Support",
		`"custom_fields":[{"name":"Story points","value":101}]`:                     "0..100",
		`"custom_fields":[{"name":"Story points","value":"1,5"}]`:                   "a number",
		`"type":"Task","custom_fields":[{"name":"Steps to reproduce","value":"x"}]`: "type Task",
		`"edits":[{"find":"the","replace":"a"}]`:                                    "places",
		`"summary":"` + strings.Repeat("あ", 256) + `"`:                              "255",
	} {
		w.Fails("update_issue", `{"issues":["APP-3"],`+args+`}`, want)
	}
	w.Fails("update_issue", `{"issues":"SHOP-1","assignee":"佐藤健"}`, "more than one", "(id ")
	w.Fails("update_issue", `{"issues":"SHOP-1","clear":"影響範囲"}`, "required")
	w.wantWrites(0)
}

func TestUpdateIssueSendsNothingForNoChange(t *testing.T) {
	w := startWriter(t, demo.Options{})
	for _, args := range []string{
		`"status":"in review"`, `"category":["Android","iOS"]`, `"clear":["resolution"]`, `"estimated_hours":12.0`,
		`"add":[{"name":"milestone","value":"Sprint 12"},{"name":"related","value":"APP-7"}]`, `"remove":[{"name":"related","value":"APP-9"}]`,
	} {
		catalogtest.Contains(t, w.OK("update_issue", `{"issues":"APP-3",`+args+`}`), `"unchanged"`)
	}
	w.wantWrites(0)
}

func TestUpdateIssueSaysWhatChangedFromWhat(t *testing.T) {
	w := startWriter(t, demo.Options{})
	got := w.OK("update_issue", fmt.Sprintf(`{"issues":["%s/view/APP-3?x=1#comment-9"," app-3 ",%d],"status":"Closed","clear":"parent"}`, w.URL, demo.ReviewIssueID))
	if want := `{"key":"APP-3","result":"done","changes":[{"field":"status","from":"In Review","to":"Closed"},{"field":"parent","from":"APP-1"}]}`; got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestRelatedIssuesAreLinkedUnlinkedAndPutBack(t *testing.T) {
	w := startWriter(t, demo.Options{})
	related := func() string { return w.as(demo.APIKey, http.MethodGet, "/issues/APP-3/relatedIssues", nil) }
	linked := func(keys ...string) {
		t.Helper()
		if got := strings.Count(related(), `"issueKey"`); got != len(keys) {
			t.Errorf("%d related issues, want %v", got, keys)
		}
		catalogtest.Contains(t, related(), keys...)
	}
	id := w.change("update_issue", `{"issues":"APP-3","priority":"Low","add":[{"name":"related","value":["SHOP-1","APP-3"]},{"name":"milestone","value":"Sprint 13"}],"remove":[{"name":"related","value":"APP-7"}]}`)
	linked(`"APP-8"`, `"SHOP-1"`)
	w.undo(id)
	linked(`"APP-7"`, `"APP-8"`)
	w.change("update_issue", `{"issues":["APP-3","APP-7"],"clear":"related"}`)
	linked()
}

func TestAPartlySavedUpdateSaysSoAndCanBeUndone(t *testing.T) {
	w := startWriter(t, demo.Options{})
	before := w.issue("APP-3")
	w.Inject(demo.Fault{Method: http.MethodPost, Path: "/issues/*/relatedIssues", Status: http.StatusBadRequest})
	result := w.Call("update_issue", `{"issues":"APP-3","priority":"Low","add":[{"name":"related","value":"APP-9"}]}`)
	catalogtest.Contains(t, result.Text, "APP-3 is saved", "APP-9")
	w.undo(result.ID)
	w.wantIssue("APP-3", before, `{}`)
}

func TestADescriptionTooLongForOneReadIsNeverReplacedWhole(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.colleagueEdits("APP-3", "description", "冒頭\n"+strings.Repeat("長い説明の一行です。\n", 6000)+"末尾")
	w.Fails("update_issue", `{"issues":"APP-3","description":"冒頭だけ"}`, "edits")
	w.change("update_issue", `{"issues":"APP-3","edits":[{"find":"冒頭","replace":"はじめに"}]}`)
	catalogtest.Contains(t, w.as(demo.APIKey, http.MethodGet, "/issues/APP-3", nil), "はじめに", "末尾")
}

func TestAddingToASetNeverLosesAnEditMadeDuringTheBatch(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Inject(demo.Fault{Method: http.MethodPatch, Times: 1, Kind: demo.Hook, Before: func() {
		w.as(demo.ColleagueAPIKey, http.MethodPatch, "/issues/APP-5", url.Values{"milestoneId[]": {""}})
	}})
	report := w.report(w.Call("update_issue", `{"issues":"APP-4, APP-5, APP-6","add":[{"name":"milestone","value":"Sprint 13"}]}`))
	if report.Done != 3 {
		t.Errorf("%+v", report)
	}
	w.wantIssue("APP-5", nil, `{"milestone":["Sprint 13"]}`)
}
