package catalogtest

import (
	"bytes"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
)

// PagePart is one part of a wiki page or a document.
type PagePart struct {
	Name, Title, Emoji, Content, Version, Next string
	Tags, Attachments, Warnings                []string
}

// Case is a call, and what its result or error has and lacks.
type Case struct {
	Args       string
	Has, Lacks []string
	Fails      bool
}

func RunCases(t *testing.T, rig *Rig, name string, cases []Case) {
	t.Helper()
	for _, c := range cases {
		rig.ResetRequests()
		result := rig.Call(name, strings.ReplaceAll(c.Args, "$URL", rig.URL))
		if result.IsError != c.Fails {
			t.Errorf("%s %s: error is %v: %.600s", name, c.Args, result.IsError, result.Text)
			continue
		}
		Contains(t, result.Text, c.Has...)
		for _, part := range c.Lacks {
			if strings.Contains(result.Text, part) {
				t.Errorf("%s %s has %q: %.600s", name, c.Args, part, result.Text)
			}
		}
		if c.Fails && Writes(rig) != 0 {
			t.Errorf("%s %s was refused, yet wrote", name, c.Args)
		}
	}
}

func Writes(rig *Rig) (count int) {
	for _, request := range rig.Requests() {
		if request.Method != http.MethodGet {
			count++
		}
	}
	return count
}

func WikiPath(id int64) string { return fmt.Sprint("/wikis/", id) }

func StoredWiki(t *testing.T, rig *Rig, id int64) string {
	t.Helper()
	return DecodeAs[struct{ Content string }](t, ActAs(t, rig, demo.APIKey, "GET", WikiPath(id))).Content
}

// AttachToHandbook puts a file on the handbook document, as a colleague.
func AttachToHandbook(t *testing.T, rig *Rig, name string, data []byte) {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, _ := form.CreateFormFile("file", name)
	_, _ = part.Write(data)
	_ = form.Close()
	request := httptest.NewRequest(http.MethodPost, "/api/v2/documents/"+demo.HandbookDocumentID+"/attachments", &body)
	request.Header.Set("Content-Type", form.FormDataContentType())
	request.Header.Set("Backlog-API-Key", demo.ColleagueAPIKey)
	reply := httptest.NewRecorder()
	rig.ServeHTTP(reply, request)
	if reply.Code != http.StatusOK {
		t.Fatalf("attaching %s: %d %s", name, reply.Code, reply.Body)
	}
}
