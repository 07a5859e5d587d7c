package catalog_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func TestUpdateWikiText(t *testing.T) {
	rig := writablePages(t)
	for _, c := range []struct{ name, before, args, after, says string }{
		{"replace", "one\ntwo\n", `"edits":[{"find":"two","replace":"2"}]`, "one\n2\n", `-two\n+2`},
		{"in order", "a b", `"edits":[{"find":"a","replace":"c"},{"find":"c b","replace":"d"}],"append":"e"`, "d\ne", "done"},
		{"remove", "one\ntwo\n", `"edits":"[{\"find\":\"one\\n\",\"replace\":\"\"}]"`, "two\n", "done"},
		{"remove all", "one", `"edits":{"find":"one"}`, "", "done"},
		{"the editor's line ends", "一\r\n二\r\n三\r\n", `"edits":[{"find":"\n二\n三","replace":"\n2\n3"}],"append":"4\n5"`, "一\r\n2\r\n3\r\n4\r\n5", "done"},
		{"append to nothing", "", `"append":"first"`, "first", "done"},
		{"placeholders", "one", `"append":"two","content":"","edits":[],"name":"","version":null`, "one\ntwo", "done"},
		{"no change", "one", `"edits":[{"find":"one","replace":"one"}],"mail_notify":true`, "one", "unchanged"},
		{"twice", "to do, to do", `"edits":[{"find":"to do","replace":"done"}]`, "to do, to do", "matches 2 places"},
		{"overlapping", "aaa", `"edits":[{"find":"aa","replace":"b"}]`, "aaa", "matches 2 places"},
		{"one of two is missing", "one", `"edits":[{"find":"one","replace":"1"},{"find":"two","replace":"2"}]`, "one", "edits[1].find"},
		{"no version", "one", `"content":"two"`, "one", "needs the version"},
		{"made-up version", "one", `"content":"two","version":"3"`, "one", "Read it again"},
		{"both ways", "one", `"content":"two","append":"three"`, "one", "one or the other"},
		{"nothing", "one", `"content":""`, "one", "Nothing to change"},
		{"emoji", "one", `"append":"🎉"`, "one", "U+1F389"},
	} {
		catalogtest.ActAs(t, rig, demo.APIKey, "PATCH", catalogtest.WikiPath(demo.HomeWikiID), "content", c.before)
		rig.ResetRequests()
		result := rig.Call("update_wiki", fmt.Sprintf(`{"wiki":%d,%s}`, demo.HomeWikiID, c.args))
		if got := catalogtest.StoredWiki(t, rig, demo.HomeWikiID); got != c.after || !strings.Contains(result.Text, c.says) {
			t.Errorf("%s: the page is %q, want %q; the result: %s", c.name, got, c.after, result.Text)
		}
		if c.before == c.after && c.name != "emoji" && catalogtest.Writes(rig) != 0 {
			t.Errorf("%s: a write was sent", c.name)
		}
	}
}

func TestUnreadWikiTextSurvives(t *testing.T) {
	rig := writablePages(t)
	whole := catalogtest.StoredWiki(t, rig, demo.LongWikiID)
	first := catalogtest.Get[catalogtest.PagePart](rig, "get_wiki", catalogtest.Args{"wiki": demo.LongWikiID})
	for _, version := range []string{first.Version, first.Next} {
		rig.Fails("update_wiki", catalogtest.Args{"wiki": demo.LongWikiID, "content": first.Content + "追記", "version": version}, "Nothing was changed")
	}
	catalogtest.Contains(t, rig.OK("update_wiki", catalogtest.Args{"wiki": demo.LongWikiID, "append": "\n追記"}), "+追記")
	if catalogtest.StoredWiki(t, rig, demo.LongWikiID) != whole+"\n追記" {
		t.Error("the page is not the whole old text and the new line")
	}
}

