package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mark3labs/mcp-go/mcp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func pagesHome(t *testing.T, env ...string) (*harness.Home, *demotest.Stand) {
	stand := demotest.Start(t, demo.Options{RateLimits: demo.NoRateLimits()})
	return harness.NewHome(t, append(stand.Env(), env...)...), stand
}

type pageRead struct{ Content, Version, Next string }

func readWholeWiki(t *testing.T, client *harness.Client, wiki any) (whole pageRead) {
	t.Helper()
	for cursor := ""; ; {
		var part pageRead
		client.MustCall("get_wiki", harness.Args{"wiki": wiki, "cursor": cursor}).Decode(t, &part)
		if whole.Content, whole.Version, cursor = whole.Content+part.Content, part.Version, part.Next; cursor == "" {
			return whole
		}
	}
}

func TestPageJobsAreOneCallFromAColdStart(t *testing.T) {
	home, stand := pagesHome(t)
	for _, job := range []struct {
		tool, arguments string
		has             []string
	}{
		{"get_pull_request", `{"pull_request":"$URL/git/APP/mobile-app/pullRequests/2"}`, []string{"Run one token refresh", `"key":"APP-3"`, "TokenStore.swift"}},
		{"get_pull_requests", `{"status":"open","created_by":"me"}`, []string{`"total":1`, "APP/mobile-app#2"}},
		{"get_pull_requests", `{"project":"APP","repositories":true}`, []string{"APP/api-server", "mobile-app.git"}},
		{"get_wiki_pages", `{"keyword":"rollout"}`, []string{"Release checklist"}},
		{"get_wiki", `{"wiki":"$URL/wiki/APP/Development%2FRelease+checklist","history":true}`, []string{"Emma Clarke", "+3. Roll out"}},
		{"get_documents", `{"keyword":"消費税"}`, []string{"定例会議の議事録"}},
		{"get_documents", `{"project":"APP","tree":true}`, []string{`"Onboarding","depth":1`}},
		{"get_document", `{"document":"$URL/document/APP/` + demo.DesignDocumentID + `"}`, []string{"starts the refresh", "none is retried"}},
		{"get_attachment", `{"source":"APP-3","name":"` + demo.ShiftJISFile + `"}`, []string{"Shift_JIS", "北国ソフト株式会社"}},
		{"get_attachment", `{"source":"APP-3","name":"` + demo.UTF16File + `"}`, []string{"UTF-16LE", "カートが空になる"}},
		{"get_attachment", `{"source":"APP-3","name":"` + demo.WorkbookFile + `"}`, []string{"Pixel 8,3G,20,3,再ログインが必要"}},
		{"get_attachment", `{"source":"APP-3","name":"` + demo.LogFile + `"}`, []string{"request=000001", `"next":"`}},
		{"get_attachment", `{"source":"$URL/file/APP/specs/error-codes.csv"}`, []string{"CART-409"}},
	} {
		catalogtest.Contains(t, home.MustRun("call", job.tool, strings.ReplaceAll(job.arguments, "$URL", stand.URL)), job.has...)
	}
}

func TestAttachmentsReachAClient(t *testing.T) {
	home, _ := pagesHome(t)
	client := home.Stdio()
	var width int
	for _, content := range client.MustCall("get_attachment", harness.Args{"source": demo.ReviewIssue, "name": demo.ScreenshotFile}).Raw.Content {
		if picture, ok := mcp.AsImageContent(content); ok && picture.MIMEType == "image/png" {
			data, _ := base64.StdEncoding.DecodeString(picture.Data)
			size, _ := png.DecodeConfig(bytes.NewReader(data))
			width = size.Width
		}
	}
	if width != 360 {
		t.Errorf("the screenshot came %d wide", width)
	}
	var saved struct {
		Size int64
		Path string `json:"saved_to"`
	}
	client.MustCall("get_attachment", harness.Args{"source": demo.ReviewIssue, "name": demo.BinaryFile}).Decode(t, &saved)
	if info, err := os.Stat(saved.Path); err != nil || info.Size() != saved.Size || info.Name() != demo.BinaryFile {
		t.Errorf("saved %+v: %v", saved, err)
	}
}

func TestLongWikiIsSavedWholeAndUndoneFromTheCommandLine(t *testing.T) {
	home, stand := pagesHome(t, "BACKLOG_MCP_ACCESS=write")
	client := home.Stdio()
	const name = "SHOP/運用マニュアル"
	read := readWholeWiki(t, client, name)
	if length := utf8.RuneCountInString(read.Content); length != demo.LongWikiLength {
		t.Fatalf("read %d characters", length)
	}
	theirs := read.Content + "\n鈴木の追記"
	stand.Do(demo.AdminAPIKey, http.MethodPatch, fmt.Sprint("/wikis/", demo.LongWikiID), url.Values{"content": {theirs}})
	if refused := client.Call("update_wiki", harness.Args{"wiki": name, "content": read.Content + "\n私の追記", "version": read.Version}); !refused.IsError {
		t.Fatalf("a save over someone's edit gave %s", refused.Text)
	}

	read = readWholeWiki(t, client, name)
	saved := client.MustCall("update_wiki", harness.Args{"wiki": name, "content": read.Content + "\n私の追記", "version": read.Version})
	catalogtest.Contains(t, saved.Text, "+私の追記")
	entries := home.Entries()
	home.MustRun("undo", entries[len(entries)-1].ID)
	if readWholeWiki(t, client, name).Content != theirs {
		t.Error("after undo the page is not as the colleague left it")
	}
	if log := home.MustRun("log", "--json"); strings.Contains(log, "追記") || !strings.Contains(log, `"page":"運用マニュアル"`) {
		t.Errorf("the log holds text of the page, or lacks its name: %s", log)
	}
}
