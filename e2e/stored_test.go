package e2e

import (
	"bytes"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/settings"
)

// The folder is a home as the first release wrote it. It must open whole for ever, so never edit it.
func TestAHomeOfFormatOneOpensWhole(t *testing.T) {
	t.Parallel()
	const change = "t2q6zvtaah"
	user := userAtLevel(t, settings.Write)
	stopOn(t, os.CopyFS(user.Dir, os.DirFS("testdata/home-format-1")))
	record := filepath.Join(user.Dir, "undo", "call-"+change+".json")
	saved, err := os.ReadFile(record)
	stopOn(t, err)
	stopOn(t, os.WriteFile(record, bytes.ReplaceAll(saved, []byte("https://space.example"), []byte(user.stand.URL)), 0o600))
	for _, key := range []string{"APP-5", "APP-6"} {
		user.stand.Do(demo.APIKey, http.MethodPatch, "/issues/"+key, url.Values{"priorityId": {"4"}})
	}

	user.Run("log").Want(t, 0, "kept_count", change, "APP-6", "can be undone")
	user.Run("undo", change).Want(t, 0, "Taken back: APP-5, APP-6.")
	user.Run("call", "get_issue", `{"issue":"APP-6"}`).Want(t, 0, `"priority":"Normal"`)
	user.Run("call", "--demo", "kept_count").Want(t, 0, "こんにちは 2")
}
