package doctor

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/worker"
	"backlog-mcp/settings"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild()
	os.Exit(m.Run())
}

// livelySpace has something to settle every assumption with.
func livelySpace(t *testing.T, options demo.Options) *demo.Server {
	t.Helper()
	// 01:00 in Tokyo, when it is still yesterday in UTC.
	now := time.Now().Truncate(24 * time.Hour).Add(-8 * time.Hour)
	options.Now = func() time.Time { return now }
	if options.RateLimits == (demo.RateLimits{}) {
		options.RateLimits = demo.NoRateLimits()
	}
	space := demo.New(options)
	emma := space.As(demo.ColleagueID)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		now = now.Add(time.Minute)
	}
	must(emma.BulkUpdate([]string{"APP-7", "APP-8"}, "statusId=4"))
	must(emma.Update("APP-5", "priorityId=4"))
	id, err := emma.Comment("APP-5", "before")
	must(err)
	must(emma.EditComment("APP-5", id, "after"))
	_, err = emma.Comment("APP-6", "new")
	must(err)
	return space
}

// connect logs in to the handler from a home folder that has no AI client.
func connect(t *testing.T, handler http.Handler) *host.Host {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	rig := catalogtest.Start(t, demo.Options{})
	rig.Configure(func(s *settings.Settings) { s.Spaces = nil })
	h := &host.Host{Store: rig.Store, Log: rig.Pipeline.Log(), Spaces: rig.Spaces, Pipeline: rig.Pipeline}
	if _, err := h.Spaces.Login(t.Context(), server.URL, demo.APIKey, true); err != nil {
		t.Fatal(err)
	}
	// The port check then meets the test's own server, and no other program.
	err := h.Store.Update(func(s *settings.Settings) error {
		s.Port = server.Listener.Addr().(*net.TCPAddr).Port
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return h
}

func about(checks []Check, topic string) []Check {
	return slices.DeleteFunc(slices.Clone(checks), func(check Check) bool { return check.Topic != topic })
}

func has(checks []Check, code string) bool {
	return slices.ContainsFunc(checks, func(check Check) bool { return check.Code == code })
}

func wantEveryToolToWork(t *testing.T, checks []Check) {
	t.Helper()
	tools := about(checks, "tool")
	if len(tools) < 18 || slices.ContainsFunc(tools, func(check Check) bool { return check.Code != "tool_ok" }) {
		t.Errorf("not every tool works; a new argument may need a value in valuesFor:\n%s", Report(checks))
	}
}

func TestAFullCheckOnlyReadsAndNamesNothing(t *testing.T) {
	space := livelySpace(t, demo.Options{})
	h := connect(t, space)
	var done, total int
	checks := RunFull(t.Context(), h, func(d, t int) { done, total = d, t })
	report := Report(checks)
	t.Logf("%d requests\n%s", space.Stats().Requests, report)

	wantEveryToolToWork(t, checks)
	for _, assumed := range assumptions() {
		if !has(checks, assumed.code+"_holds") {
			t.Errorf("%s does not hold", assumed.code)
		}
	}
	if !has(checks, "shapes_ok") || done != total || total == 0 {
		t.Errorf("step %d of %d", done, total)
	}
	private := []string{demo.APIKey, "127.0.0.1", h.Store.Home(), demo.MyName, demo.ColleagueName, "Hoshi", "APP", "SHOP", demo.SecretMarker}
	for _, word := range private {
		if strings.Contains(report, word) {
			t.Errorf("the report holds %q", word)
		}
	}
	for _, request := range space.Requests() {
		if request.Method != http.MethodGet {
			t.Errorf("sent %+v", request)
		}
	}
}

func TestAFullCheckTellsEachWayThatASpaceCanDiffer(t *testing.T) {
	for code, quirks := range map[string]demo.Quirks{
		"priority_order":     {HighPriorityLast: true},
		"empty_order":        {EmptyDatesLast: true},
		"pull_request_order": {PullRequestsOldestFirst: true},
		"offset":             {MaxOffset: 5},
		"comment_bounds":     {InclusiveCommentBounds: true},
		"id_filter":          {IgnoresIssueIDs: true},
		"all_projects":       {IssueListNeedsProject: true},
		"day_zone":           {DaysInUTC: true},
		"last_day":           {UntilExcludesDay: true},
		"calendar_dates":     {LocalMidnightDates: true},
		"comment_updates":    {CommentKeepsUpdated: true},
		"edit_is_silent":     {EditMovesUpdated: true},
		"bulk_old_values":    {BulkOmitsOldValues: true},
		"feed_reach":         {FeedLength: 50},
		"wiki_list":          {WikiListHasBodies: true},
		"key_header":         {KeyInQueryOnly: true},
		"related_issues":     {NoRelatedIssues: true},
		"document_count":     {NoDocumentCount: true},
		"rate_limits":        {NoRateLimit: true},

		"feed_bounds notification_bounds":  {InclusiveIDBounds: true},
		"order priority_order empty_order": {IgnoresOrder: true},
	} {
		t.Run(code, func(t *testing.T) {
			checks := RunFull(t.Context(), connect(t, livelySpace(t, demo.Options{Quirks: quirks})), nil)
			for _, assumed := range assumptions() {
				if has(checks, assumed.code+"_fails") != slices.Contains(strings.Fields(code), assumed.code) {
					t.Errorf("the verdict on %s is wrong:\n%s", assumed.code, Report(about(checks, "backlog")))
				}
			}
		})
	}
}

func TestAnOldHostIsNoFault(t *testing.T) {
	old := demo.Quirks{KeyInQueryOnly: true, NoRelatedIssues: true, NoDocumentCount: true, NoRateLimit: true}
	space := livelySpace(t, demo.Options{Quirks: old})
	h := connect(t, space)
	space.ResetRequests()
	checks := RunFull(t.Context(), h, nil)
	wantEveryToolToWork(t, checks)
	for _, request := range space.Requests() {
		if strings.HasPrefix(request.Path, "/users") && !request.Query.Has("apiKey") {
			t.Errorf("what login learned was forgotten: %+v", request)
		}
	}
}

func TestAFullCheckNamesAFieldOfAnotherTypeAndAFailingTool(t *testing.T) {
	space := livelySpace(t, demo.Options{Quirks: demo.Quirks{HoursAsText: true, NoWikis: true}})
	space.Inject(demo.Fault{Path: "/users/*/watchings", Status: 400, Body: `{"errors":[{"code":7,"message":"Hoshi"}]}`})
	report := Report(RunFull(t.Context(), connect(t, space), nil))
	for _, want := range []string{"Issue.estimatedHours: string", "get_watching_list_items fails", "Cause: rejected", "get_wiki was not tried"} {
		if !strings.Contains(report, want) || strings.Contains(report, "Hoshi") {
			t.Errorf("want %q and no name in:\n%s", want, report)
		}
	}
}

// statusNoter counts the replies that say that the rate limit was passed.
type statusNoter struct {
	http.ResponseWriter
	overLimit *atomic.Int32
}

func (w statusNoter) WriteHeader(status int) {
	if status == http.StatusTooManyRequests {
		w.overLimit.Add(1)
	}
	w.ResponseWriter.WriteHeader(status)
}

func TestAFullCheckStaysInsideTheFreePlan(t *testing.T) {
	space := livelySpace(t, demo.Options{Bulk: 300, RateLimits: demo.FreePlan(time.Second)})
	var overLimit atomic.Int32
	h := connect(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { space.ServeHTTP(statusNoter{w, &overLimit}, r) }))
	checks := RunFull(t.Context(), h, nil)
	wantEveryToolToWork(t, checks)
	searches := slices.DeleteFunc(space.Requests(), func(request demo.Request) bool {
		return !slices.Contains([]string{"/issues", "/issues/count", "/wikis"}, request.Path)
	})
	// Two windows of the free plan are a minute of waiting.
	if overLimit.Load() > 0 || len(searches) > 2*15 || space.Stats().Requests-len(searches) > 2*60 {
		t.Errorf("%d requests, %d searches, %d over the limit", space.Stats().Requests, len(searches), overLimit.Load())
	}
}

func TestAFullCheckKeepsOutOfHiddenProjects(t *testing.T) {
	space := livelySpace(t, demo.Options{})
	h := connect(t, space)
	err := h.Store.Update(func(s *settings.Settings) error {
		s.Spaces[0].Access.Projects = map[int64]settings.Level{demo.AppProjectID: settings.Hidden}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	RunFull(t.Context(), h, nil)
	for _, request := range space.Requests() {
		if asked := request.Path + request.Query.Encode(); strings.Contains(asked, "APP") || strings.Contains(asked, "=101&") {
			t.Errorf("sent %+v", request)
		}
	}
}
