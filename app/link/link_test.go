package link

import (
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/app/place"
)

func TestTheTrayIsReachedInAHomeTooLongForASocket(t *testing.T) {
	home := filepath.Join(t.TempDir(), strings.Repeat("長い名前", 12))
	client, opened := NewClient(home), make(chan place.Place, 1)
	if client.Answers(t.Context()) {
		t.Fatal("a tray answers before it has started")
	}
	server, err := Serve(home, Tray{
		Open: func(where place.Place) { opened <- where },
		Demo: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Host+r.URL.RequestURI()) }),
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := client.Open(t.Context(), place.Network); err != nil || <-opened != place.Network {
		t.Errorf("Open: %v", err)
	}

	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "https://demo.test/api/v2/files/a%2Fb?c=d", nil)
	response, err := client.Demo().RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if seen, _ := io.ReadAll(response.Body); string(seen) != "demo.test/api/v2/files/a%2Fb?c=d" {
		t.Errorf("the demo space was asked for %s", seen)
	}

	var followed []int
	_ = client.Follow(t.Context(), func(status Status) { // it ends with the server
		followed = append(followed, status.Opens)
		if status.Opens == 0 {
			server.Publish(Status{Opens: 1})
		} else {
			_ = server.Close()
		}
	})
	if len(followed) != 2 {
		t.Errorf("the window was told %v", followed)
	}
}
