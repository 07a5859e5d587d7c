//go:build wine

package windows

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

func TestTwoProcessesShareTheIndex(t *testing.T) {
	space, user := userAtLevel(t, settings.Read, demo.Options{Bulk: 150})
	user.Update(func(s *settings.Settings) { s.Indexes = map[string]settings.Index{s.Spaces[0].URL: {}} })
	clients := []*harness.Client{user.Stdio(), user.Stdio()}
	user.MustRun("index", "sync")

	random := rand.New(rand.NewPCG(1, 2))
	for range 8 {
		for range 5 {
			space.RandomChange(random, demo.BulkProjectID)
		}
		want := fmt.Sprintf("[[%d]]", len(space.Issues()))
		var readers sync.WaitGroup
		for _, client := range clients {
			readers.Go(func() {
				answer, err := client.Try(t.Context(), "query", harness.Args{"sql": "SELECT count(*) FROM issues"})
				if err != nil || !strings.Contains(answer.Text, want) {
					t.Errorf("want %s, got %s, %v", want, answer.Text, err)
				}
			})
		}
		readers.Wait()
	}
	harness.WantText(t, clients[0].MustCall("search", harness.Args{"query": "logged out after switching apps"}).Text, demo.ReviewIssue)
	if files := user.FilesContaining(reviewSummary); slices.ContainsFunc(files, isIndexFile) {
		t.Errorf("Backlog's text is readable in %s", files)
	}

	// Windows cannot delete a file that is open, and both servers still run.
	user.MustRun("index", "off")
	must(t, filepath.WalkDir(user.Dir, func(path string, _ os.DirEntry, err error) error {
		if info, statErr := os.Stat(path); statErr == nil && isIndexFile(path) && info.Size() > 0 && !info.IsDir() {
			t.Errorf("%s is left", path)
		}
		return err
	}))
	for _, client := range clients {
		if warnings := client.Process.Stderr(); warnings != "" {
			t.Errorf("a server warned: %.1000s", warnings)
		}
	}
}

func isIndexFile(path string) bool { return filepath.Base(filepath.Dir(path)) == "index" }
