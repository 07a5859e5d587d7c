package page_test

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
	t.Parallel()
	release := []string{`"name":"Development/Release checklist"`, "Halt the rollout", `"version":"v`, `"text_format":"markdown"`, `"tags":["process"]`, "store-text.txt"}
	catalogtest.RunCases(t, catalogtest.Start(t, demo.Options{}), "get_wiki", []catalogtest.Case{
		{Args: fmt.Sprintf(`{"wiki":%d}`, demo.ReleaseWikiID), Has: release},
		{Args: fmt.Sprintf(`{"wiki":" $URL/alias/wiki/%d#loom-header-1 "}`, demo.ReleaseWikiID), Has: release},
		{Args: `{"wiki":"$URL/wiki/APP/Development%2FRelease+checklist"}`, Has: release},
		{Args: `{"wiki":"app/development/release　CHECKLIST"}`, Has: release},
		{Args: `{"wiki":"$URL/wiki/SHOP"}`, Has: []string{`"name":"Home"`, `"text_format":"backlog"`}},
		{Args: fmt.Sprintf(`{"wiki":%d}`, demo.EmptyWikiID), Has: []string{`"content":""`, `"version":"v`}},
		{Args: fmt.Sprintf(`{"wiki":%d,"revision":"2"}`, demo.ReleaseWikiID), Has: []string{"10% of customers", "Emma Clarke"}, Lacks: []string{"Halt", `"version"`}},
		{Args: fmt.Sprintf(`{"wiki":%d,"history":true}`, demo.ReleaseWikiID), Has: []string{`"revision":3`, "+Halt the rollout", "+3. Roll out", `"revision":1`}, Lacks: []string{`"version"`, `"next"`}},
		{Args: fmt.Sprintf(`{"wiki":%d,"revision":4}`, demo.ReleaseWikiID), Fails: true, Has: []string{"no revision 4"}},
		{Args: `{"wiki":"APP/Release"}`, Fails: true, Has: []string{"Development/Release checklist"}},
		{Args: `{"wiki":"$URL/view/APP-3"}`, Fails: true, Has: []string{"issue"}},
		{Args: `{"wiki":"Home"}`, Fails: true, Has: []string{"PROJECT/page name"}},
	})
}

func TestLongWikiComesWholeInParts(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	parts := catalogtest.FollowNext[catalogtest.PagePart](t, rig, "get_wiki", catalogtest.Args{"wiki": demo.LongWikiID})
	var whole string
	for i, part := range parts {
		if whole += part.Content; (part.Version != "") != (i == len(parts)-1) {
			t.Errorf("part %d of %d has version %q", i+1, len(parts), part.Version)
		}
	}
	if whole != catalogtest.StoredWiki(t, rig, demo.LongWikiID) || utf8.RuneCountInString(whole) != demo.LongWikiLength {
		t.Errorf("%d parts make %d characters, which are not the page", len(parts), utf8.RuneCountInString(whole))
	}
	if tokens := catalogtest.Tokens(t, rig.OK("get_wiki", catalogtest.Args{"wiki": demo.LongWikiID})); tokens > result.MaxTokens {
		t.Errorf("a part has %d tokens", tokens)
	}
	catalogtest.ActAs(t, rig, demo.AdminAPIKey, "PATCH", catalogtest.WikiPath(demo.LongWikiID), "content", "追記\n"+whole)
	rig.Fails("get_wiki", catalogtest.Args{"wiki": demo.LongWikiID, "cursor": parts[0].Next}, "has changed")
}

func TestWikiHistoryListsEachRevisionOnceWithItsDiff(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	const last = 60
	for revision := 2; revision <= last; revision++ {
		catalogtest.ActAs(t, rig, demo.ColleagueAPIKey, "PATCH", catalogtest.WikiPath(demo.HomeWikiID), "content", fmt.Sprintf("Draft %d.", revision)+strings.Repeat("長", revision%7*100))
	}
	want := last
	for _, part := range catalogtest.FollowNext[struct {
		History []struct {
			Revision int
			Diff     string
		}
	}](t, rig, "get_wiki", catalogtest.Args{"wiki": demo.HomeWikiID, "history": true}) {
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
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.RunCases(t, rig, "get_wiki_pages", []catalogtest.Case{
		{Args: `{"project":"app"}`, Has: []string{`"total":4`, "Scratch", `"tags":["meeting"]`}, Lacks: []string{"運用", `"project"`}},
		{Args: `{"project":["APP","app"],"keyword":" rollout　crashes "}`, Has: []string{`"total":1`, "Release checklist"}},
		{Args: `{"keyword":"運用"}`, Has: []string{`"project":"SHOP"`, "運用マニュアル"}, Lacks: []string{"APP"}},
		{Args: `{"keyword":"nowhere"}`, Has: []string{`{"total":0,"pages":[],`}},
		{Args: `{"project":"NOPE"}`, Fails: true, Has: []string{"APP"}},
	})
	for n := range 950 {
		catalogtest.ActAs(t, rig, demo.APIKey, "POST", "/wikis", "projectId", demo.AppProjectID, "name", fmt.Sprint("議事録/", n), "content", "x")
	}
	var ids []int64
	for _, part := range catalogtest.FollowNext[struct{ Pages []struct{ ID int64 } }](t, rig, "get_wiki_pages", catalogtest.Args{"project": "APP"}) {
		for _, page := range part.Pages {
			ids = append(ids, page.ID)
		}
	}
	catalogtest.WantEachOnce(t, ids, 954)

	catalogtest.ActAs(t, rig, demo.AdminAPIKey, "PATCH", "/projects/SHOP", "useWiki", false)
	rig.Restart()
	rig.Fails("get_wiki_pages", catalogtest.Args{"project": "SHOP"}, "does not use wikis")
	catalogtest.Contains(t, rig.OK("get_wiki_pages", catalogtest.Args{"keyword": "運用"}), `"total":0`)
}

func TestAKeywordGivesOnlyItsLines(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	filler := strings.Repeat("ここには関係のない説明が続きます。\n", 3000)
	content := filler + "The VPN needs a token.\n" + strings.Repeat("長", 1198) + "ＶＰＮ" + strings.Repeat("長", 2000)
	catalogtest.ActAs(t, rig, demo.APIKey, "PATCH", catalogtest.WikiPath(demo.HomeWikiID), "content", content)
	found := rig.OK("get_wiki", catalogtest.Args{"wiki": demo.HomeWikiID, "keyword": "vpn"})
	catalogtest.Contains(t, found, `"matches":2`, `"3001: The VPN needs a token."`, `"3002: …長`, "長ＶＰＮ長")
	if len(found) > 2000 || strings.Contains(found, `"version"`) {
		t.Errorf("got %s", found)
	}
	catalogtest.Contains(t, rig.OK("get_wiki", catalogtest.Args{"wiki": demo.HomeWikiID, "keyword": "nowhere"}), `"matches":0`)
	catalogtest.Contains(t, rig.OK("get_document", catalogtest.Args{"document": demo.DesignDocumentID, "keyword": "waiting requests"}), "Comment by ")
}

func TestAPageIsFoundByNameWithoutListingEveryPage(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for _, name := range []string{"APP/Home", "app/home", "APP/Ｈｏｍｅ"} {
		rig.ResetRequests()
		catalogtest.Contains(t, rig.OK("get_wiki", catalogtest.Args{"wiki": name}), `"name":"Home"`)
		for _, request := range rig.Requests() {
			if request.Path == "/wikis" && !request.Query.Has("keyword") {
				t.Errorf("%s listed every page", name)
			}
		}
	}
}