func TestSomeoneElsesWikiEditSurvives(t *testing.T) {
	rig := writablePages(t)
	home := catalogtest.Args{"wiki": demo.HomeWikiID}
	theirs := func(text string) {
		catalogtest.ActAs(t, rig, demo.ColleagueAPIKey, "PATCH", catalogtest.WikiPath(demo.HomeWikiID), "content", text)
	}
	read := catalogtest.Get[catalogtest.PagePart](rig, "get_wiki", home)
	theirs("Emma's text")
	rig.Fails("update_wiki", catalogtest.Args{"wiki": demo.HomeWikiID, "content": "Mine", "version": read.Version}, "has changed since")

	// She saves while the call waits for the rate limit.
	rig.Inject(demo.Fault{Method: http.MethodPatch, Kind: demo.RateLimited, Wait: time.Second, Times: 1, Before: func() { theirs("Emma's second text") }})
	rig.OK("update_wiki", catalogtest.Args{"wiki": demo.HomeWikiID, "append": "Mine"})
	if read = catalogtest.Get[catalogtest.PagePart](rig, "get_wiki", home); read.Content != "Emma's second text\nMine" {
		t.Fatalf("the page is %q", read.Content)
	}

	undo := changePage(t, rig, "update_wiki", catalogtest.Args{"wiki": demo.HomeWikiID, "content": "Mine", "version": read.Version})
	theirs("Mine, and hers")
	mustRefuseUndo(t, undo, "edited after")
	theirs("Mine")
	if mustUndoPage(t, undo, "Taken back"); catalogtest.StoredWiki(t, rig, demo.HomeWikiID) != read.Content {
		t.Error("undo did not bring the text back")
	}
}

func TestRenameWikiKeepsTagsAndIsUndone(t *testing.T) {
	rig := writablePages(t)
	release := catalogtest.Args{"wiki": demo.ReleaseWikiID}
	before := catalogtest.Get[catalogtest.PagePart](rig, "get_wiki", release)
	undo := changePage(t, rig, "update_wiki", catalogtest.Args{
		"wiki": demo.ReleaseWikiID, "name": " Releasing ", "append": "Celebrate.", "mail_notify": true, "files": uploadablePageFile(t, rig, "手順.txt", "steps"),
	})
	if !slices.ContainsFunc(rig.Requests(), func(r demo.Request) bool { return r.Form.Get("mailNotify") == "true" }) {
		t.Error("mail_notify was not sent")
	}
	after := catalogtest.Get[catalogtest.PagePart](rig, "get_wiki", release)
	if after.Name != "Releasing" || !slices.Equal(after.Tags, before.Tags) || !slices.Contains(after.Attachments, "手順.txt") {
		t.Errorf("the page is %+v", after)
	}
	mustUndoPage(t, undo, "Attached files stay: 手順.txt", "Notifications were already sent")
	if back := catalogtest.Get[catalogtest.PagePart](rig, "get_wiki", release); back.Name != before.Name || back.Content != before.Content {
		t.Errorf("after undo the page is %+v", back)
	}
}

func TestAddWiki(t *testing.T) {
	rig := writablePages(t)
	catalogtest.RunCases(t, rig, "add_wiki", []catalogtest.Case{
		{Args: `{"project":"app","name":"[faq] Support/Refunds","content":"# Refunds"}`, Has: []string{`"result":"done"`, "/alias/wiki/"}},
		{Args: `{"project":"SHOP","name":"返金","content":"## 返金"}`, Fails: true, Has: []string{"Backlog notation"}},
		{Args: `{"project":"SHOP","name":"返金","content":"** 返金"}`, Has: []string{`"result":"done"`}},
		{Args: `{"project":"APP","name":"　","content":"x"}`, Fails: true, Has: []string{"name is required"}},
	})
	catalogtest.Contains(t, rig.OK("get_wiki", catalogtest.Args{"wiki": "APP/Support/Refunds"}), `"tags":["faq"]`, "# Refunds")
	rig.Fails("update_wiki", catalogtest.Args{"wiki": "SHOP/返金", "append": "## 期限"}, "Backlog notation")
	mustRefuseUndo(t, changePage(t, rig, "add_wiki", catalogtest.Args{"project": "APP", "name": "Kept", "content": "x"}), `"Kept" stays`)

	rig.Inject(demo.Fault{Method: http.MethodPost, Kind: demo.DropAfter, Times: 1})
	rig.ResetRequests()
	rig.OK("add_wiki", catalogtest.Args{"project": "APP", "name": "Once", "content": "x"})
	if catalogtest.Writes(rig) != 1 {
		t.Errorf("%d writes were sent", catalogtest.Writes(rig))
	}
}
