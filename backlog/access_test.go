package backlog_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
)

func hideSecret(project backlog.Project) bool { return project.ID != demo.SecretProjectID }

func TestNoPathOfAHiddenProjectIsReadOrWritten(t *testing.T) {
	stand, client := start(t, demo.Options{})
	session := client.Session(backlog.Guard{Shows: hideSecret})
	for _, path := range []string{
		"/projects/SECRET", "/projects/secret/users", fmt.Sprint("/projects/", demo.SecretProjectID, "/versions"), "/issues/SECRET-1/comments",
		fmt.Sprint("/issues/", demo.SecretIssueID), fmt.Sprint("/issues/", demo.SecretIssueID, "/attachments"), fmt.Sprint("/wikis/", demo.SecretWikiID, "/history"),
		"/documents/" + demo.SecretDocumentID, fmt.Sprint("/watchings/", demo.SecretWatchingID), "/activities/1", "/space/diskUsage", "/stars",
	} {
		if file, err := session.Download(t.Context(), path, 1<<20); err == nil {
			t.Errorf("%s was read: %s", path, file.Data)
		}
		if _, err := backlog.Send[struct{}](t.Context(), client.Sender(session, anywhere), backlog.Write{Method: http.MethodDelete, Path: path}); err == nil {
			t.Errorf("%s was deleted", path)
		}
	}
	for _, request := range stand.Requests() {
		if request.Method != http.MethodGet {
			t.Errorf("sent %s %s", request.Method, request.Path)
		}
	}
}

func TestHiddenReadsAsMissing(t *testing.T) {
	_, client := start(t, demo.Options{})
	session := client.Session(backlog.Guard{Shows: hideSecret})
	words := map[string]bool{}
	for _, ref := range []string{"SECRET-1", "SECRET-999", "NOPE-1", fmt.Sprint(demo.SecretIssueID), "999"} {
		_, err := session.Issue(t.Context(), ref)
		if !backlog.IsMissing(err) {
			t.Fatalf("%s: %v", ref, err)
		}
		words[strings.ReplaceAll(err.Error(), ref, "")] = true
	}
	if len(words) != 1 {
		t.Errorf("the errors differ: %v", words)
	}
}

func TestListsAndCountsLeaveOutAHiddenProject(t *testing.T) {
	_, client := start(t, demo.Options{})
	ctx, all := t.Context(), url.Values{"count": {"100"}}
	text := func(value any, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintf("%+v", value)
	}
	for name, read := range map[string]func(*backlog.Session) string{
		"projects":      func(s *backlog.Session) string { return text(s.Projects().All(ctx)) },
		"search":        func(s *backlog.Session) string { return text(s.Issues(ctx, all)) },
		"related":       func(s *backlog.Session) string { return text(s.RelatedIssues(ctx, demo.IssueRelatedToSecret)) },
		"documents":     func(s *backlog.Session) string { return text(s.Documents(ctx, url.Values{"offset": {"0"}})) },
		"notifications": func(s *backlog.Session) string { return text(s.Notifications(ctx, all)) },
		"watchings":     func(s *backlog.Session) string { return text(s.Watchings(ctx, demo.MyID, all)) },
		"activities":    func(s *backlog.Session) string { return text(s.SpaceActivities(ctx, all)) },
	} {
		if !strings.Contains(read(client.Session(backlog.Guard{ShowsAll: true})), demo.SecretMarker) {
			t.Errorf("%s: the demo has nothing to hide here", name)
		}
		if strings.Contains(read(client.Session(backlog.Guard{Shows: hideSecret})), demo.SecretMarker) {
			t.Errorf("%s shows the hidden project", name)
		}
	}
	count, err := client.Session(backlog.Guard{Shows: hideSecret}).CountIssues(ctx, url.Values{"keyword": {demo.SecretMarker}})
	if count != 0 || err != nil {
		t.Errorf("counted %d, %v", count, err)
	}
}

func TestWriteIsCheckedAgainstTheProjectOfItsPath(t *testing.T) {
	stand, client := start(t, demo.Options{})
	errNo := errors.New("no")
	var asked string
	guarded := client.Sender(client.Session(backlog.Guard{ShowsAll: true}), func(project backlog.Project) error {
		asked = project.Key
		return errNo
	})
	if err := comment(t.Context(), guarded, fmt.Sprint(demo.SecretIssueID), "x"); !errors.Is(err, errNo) || asked != demo.SecretProject {
		t.Errorf("asked about %q, %v", asked, err)
	}
	for _, request := range stand.Requests() {
		if request.Method != http.MethodGet {
			t.Errorf("sent %s %s", request.Method, request.Path)
		}
	}
}

func TestAGuardThatSaysNothingShowsNothing(t *testing.T) {
	space := demo.New(demo.Options{})
	client := backlog.NewClient(demo.URL, func(context.Context) (string, error) { return demo.APIKey, nil }, space.Transport())
	defer client.Close()
	if issue, err := client.Session(backlog.Guard{}).Issue(t.Context(), "APP-3"); backlog.KindOf(err) != backlog.Hidden {
		t.Errorf("got %q, %v", issue.Summary, err)
	}
}
