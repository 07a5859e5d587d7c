package backlog_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"backlog-mcp/backlog"
)

func TestASharedFoldersPathIsEscapedAndHasNoTrailingSlash(t *testing.T) {
	for folder, want := range map[string]string{"/": "", "/design/": "design", "/a b/c?/": "a%20b/c%3F"} {
		asked := make(chan string, 1)
		server := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
			asked <- request.URL.EscapedPath()
			_, _ = reply.Write([]byte("[]"))
		}))
		t.Cleanup(server.Close)
		session := backlog.NewClient(server.URL, demoKey, server.Client().Transport).Session(backlog.Guard{ShowsAll: true})
		if _, err := session.SharedFiles(t.Context(), "APP", folder, nil); err != nil {
			t.Fatal(err)
		}
		if got := <-asked; got != "/api/v2/projects/APP/files/metadata/"+want {
			t.Errorf("%s was asked for at %s", folder, got)
		}
	}
}
