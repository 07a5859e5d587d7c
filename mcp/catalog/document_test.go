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

func TestUpdateDocumentAndUndo(t *testing.T) {
	rig := writablePages(t)
	read := func() catalogtest.PagePart {
		return catalogtest.Get[catalogtest.PagePart](rig, "get_document", catalogtest.Args{"document": demo.DesignDocumentID})
	}
	before := read()
	undo := changePage(t, rig, "update_document", catalogtest.Args{
		"document": demo.DesignDocumentID, "edits": catalogtest.Args{"find": "stays signed in", "replace": "is kept signed in"}, "append": "Decided: 30 s.\r\n\r\n",
		"title": "Sessions", "emoji": "✅", "add_tags": []string{"decided", "auth"}, "remove_tags": "DESIGN",
	})
	after, want := read(), strings.Replace(before.Content, "stays signed in", "is kept signed in", 1)+"\n\nDecided: 30 s."
	if after.Content != want || after.Title != "Sessions" || after.Emoji != "✅" || !slices.Equal(slices.Sorted(slices.Values(after.Tags)), []string{"auth", "decided"}) {
		t.Errorf("the document is %+v", after)
	}
	if mustUndoPage(t, undo); !reflect.DeepEqual(read(), before) {
		t.Errorf("after undo it is %+v", read())
	}

	undo = changePage(t, rig, "update_document", catalogtest.Args{"document": demo.DesignDocumentID, "content": "New", "version": before.Version, "files": uploadablePageFile(t, rig, "a.txt", "attached")})
	catalogtest.Contains(t, rig.OK("get_attachment", catalogtest.Args{"source": demo.DesignDocumentID, "name": "a.txt"}), `"text":"attached"`)
	catalogtest.ActAs(t, rig, demo.ColleagueAPIKey, "PATCH", "/documents/"+demo.DesignDocumentID+"/content", "content", "Hers")
	mustRefuseUndo(t, undo, "edited after")

	design := `{"document":"` + demo.DesignDocumentID + `",`
	catalogtest.RunCases(t, rig, "update_document", []catalogtest.Case{
		{Args: design + `"content":"Mine","version":"` + before.Version + `","title":"Mine"}`, Fails: true, Has: []string{"has changed since"}},
		{Args: design + `"content":"Mine"}`, Fails: true, Has: []string{"get_document"}},
		{Args: design + `"remove_tags":"draft"}`, Fails: true, Has: []string{"design"}},
		{Args: design + `"title":"Session refresh design","add_tags":"Design"}`, Has: []string{`"result":"unchanged"`}},
	})
	rig.Fails("update_document", catalogtest.Args{"document": demo.DesignDocumentID, "append": "<iframe>"}, "Raw HTML blocks")
	if read().Content != "Hers" {
		t.Errorf("her text became %q", read().Content)
	}
}

func TestStaleDocumentIsNotEdited(t *testing.T) {
	rig := writablePages(t)
	rig.Inject(demo.Fault{Method: http.MethodGet, Path: "/documents/" + demo.DesignDocumentID, Status: http.StatusOK,
		Body: fmt.Sprintf(`{"id":%q,"projectId":%d,"plain":"Old","markdownIsFallback":true}`, demo.DesignDocumentID, demo.AppProjectID)})
	design := `{"document":"` + demo.DesignDocumentID + `"`
	catalogtest.RunCases(t, rig, "get_document", []catalogtest.Case{{Args: design + "}", Has: []string{"out of date"}, Lacks: []string{`"version"`}}})
	catalogtest.RunCases(t, rig, "update_document", []catalogtest.Case{{Args: design + `,"append":"More"}`, Fails: true, Has: []string{"out of date"}}})
}

func TestAStaleReplyIsNotTakenForTheSavedDocument(t *testing.T) {
	rig := writablePages(t)
	read := func() string {
		return catalogtest.Get[catalogtest.PagePart](rig, "get_document", catalogtest.Args{"document": demo.DesignDocumentID}).Content
	}
	before := read()
	rig.Inject(demo.Fault{Method: http.MethodPatch, Kind: demo.ReplyAfter, Status: http.StatusOK, Times: 1,
		Body: fmt.Sprintf(`{"id":%q,"projectId":%d,"plain":"Old","markdownIsFallback":true}`, demo.DesignDocumentID, demo.AppProjectID)})
	undo := changePage(t, rig, "update_document", catalogtest.Args{"document": demo.DesignDocumentID, "append": "More"})
	catalogtest.Contains(t, read(), "More")
	if mustUndoPage(t, undo); read() != before {
		t.Errorf("after undo it is %q", read())
	}
}

func TestAddDocument(t *testing.T) {
	rig := writablePages(t)
	under := `"parent":"$URL/document/APP/` + demo.HandbookDocumentID + `"}`
	catalogtest.RunCases(t, rig, "add_document", []catalogtest.Case{
		{Args: `{"project":"APP","title":"Last","content":"# Last","emoji":"📕","add_last":true,` + under, Has: []string{"/document/APP/"}},
		{Args: `{"project":"APP","title":"First",` + under, Has: []string{`"result":"done"`}},
		{Args: `{"project":"SHOP","title":"Astray",` + under, Fails: true, Has: []string{"is in APP"}},
	})
	var titles []string
	for _, row := range catalogtest.Get[struct{ Documents []catalogtest.PagePart }](rig, "get_documents", catalogtest.Args{"project": "APP", "tree": true}).Documents {
		titles = append(titles, row.Title)
	}
	if got := strings.Join(titles, ", "); got != "Team handbook, First, Session refresh design, Onboarding, Last, Old roadmap" {
		t.Errorf("the tree is %s", got)
	}
}
