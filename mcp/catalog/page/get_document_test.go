package page_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func TestGetDocument(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	whole := []string{"Session refresh design", "starts the refresh", "sequence.txt", "waiting requests", `"reply":true`, `"version":"v`}
	catalogtest.RunCases(t, rig, "get_document", []catalogtest.Case{
		{Args: `{"document":"$URL/document/APP/` + demo.DesignDocumentID + `"}`, Has: whole, Lacks: []string{"@"}},
		{Args: `{"document":" ` + strings.ToUpper(demo.DesignDocumentID) + `"}`, Has: whole},
		{Args: `{"document":"$URL/document/APP"}`, Fails: true, Has: []string{"PROJECT/title"}},
	})
	rig.Inject(demo.Fault{Path: "/documents/*/comments", Status: http.StatusForbidden})
	catalogtest.Contains(t, rig.OK("get_document", catalogtest.Args{"document": demo.DesignDocumentID}), "starts the refresh", "comments could not be read")
}

func TestLongDocumentAndCommentsComeWholeInParts(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	body, remark := strings.Repeat("決済の手順を確認する。\n", 4000)+"以上", strings.Repeat("賛成です。", 6000)
	catalogtest.ActAs(t, rig, demo.APIKey, "PATCH", "/documents/"+demo.DesignDocumentID+"/content", "content", body)
	rig.Inject(demo.Fault{Path: "/documents/*/comments", Status: http.StatusOK,
		Body: fmt.Sprintf(`[{"plain":%q,"replies":[%s{"plain":"了"}]}]`, remark, strings.Repeat(`{"plain":"了","createdUser":{"name":"山田 太郎"}},`, 1999))})
	var text, comments string
	parts := catalogtest.FollowNext[struct {
		catalogtest.PagePart
		Comments []catalogtest.PagePart
	}](t, rig, "get_document", catalogtest.Args{"document": demo.DesignDocumentID})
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
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.RunCases(t, rig, "get_documents", []catalogtest.Case{
		{Args: `{"project":"APP"}`, Has: []string{`"total":3`, "Onboarding"}, Lacks: []string{"Old roadmap", "議事録"}},
		{Args: `{"keyword":"消費税"}`, Has: []string{`"total":1`, `"project":"SHOP"`, `"excerpt":"- 消費税の端数`}},
		{Args: `{"keyword":"nowhere"}`, Has: []string{`{"total":0,"documents":[],`}},
		{Args: `{"project":"APP","tree":"true"}`, Has: []string{`"Team handbook"}`, `"Session refresh design","depth":1`, `"Old roadmap","in_trash":true`}},
		{Args: `{"tree":true,"keyword":"x"}`, Fails: true, Has: []string{"not both"}},
	})
	for n := range 250 {
		catalogtest.ActAs(t, rig, demo.APIKey, "POST", "/documents", "projectId", demo.AppProjectID, "title", fmt.Sprint("議事録 ", n))
	}
	for tree, count := range map[bool]int{false: 253, true: 254} {
		var ids []string
		for _, part := range catalogtest.FollowNext[struct {
			Total     int
			Documents []struct{ ID string }
		}](t, rig, "get_documents", catalogtest.Args{"project": "APP", "tree": tree}) {
			for _, document := range part.Documents {
				ids = append(ids, document.ID)
			}
			if part.Total != count {
				t.Errorf("the total is %d, want %d", part.Total, count)
			}
		}
		catalogtest.WantEachOnce(t, ids, count)
	}
}
