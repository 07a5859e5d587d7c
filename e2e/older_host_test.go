package e2e

import (
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
)

var olderHost = demo.Quirks{KeyInQueryOnly: true, NoRelatedIssues: true, NoDocumentCount: true}

func TestLoginLearnsOnceThatAHostNeedsTheKeyInTheAddress(t *testing.T) {
	t.Parallel()
	stand, home, _ := userWithKeychain(t)
	stand.SetQuirks(olderHost)
	home.Login(stand.URL, demo.APIKey)
	stand.ResetRequests()
	context := home.MustRun("call", "get_issue_context", `{"backlog_url":"APP-3"}`)
	harness.WantText(t, context, reviewIssueSummary, `"partial":false`)
	for _, request := range stand.Requests() {
		if !request.Query.Has("apiKey") {
			t.Errorf("the header was tried again: %s", request.Path)
		}
	}

	stand.Inject(demo.Fault{Kind: demo.EchoHTML})
	failed := home.Run("call", "get_issue", reviewIssueJSON)
	if strings.Contains(failed.Text(), demo.APIKey) || len(home.FilesContaining(demo.APIKey)) > 0 {
		t.Errorf("the key is in an error or a file: %s", failed.Text())
	}
}

func TestAFullCheckOfAnOlderHostFromTheEnvironment(t *testing.T) {
	t.Parallel()
	stand := demotest.Start(t, demo.Options{Quirks: olderHost})
	home := doctorHome(t, stand.Env()...)
	output := home.Run("doctor", "--full")
	output.Want(t, 0, "get_issue_context works", "search works", "too old to take the API key in a header")
	for _, private := range []string{demo.APIKey, stand.Host, home.UserDir, demo.MyName} {
		if strings.Contains(output.Text(), private) {
			t.Errorf("the report holds %q:\n%s", private, output.Text())
		}
	}
	t.Logf("%d requests", stand.Stats().Requests)
}
