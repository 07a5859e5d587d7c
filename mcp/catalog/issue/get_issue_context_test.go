package issue_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/settings"
)

type issueComment struct {
	ID      int64
	Content string
	Changes []struct{ Field, From, To, Diff string }
}

type issueInContext struct {
	Issue         struct{ Key, Description string }
	Comments      []issueComment
	ChangeLogs    []issueComment `json:"change_logs"`
	Relationships struct {
		Parent            *struct{ Key string }
		Children, Related []struct{ Key string }
	}
	Retrieval struct {
		SourceURL         string `json:"source_url"`
		Partial           bool
		CommentsTruncated bool `json:"comments_truncated"`
		Warnings          []string
	}
}

type issueThreadPart struct {
	Total    int
	Comments []issueComment
}

func contextOf(rig *catalogtest.Rig, issue string) issueInContext {
	return catalogtest.Get[issueInContext](rig, "get_issue_context", catalogtest.Args{"backlog_url": issue})
}

// cursorIn returns the cursor that a warning gives.
func cursorIn(warning string) string {
	_, rest, _ := strings.Cut(warning, "cursor ")
	cursor, _, _ := strings.Cut(rest, " ")
	return cursor
}

func TestIssueContextHasEveryPart(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	got := contextOf(rig, demo.ReviewIssue)
	if family := fmt.Sprint(got.Relationships.Parent, got.Relationships.Children, got.Relationships.Related); family != "&{APP-1} [{APP-4} {APP-5} {APP-6}] [{APP-7} {APP-8}]" {
		t.Errorf("relationships: %s", family)
	}
	var ids []int64
	for _, list := range [][]issueComment{got.Comments, got.ChangeLogs} {
		if !slices.IsSortedFunc(list, func(a, b issueComment) int { return int(a.ID - b.ID) }) {
			t.Errorf("not oldest first: %v", list)
		}
		for _, comment := range list {
			ids = append(ids, comment.ID)
		}
	}
	catalogtest.WantEachOnce(t, slices.Compact(slices.Sorted(slices.Values(ids))), demo.ReviewComments)
	if got.Retrieval.Partial || got.Retrieval.SourceURL != rig.URL+"/view/APP-3" {
		t.Errorf("retrieval: %+v", got.Retrieval)
	}
	result := rig.Call("get_issue_context", `{"backlog_url":"APP-3"}`)
	catalogtest.Contains(t, result.Text, `-- [ ] A failed refresh is retried once\n+- [ ] A failed refresh is never`,
		`{"field":"due_date","from":"`+catalogtest.TokyoDay(-3), `"created":"`+catalogtest.TokyoDay(-12)+` 09:30"`, `"Severity":"Critical"`,
		`"pull_requests":[{"pull_request":"APP/mobile-app#2"`, "🎉")
	if !result.Structured || strings.Contains(result.Text, "hoshi.example") {
		t.Errorf("structured %v: %s", result.Structured, result.Text)
	}
	catalogtest.Contains(t, rig.OK("get_issue_context", `{"backlog_url":"SHOP-5"}`),
		`"comments":[],"change_logs":[],"relationships":{"parent":null,"children":[],"related":[]}`, `"partial":false,"comments_truncated":false,"warnings":[]`)
}

func TestPastedReferencesNameTheSameIssue(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for name, argument := range map[string]string{"get_issue_context": "backlog_url", "get_issue": "issue", "get_issue_comments": "issue"} {
		want := rig.OK(name, catalogtest.Args{argument: "APP-3"})
		for _, ref := range []any{"app-3", "ＡＰＰ－３", " APP-3 ", "APP-3/single-refresh", "feature/fix_app-3-utf-8", rig.URL + "/view/APP-3?x=1#comment-9", demo.ReviewIssueID} {
			if got := rig.OK(name, catalogtest.Args{argument: ref}); got != want {
				t.Errorf("%s %v gave %.200s", name, ref, got)
			}
		}
		rig.Fails(name, catalogtest.Args{argument: "APP-999"}, "APP-999")
		rig.Fails(name, catalogtest.Args{argument: "APP-3-and-SHOP-1"}, "APP-3, SHOP-1")
		for _, alias := range []string{"issue", "backlog_url"} {
			if got := rig.OK(name, catalogtest.Args{alias: "APP-3"}); got != want {
				t.Errorf("%s with %s gave %.200s", name, alias, got)
			}
		}
	}
}

func TestAURLThatIsNoIssueOfTheSpaceSendsNothing(t *testing.T) {
	t.Parallel()
	rig, other := catalogtest.Start(t, demo.Options{}), "https://other.backlog.example/view/APP-3"
	for _, url := range []string{other, rig.URL + "/issues/APP-3", rig.URL + "/projects/APP", rig.URL + "/view/APP-3/more", strings.Replace(rig.URL, "http:", "https:", 1) + "/view/APP-3"} {
		rig.Fails("get_issue_context", catalogtest.Args{"backlog_url": url}, "URL")
	}
	if paths := catalogtest.AskedPaths(rig); paths != "" {
		t.Errorf("requested %s", paths)
	}
}

