package catalog_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/result"
)

func TestGetWiki(t *testing.T) {
	release := []string{`"name":"Development/Release checklist"`, "Halt the rollout", `"version":"v`, `"text_format":"markdown"`, `"tags":["process"]`, "store-text.txt"}
	runPageCases(t, catalogtest.Start(t, demo.Options{}), "get_wiki", []pageCase{
		{args: fmt.Sprintf(`{"wiki":%d}`, demo.ReleaseWikiID), has: release},
		{args: fmt.Sprintf(`{"wiki":" $URL/alias/wiki/%d#loom-header-1 "}`, demo.ReleaseWikiID), has: release},
		{args: `{"wiki":"$URL/wiki/APP/Development%2FRelease+checklist"}`, has: release},
		{args: `{"wiki":"app/development/release　CHECKLIST"}`, has: release},
		{args: `{"wiki":"$URL/wiki/SHOP"}`, has: []string{`"name":"Home"`, `"text_format":"backlog"`}},
		{args: fmt.Sprintf(`{"wiki":%d}`, demo.EmptyWikiID), has: []string{`"content":""`, `"version":"v`}},
		{args: fmt.Sprintf(`{"wiki":%d,"revision":"2"}`, demo.ReleaseWikiID), has: []string{"10% of customers", "Emma Clarke"}, lacks: []string{"Halt", `"version"`}},
		{args: fmt.Sprintf(`{"wiki":%d,"history":true}`, demo.ReleaseWikiID), has: []string{`"revision":3`, "+Halt the rollout", "+3. Roll out", `"revision":1`}, lacks: []string{`"version"`, `"next"`}},
		{args: fmt.Sprintf(`{"wiki":%d,"revision":4}`, demo.ReleaseWikiID), fails: true, has: []string{"no revision 4"}},
		{args: `{"wiki":"APP/Release"}`, fails: true, has: []string{"Development/Release checklist"}},
		{args: `{"wiki":"$URL/view/APP-3"}`, fails: true, has: []string{"issue"}},
		{args: `{"wiki":"Home"}`, fails: true, has: []string{"PROJECT/page name"}},
	})
}

func TestLongWikiComesWholeInParts(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	parts := followNext[pagePart](t, rig, "get_wiki", pageArgs{"wiki": demo.LongWikiID})
	var whole string
	for i, part := range parts {
		if whole += part.Content; (part.Version != "") != (i == len(parts)-1) {
			t.Errorf("part %d of %d has version %q", i+1, len(parts), part.Version)
		}
	}
	if whole != storedWiki(t, rig, demo.LongWikiID) || utf8.RuneCountInString(whole) != demo.LongWikiLength {
		t.Errorf("%d parts make %d characters, which are not the page", len(parts), utf8.RuneCountInString(whole))
	}
	if tokens := catalogtest.Tokens(t, rig.OK("get_wiki", pageArgs{"wiki": demo.LongWikiID})); tokens > result.MaxTokens {
		t.Errorf("a part has %d tokens", tokens)
	}
	actAs(t, rig, demo.AdminAPIKey, "PATCH", wikiPath(demo.LongWikiID), "content", "追記\n"+whole)
	rig.Fails("get_wiki", pageArgs{"wiki": demo.LongWikiID, "cursor": parts[0].Next}, "has changed")
}

func TestWikiHistoryListsEachRevisionOnceWithItsDiff(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	const last = 60
	for revision := 2; revision <= last; revision++ {
		actAs(t, rig, demo.ColleagueAPIKey, "PATCH", wikiPath(demo.HomeWikiID), "content", fmt.Sprintf("Draft %d.", revision)+strings.Repeat("長", revision%7*100))
	}
	want := last
	for _, part := range followNext[struct {
		History []struct {
			Revision int
			Diff     string
		}
	}](t, rig, "get_wiki", pageArgs{"wiki": demo.HomeWikiID, "history": true}) {
		for _, entry := range part.History {
			if entry.Revision != want || want > 1 && !strings.Contains(entry.Diff, fmt.Sprintf("+Draft %d.", want)) {
				t.Fatalf("want revision %d, got %d: %.80s", want, entry.Revision, entry.Diff)
			}
			want--
		}
	}
	if want != 0 {
		t.Errorf("%d revisions are missing", want)
	}
}

func TestGetWikiPages(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	runPageCases(t, rig, "get_wiki_pages", []pageCase{
		{args: `{"project":"app"}`, has: []string{`"total":4`, "Scratch", `"tags":["meeting"]`}, lacks: []string{"運用", `"project"`}},
		{args: `{"project":["APP","app"],"keyword":" rollout　crashes "}`, has: []string{`"total":1`, "Release checklist"}},
		{args: `{"keyword":"運用"}`, has: []string{`"project":"SHOP"`, "運用マニュアル"}, lacks: []string{"APP"}},
		{args: `{"keyword":"nowhere"}`, has: []string{`{"total":0,"pages":[]}`}},
		{args: `{"project":"NOPE"}`, fails: true, has: []string{"APP"}},
	})
	for n := range 950 {
		actAs(t, rig, demo.APIKey, "POST", "/wikis", "projectId", demo.AppProjectID, "name", fmt.Sprint("議事録/", n), "content", "x")
	}
	var ids []int64
	for _, part := range followNext[struct{ Pages []struct{ ID int64 } }](t, rig, "get_wiki_pages", pageArgs{"project": "APP"}) {
		for _, page := range part.Pages {
			ids = append(ids, page.ID)
		}
	}
	wantEachOnce(t, ids, 954)

	actAs(t, rig, demo.AdminAPIKey, "PATCH", "/projects/SHOP", "useWiki", false)
	rig.Restart()
	rig.Fails("get_wiki_pages", pageArgs{"project": "SHOP"}, "does not use wikis")
	catalogtest.Contains(t, rig.OK("get_wiki_pages", pageArgs{"keyword": "運用"}), `"total":0`)
}
