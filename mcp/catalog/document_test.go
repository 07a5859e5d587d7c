package catalog_test

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func TestGetDocument(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	whole := []string{"Session refresh design", "starts the refresh", "sequence.txt", "waiting requests", `"reply":true`, `"version":"v`}
	runPageCases(t, rig, "get_document", []pageCase{
		{args: `{"document":"$URL/document/APP/` + demo.DesignDocumentID + `"}`, has: whole, lacks: []string{"@"}},
		{args: `{"document":" ` + strings.ToUpper(demo.DesignDocumentID) + `"}`, has: whole},
		{args: `{"document":"$URL/document/APP"}`, fails: true, has: []string{"get_documents"}},
	})
	rig.Inject(demo.Fault{Path: "/documents/*/comments", Status: http.StatusForbidden})
	catalogtest.Contains(t, rig.OK("get_document", pageArgs{"document": demo.DesignDocumentID}), "starts the refresh", "comments could not be read")
}

func TestLongDocumentAndCommentsComeWholeInParts(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	body, remark := strings.Repeat("決済の手順を確認する。\n", 4000)+"以上", strings.Repeat("賛成です。", 6000)
	actAs(t, rig, demo.APIKey, "PATCH", "/documents/"+demo.DesignDocumentID+"/content", "content", body)
	rig.Inject(demo.Fault{Path: "/documents/*/comments", Status: http.StatusOK,
		Body: fmt.Sprintf(`[{"plain":%q,"replies":[%s{"plain":"了"}]}]`, remark, strings.Repeat(`{"plain":"了","createdUser":{"name":"山田 太郎"}},`, 1999))})
	var text, comments string
	parts := followNext[struct {
		pagePart
		Comments []pagePart
	}](t, rig, "get_document", pageArgs{"document": demo.DesignDocumentID})
	for i, part := range parts {
		if text += part.Content; (part.Version != "") != (i == len(parts)-1) {
			t.Errorf("part %d has version %q", i, part.Version)
		}
		for _, comment := range part.Comments {
			comments += comment.Content
		}
	}
	if text != body || comments != remark+strings.Repeat("了", 2000) {
		t.Errorf("got %d bytes of text and %d of comments", len(text), len(comments))
	}
}

func TestGetDocuments(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	runPageCases(t, rig, "get_documents", []pageCase{
		{args: `{"project":"APP"}`, has: []string{`"total":3`, "Onboarding"}, lacks: []string{"Old roadmap", "議事録"}},
		{args: `{"keyword":"消費税"}`, has: []string{`"total":1`, `"project":"SHOP"`, `"excerpt":"- 消費税の端数`}},
		{args: `{"keyword":"nowhere"}`, has: []string{`{"total":0,"documents":[]}`}},
		{args: `{"project":"APP","tree":"true"}`, has: []string{`"Team handbook"}`, `"Session refresh design","depth":1`, `"Old roadmap","in_trash":true`}},
		{args: `{"tree":true,"keyword":"x"}`, fails: true, has: []string{"not both"}},
	})
	for n := range 250 {
		actAs(t, rig, demo.APIKey, "POST", "/documents", "projectId", demo.AppProjectID, "title", fmt.Sprint("議事録 ", n))
	}
	for tree, count := range map[bool]int{false: 253, true: 254} {
		var ids []string
		for _, part := range followNext[struct {
			Total     int
			Documents []struct{ ID string }
		}](t, rig, "get_documents", pageArgs{"project": "APP", "tree": tree}) {
			for _, document := range part.Documents {
				ids = append(ids, document.ID)
			}
			if part.Total != count {
				t.Errorf("the total is %d, want %d", part.Total, count)
			}
		}
		wantEachOnce(t, ids, count)
	}
}

