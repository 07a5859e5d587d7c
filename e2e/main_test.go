// Package e2e tests the built program from outside, as its users and their AI clients meet it.
package e2e

import (
	"net/http"
	"slices"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	reviewIssueSummary = "Login fails after the app returns from the background"
	reviewIssueJSON    = `{"issue":"` + demo.ReviewIssue + `"}`
)

var (
	reviewIssueArgs = harness.Args{"issue": demo.ReviewIssue}
	bothEras        = []string{harness.Legacy, harness.Modern}
)

// userWithSpace returns a new space, and a user whose environment names it.
func userWithSpace(t *testing.T, env ...string) (*demotest.Stand, *harness.Home) {
	t.Helper()
	stand := demotest.Start(t, demo.Options{RateLimits: demo.NoRateLimits()})
	return stand, harness.NewHome(t, stand.Env()...).With(env...)
}

// userWithKeychain returns a new space, and a user who has yet to log in to it.
func userWithKeychain(t *testing.T) (*demotest.Stand, *harness.Home, *harness.Session) {
	t.Helper()
	stand, session := demotest.Start(t, demo.Options{RateLimits: demo.NoRateLimits()}), harness.NewSession(t)
	return stand, harness.NewHome(t, "SSL_CERT_FILE="+stand.CertFile).With(session.Env()...), session
}

func newestEntry(t *testing.T, home *harness.Home) activity.Entry {
	t.Helper()
	entries := home.Entries()
	if len(entries) == 0 {
		t.Fatal("the log is empty")
	}
	return entries[len(entries)-1]
}

func writesReceived(stand *demotest.Stand) int {
	return len(slices.DeleteFunc(stand.Requests(), func(request demo.Request) bool { return request.Method == http.MethodGet }))
}

func stopOn(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
