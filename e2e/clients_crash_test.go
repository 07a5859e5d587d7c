package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/e2e/harness"
)

// killWhileWriting ends an edit, as kill -9 does, the moment a matching file appears.
// It reports whether that was before the edit finished by itself.
func killWhileWriting(home *harness.Home, pattern string) bool {
	edit := home.Start("config", "cursor", "--install")
	for edit.Running() {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			edit.Kill()
		}
	}
	return edit.Wait().ExitCode != 0
}

func TestConfigSurvivesAKillInTheMiddleOfAnEdit(t *testing.T) {
	before := `{"history": "` + strings.Repeat("long enough to take a while ", 20_000) + `"}`
	for moment, pattern := range map[string]string{
		"writing the backup":   ".mcp.json.backlog-mcp.bak.*",
		"between the two":      "mcp.json.backlog-mcp.bak",
		"writing the new file": ".mcp.json.[0-9]*",
	} {
		t.Run(moment, func(t *testing.T) {
			for range 20 { // on a busy machine the edit can win the race
				home := harness.NewHome(t)
				file := newCursorFile(t, home, before)
				if !killWhileWriting(home, filepath.Join(filepath.Dir(file.path), pattern)) {
					continue
				}
				left := file.text()
				if backup, err := os.ReadFile(file.path + ".backlog-mcp.bak"); string(backup) != before && (err == nil || left != before) {
					t.Errorf("the backup has %d of %d bytes: %v", len(backup), len(before), err)
				}
				home.MustRun("config", "cursor", "--install")
				after := file.text()
				if left != before && left != after {
					t.Errorf("the kill left %d bytes, neither the old file nor the new", len(left))
				}
				if !strings.HasPrefix(after, strings.TrimSuffix(before, "}")) || parseCursorEntry(t, after).Command == "" {
					t.Error("a second run did not finish the edit")
				}
				return
			}
			t.Skip("every edit finished before it could be killed")
		})
	}
}