func TestUpdateDocumentAndUndo(t *testing.T) {
	rig := writablePages(t)
	read := func() pagePart {
		return catalogtest.Get[pagePart](rig, "get_document", pageArgs{"document": demo.DesignDocumentID})
	}
	before := read()
	undo := changePage(t, rig, "update_document", pageArgs{
		"document": demo.DesignDocumentID, "edits": pageArgs{"find": "stays signed in", "replace": "is kept signed in"}, "append": "Decided: 30 s.\r\n\r\n",
		"title": "Sessions", "emoji": "✅", "add_tags": []string{"decided", "auth"}, "remove_tags": "DESIGN",
	})
	after, want := read(), strings.Replace(before.Content, "stays signed in", "is kept signed in", 1)+"\n\nDecided: 30 s."
	if after.Content != want || after.Title != "Sessions" || after.Emoji != "✅" || !slices.Equal(after.Tags, []string{"auth", "decided"}) {
		t.Errorf("the document is %+v", after)
	}
	if mustUndoPage(t, undo); !reflect.DeepEqual(read(), before) {
		t.Errorf("after undo it is %+v", read())
	}

	undo = changePage(t, rig, "update_document", pageArgs{"document": demo.DesignDocumentID, "content": "New", "version": before.Version, "files": uploadablePageFile(t, rig, "a.txt", "attached")})
	catalogtest.Contains(t, rig.OK("get_attachment", pageArgs{"source": demo.DesignDocumentID, "name": "a.txt"}), `"text":"attached"`)
	actAs(t, rig, demo.ColleagueAPIKey, "PATCH", "/documents/"+demo.DesignDocumentID+"/content", "content", "Hers")
	mustRefuseUndo(t, undo, "edited after")

	design := `{"document":"` + demo.DesignDocumentID + `",`
	runPageCases(t, rig, "update_document", []pageCase{
		{args: design + `"content":"Mine","version":"` + before.Version + `","title":"Mine"}`, fails: true, has: []string{"has changed since"}},
		{args: design + `"content":"Mine"}`, fails: true, has: []string{"get_document"}},
		{args: design + `"remove_tags":"draft"}`, fails: true, has: []string{"design"}},
		{args: design + `"title":"Session refresh design","add_tags":"Design"}`, has: []string{`"result":"unchanged"`}},
	})
	rig.Fails("update_document", pageArgs{"document": demo.DesignDocumentID, "append": "<iframe>"}, "Raw HTML blocks")
	if read().Content != "Hers" {
		t.Errorf("her text became %q", read().Content)
	}
}

func TestStaleDocumentIsNotEdited(t *testing.T) {
	rig := writablePages(t)
	rig.Inject(demo.Fault{Method: http.MethodGet, Path: "/documents/" + demo.DesignDocumentID, Status: http.StatusOK,
		Body: fmt.Sprintf(`{"id":%q,"projectId":%d,"plain":"Old","markdownIsFallback":true}`, demo.DesignDocumentID, demo.AppProjectID)})
	design := `{"document":"` + demo.DesignDocumentID + `"`
	runPageCases(t, rig, "get_document", []pageCase{{args: design + "}", has: []string{"out of date"}, lacks: []string{`"version"`}}})
	runPageCases(t, rig, "update_document", []pageCase{{args: design + `,"append":"More"}`, fails: true, has: []string{"out of date"}}})
}

func TestAStaleReplyIsNotTakenForTheSavedDocument(t *testing.T) {
	rig := writablePages(t)
	read := func() string {
		return catalogtest.Get[pagePart](rig, "get_document", pageArgs{"document": demo.DesignDocumentID}).Content
	}
	before := read()
	rig.Inject(demo.Fault{Method: http.MethodPatch, Kind: demo.ReplyAfter, Status: http.StatusOK, Times: 1,
		Body: fmt.Sprintf(`{"id":%q,"projectId":%d,"plain":"Old","markdownIsFallback":true}`, demo.DesignDocumentID, demo.AppProjectID)})
	undo := changePage(t, rig, "update_document", pageArgs{"document": demo.DesignDocumentID, "append": "More"})
	catalogtest.Contains(t, read(), "More")
	if mustUndoPage(t, undo); read() != before {
		t.Errorf("after undo it is %q", read())
	}
}

func TestAddDocument(t *testing.T) {
	rig := writablePages(t)
	under := `"parent":"$URL/document/APP/` + demo.HandbookDocumentID + `"}`
	runPageCases(t, rig, "add_document", []pageCase{
		{args: `{"project":"APP","title":"Last","content":"# Last","emoji":"📕","add_last":true,` + under, has: []string{"/document/APP/"}},
		{args: `{"project":"APP","title":"First",` + under, has: []string{`"result":"done"`}},
		{args: `{"project":"SHOP","title":"Astray",` + under, fails: true, has: []string{"is in APP"}},
	})
	var titles []string
	for _, row := range catalogtest.Get[struct{ Documents []pagePart }](rig, "get_documents", pageArgs{"project": "APP", "tree": true}).Documents {
		titles = append(titles, row.Title)
	}
	if got := strings.Join(titles, ", "); got != "Team handbook, First, Session refresh design, Onboarding, Last, Old roadmap" {
		t.Errorf("the tree is %s", got)
	}
}