func TestAFailedPartMakesTheContextPartial(t *testing.T) {
	t.Parallel()
	for path, warning := range map[string]string{
		"/issues/*/comments": "Comments could not be read", "/issues/*/relatedIssues": "Related issues are missing",
		"/issues": "Children are missing", "/issues/1*": "The parent is missing", "/space": "times are in UTC",
	} {
		rig := catalogtest.Start(t, demo.Options{})
		rig.Inject(demo.Fault{Path: path, Status: 403})
		got := contextOf(rig, "APP-3")
		if !got.Retrieval.Partial || got.Issue.Key != "APP-3" || got.Retrieval.CommentsTruncated != (len(got.Comments) == 0) {
			t.Errorf("%s: %+v", path, got.Retrieval)
		}
		catalogtest.Contains(t, strings.Join(got.Retrieval.Warnings, " "), warning)
	}
}

func TestContextOfABacklogThatCannotCountChildren(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	rig.Inject(demo.Fault{Path: "/issues/APP-3", Times: 1, Status: 400, Body: `{"errors":[{"message":"error.unknownParameter : expand[]","code":7}]}`})
	if got := contextOf(rig, "APP-3"); len(got.Relationships.Children) != 3 || got.Retrieval.Partial {
		t.Errorf("%+v", got.Relationships)
	}
}

func TestALongThreadIsReadToItsEnd(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Scale: 4})
	got := contextOf(rig, demo.LongThreadIssue)
	if len(got.Comments) <= 200 || !got.Retrieval.CommentsTruncated || !got.Retrieval.Partial {
		t.Fatalf("%d comments, %+v", len(got.Comments), got.Retrieval)
	}
	var rest []issueComment
	arguments := catalogtest.Args{"issue": demo.LongThreadIssue, "cursor": cursorIn(got.Retrieval.Warnings[0])}
	for _, part := range catalogtest.FollowNext[issueThreadPart](t, rig, "get_issue_comments", arguments) {
		rest = append(rest, part.Comments...)
	}
	const total = 4 * demo.LongThreadComments
	start, end := got.Comments[:total-len(rest)], got.Comments[total-len(rest):]
	wantBuilds(t, slices.Concat(start, rest), 1, total)
	wantBuilds(t, end, total-len(end)+1, total)
	if len(start) < 50 || len(end) < len(start) {
		t.Errorf("kept the first %d and the last %d", len(start), len(end))
	}

	for n := range 150 {
		catalogtest.ActAs(t, rig, demo.APIKey, "POST", "/issues/SHOP-5/comments", "content", fmt.Sprintf("Build %d: passed.", n+1))
	}
	if got = contextOf(rig, "SHOP-5"); got.Retrieval.Partial {
		t.Errorf("%+v", got.Retrieval)
	}
	wantBuilds(t, got.Comments, 1, 150)
}

func wantBuilds(t *testing.T, comments []issueComment, first, last int) {
	t.Helper()
	if len(comments) != last-first+1 {
		t.Fatalf("%d comments, want builds %d to %d", len(comments), first, last)
	}
	for i, comment := range comments {
		if !strings.HasPrefix(comment.Content, fmt.Sprintf("Build %d:", first+i)) {
			t.Fatalf("comment %d is %q", i, comment.Content)
		}
	}
}

func TestCommentsFromTheStartOrOnlyTheNewest(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Scale: 3})
	const total = 3 * demo.LongThreadComments
	for last, first := range map[int]int{0: 1, 3: total - 2, 100: total - 99, 500: total - 499, 5000: 1} {
		var comments []issueComment
		for _, part := range catalogtest.FollowNext[issueThreadPart](t, rig, "get_issue_comments", catalogtest.Args{"issue": "APP-9", "last": last}) {
			if comments = append(comments, part.Comments...); part.Total != total {
				t.Errorf("total %d", part.Total)
			}
		}
		wantBuilds(t, comments, first, total)
	}
}

func TestTheLongestTextsComeWholeInParts(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	var text strings.Builder
	for n := range 2000 {
		fmt.Fprintf(&text, "%d: 請求書の\"金額\"を確認して、記録します。\n", n)
	}
	comment, _, _ := strings.Cut(text.String(), "\n1800:")
	description := text.String() + "以上"
	key := catalogtest.AddAppTask(t, rig, "description", description)
	catalogtest.ActAs(t, rig, demo.APIKey, "POST", "/issues/"+key+"/comments", "content", comment)

	got := contextOf(rig, key)
	if len(got.Retrieval.Warnings) != 2 || !got.Retrieval.CommentsTruncated || !strings.HasSuffix(got.Issue.Description, "\n") {
		t.Fatalf("%+v", got.Retrieval)
	}
	read := got.Issue.Description
	for _, part := range catalogtest.FollowNext[struct{ Description string }](t, rig, "get_issue", catalogtest.Args{"issue": key, "cursor": cursorIn(got.Retrieval.Warnings[0])}) {
		read += part.Description
	}
	for _, part := range catalogtest.FollowNext[issueThreadPart](t, rig, "get_issue_comments", catalogtest.Args{"issue": key, "cursor": cursorIn(got.Retrieval.Warnings[1])}) {
		read += part.Comments[0].Content
	}
	if read != description+comment {
		t.Errorf("read %d bytes of %d", len(read), len(description+comment))
	}
	catalogtest.ActAs(t, rig, demo.APIKey, "PATCH", "/issues/"+key, "description", "New start\n"+description)
	rig.Fails("get_issue", catalogtest.Args{"issue": key, "cursor": cursorIn(got.Retrieval.Warnings[0])}, "has changed")
}

