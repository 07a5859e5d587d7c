package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
)

func TestTypeScriptClientReadsAnIssue(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(harness.Root(), "e2e", "tsclient")
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err != nil {
		harness.Missing(t, "the TypeScript client", "run `scripts/npm-ci e2e/tsclient`")
	}
	stand, home, _ := userWithKeychain(t)
	home.Login(stand.URL, demo.APIKey)
	node := home.Using(harness.Node(t), filepath.Join(folder, "read-issue.mjs"))
	targets := map[string][]string{"stdio": {harness.HeadlessBinary(t)}, "http": {home.Serve().URL, harness.Token}}

	for _, protocol := range bothEras {
		for transport, target := range targets {
			t.Run(transport+" "+protocol, func(t *testing.T) {
				command := node.Command(append([]string{protocol, stand.URL + "/view/" + demo.ReviewIssue, transport}, target...)...)
				output := harness.Start(t, command).Wait()
				var seen struct {
					Protocol, Text    string
					Tools, Complaints []string
					Structured        any
				}
				if err := json.Unmarshal([]byte(output.Stdout), &seen); err != nil || output.ExitCode != 0 {
					t.Fatalf("%v\n%s", err, output.Text())
				}
				if seen.Protocol != protocol || !slices.Contains(seen.Tools, "get_issue_context") || len(seen.Complaints) > 0 {
					t.Errorf("protocol %s, tools %v, complaints %v", seen.Protocol, seen.Tools, seen.Complaints)
				}
				harness.WantText(t, seen.Text, reviewIssueSummary, `"partial":false`)
				var fromText any
				harness.Result{Text: seen.Text}.Decode(t, &fromText)
				if diff := cmp.Diff(fromText, seen.Structured); diff != "" {
					t.Errorf("the structured copy differs from the text:\n%s", diff)
				}
				if last := newestEntry(t, home); last.Client != "typescript-client" || last.Transport != transport ||
					last.Target != demo.ReviewIssue || last.Outcome != activity.OK {
					t.Errorf("the log shows %+v", last)
				}
			})
		}
	}
}