func TestMoreChildrenThanFitAreNamedInAWarning(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for range 150 {
		catalogtest.AddAppTask(t, rig, "parentIssueId", demo.ReviewIssueID)
	}
	got := contextOf(rig, "APP-3")
	if !got.Retrieval.Partial || got.Retrieval.CommentsTruncated {
		t.Errorf("%+v", got.Retrieval)
	}
	catalogtest.Contains(t, strings.Join(got.Retrieval.Warnings, " "), "get_issues with parent APP-3")
}

func TestIssueAloneNamesItsParent(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.Contains(t, rig.OK("get_issue", `{"issue":"APP-4"}`), `"parent":"APP-3"`, `"resolution":"Fixed"`, `"actual_hours":5.5`, `"url":"`+rig.URL+`/view/APP-4"`)
}

func TestTheContextFitsItsOutputSchema(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	only := pipeline.Filter{Only: []string{"get_issue_context"}}
	if listed := rig.Pipeline.List(t.Context(), only)[0].OutputSchema; listed != nil {
		t.Errorf("listed unasked: %s", listed)
	}
	only.OutputSchemas = true
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource("context", catalogtest.DecodeAs[any](t, rig.Pipeline.List(t.Context(), only)[0].OutputSchema)))
	schema := compiler.MustCompile("context")
	for _, key := range []string{"APP-3", "APP-9", "SHOP-5"} {
		must(t, schema.Validate(catalogtest.Get[any](rig, "get_issue_context", catalogtest.Args{"issue": key})))
	}
	if schema.Validate(map[string]any{"issue": "APP-3"}) == nil {
		t.Error("the schema takes anything")
	}
}

func TestOnlyWholeTextsOfOnesOwnHaveAVersion(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	rig.Allow(settings.Write)
	type versioned struct {
		ID          int64
		By          string
		TextVersion string `json:"text_version"`
		Comments    []versioned
	}
	for _, name := range []string{"get_issue", "get_issue_context"} {
		read := catalogtest.Get[versioned](rig, name, `{"issue":"APP-3"}`)
		rig.OK("update_issue", catalogtest.Args{"issues": "APP-3", "description": "Read by " + name, "text_version": read.TextVersion})
		rig.Fails("update_issue", catalogtest.Args{"issues": "APP-3", "description": "Stale", "text_version": read.TextVersion}, "would lose")
		long := catalogtest.AddAppTask(t, rig, "description", strings.Repeat("長い説明です。\n", 8000))
		if cut := catalogtest.Get[versioned](rig, name, catalogtest.Args{"issue": long}); cut.TextVersion != "" {
			t.Errorf("%s gave a version for a cut text", name)
		}
	}
	var own int
	for _, comment := range catalogtest.Get[versioned](rig, "get_issue_context", `{"issue":"APP-3"}`).Comments {
		if (comment.TextVersion != "") != (comment.By == demo.MyName) {
			t.Errorf("%+v", comment)
		}
		if comment.TextVersion != "" {
			own++
			rig.OK("update_issue_comment", catalogtest.Args{"issue": "APP-3", "comment_id": comment.ID, "content": "New", "text_version": comment.TextVersion})
		}
	}
	if own == 0 {
		t.Error("no comment has a version")
	}
}

func TestAKeywordFindsCommentsInALongThread(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{Scale: 3})
	_, err := rig.As(demo.ColleagueID).Comment("APP-9", strings.Repeat("A line of a log.\n", 500)+"Build 333: see above")
	must(t, err)
	found := rig.OK("get_issue_comments", `{"issue":"APP-9","keyword":"ｂｕｉｌｄ 333:"}`)
	catalogtest.Contains(t, found, `"matches":2`, `"content":"Build 333:`, `"lines":"501: Build 333: see above"`)
	if len(found) > 1000 {
		t.Errorf("%d bytes", len(found))
	}
}

func TestInvisibleCharactersDoNotReachTheModel(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	key := catalogtest.AddAppTask(t, rig, "description", "Fine\u2066\u2069\u202e ❤\ufe0f")
	got := catalogtest.Get[map[string]any](rig, "get_issue", catalogtest.Args{"issue": key})
	if got["description"] != "Fine ❤\ufe0f" || !strings.HasPrefix(fmt.Sprint(got["text_note"]), "3 invisible") {
		t.Errorf("%+q", got)
	}
}
