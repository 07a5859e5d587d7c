package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/approval/approvaltest"
)

// scales are the usual size and ten times it.
var scales = []int{1, 10}

// sample is a call to time. In arguments, $N counts the calls, so that each write has work to do.
// $VERSION is the text_version that the last answer gave.
type sample struct {
	tool, note, arguments string
	admin                 bool
}

// samples aim at whatever grows with the space. Reads come first, and later writes change what earlier ones made.
var samples = []sample{
	{tool: "get_issue_context", arguments: `{"backlog_url":"BULK-2"}`},
	{tool: "get_issue_context", note: "long thread", arguments: `{"backlog_url":"APP-9"}`},
	{tool: "get_issue", arguments: `{"issue":"BULK-2"}`},
	{tool: "get_issue_comments", arguments: `{"issue":"APP-9"}`},
	{tool: "get_issues", arguments: `{"assignee":"me","status":"not closed"}`},
	{tool: "get_issues", note: "grouped", arguments: `{"project":"BULK","group_by":["assignee","status"]}`},
	{tool: "search", note: "no index", arguments: `{"query":"logged out after switching apps"}`},
	{tool: "get_project_list", arguments: `{}`},
	{tool: "get_project", arguments: `{"project":"BULK"}`},
	{tool: "get_space_activities", arguments: `{"period":"last 7 days"}`},
	{tool: "get_notifications", arguments: `{"all":true}`},
	{tool: "get_watching_list_items", arguments: `{}`},
	{tool: "get_myself", arguments: `{}`},
	{tool: "get_users", arguments: `{}`},
	{tool: "get_wiki_pages", arguments: `{}`},
	{tool: "get_wiki", arguments: fmt.Sprintf(`{"wiki":%d}`, demo.LongWikiID)},
	{tool: "get_documents", arguments: `{}`},
	{tool: "get_document", arguments: fmt.Sprintf(`{"document":%q}`, demo.DesignDocumentID)},
	{tool: "get_pull_requests", arguments: `{}`},
	{tool: "get_pull_request", arguments: `{"pull_request":"APP/mobile-app#2"}`},
	{tool: "get_attachment", note: "2 MB log", arguments: fmt.Sprintf(`{"source":"APP-3","name":%q}`, demo.LogFile)},
	{tool: "get_attachment", note: "image", arguments: fmt.Sprintf(`{"source":"APP-3","name":%q}`, demo.ScreenshotFile)},
	{tool: "get_attachment", note: "workbook", arguments: fmt.Sprintf(`{"source":"APP-3","name":%q}`, demo.WorkbookFile)},

	{tool: "add_issue", arguments: `{"project":"BULK","summary":"Issue $N","type":"バグ","assignee":"山田 花子","milestone":"リリース 2.0"}`},
	{tool: "update_issue", arguments: `{"issues":"BULK-2","summary":"Summary $N","assignee":"山田 花子"}`},
	{tool: "delete_issue", arguments: `{"issues":"BULK-1$N"}`},
	{tool: "add_issue_comment", arguments: `{"issue":"BULK-2","content":"@山田 花子 Comment $N"}`},
	{tool: "update_issue_comment", arguments: `{"issue":"APP-3","comment_id":2010020,"content":"Comment $N","text_version":"$VERSION"}`},
	{tool: "add_wiki", arguments: `{"project":"APP","name":"Page $N","content":"Text"}`},
	{tool: "update_wiki", arguments: fmt.Sprintf(`{"wiki":%d,"append":"Line $N"}`, demo.LongWikiID)},
	{tool: "add_document", arguments: `{"project":"APP","title":"Document $N","content":"Text"}`},
	{tool: "update_document", arguments: fmt.Sprintf(`{"document":%q,"append":"Line $N"}`, demo.DesignDocumentID)},
	{tool: "add_pull_request", arguments: `{"repository":"APP/mobile-app","branch":"topic-$N","base":"main","summary":"Topic","description":"Text"}`},
	{tool: "update_pull_request", arguments: `{"pull_request":"APP/mobile-app#2","summary":"Summary $N"}`},
	{tool: "add_pull_request_comment", arguments: `{"pull_request":"APP/mobile-app#2","content":"Comment $N"}`},
	{tool: "update_pull_request_comment", arguments: fmt.Sprintf(
		`{"pull_request":"APP/mobile-app#1","comment_id":%d,"content":"Comment $N","text_version":"$VERSION"}`, demo.MergedPullCommentID)},
	{tool: "add_category", arguments: `{"project":"BULK","name":"Category $N"}`},
	{tool: "add_version_milestone", arguments: `{"project":"BULK","name":"Milestone $N"}`},
	{tool: "update_version_milestone", arguments: `{"project":"BULK","milestone":"Milestone $N","description":"Text"}`},
	{tool: "delete_version", arguments: `{"project":"BULK","milestone":"Milestone $N"}`},
	{tool: "update_watching", arguments: `{"issues":"APP-3","note":"Note $N"}`},
	{tool: "mark_notification_as_read", arguments: `{"reset_count":true}`},
	{tool: "add_project", arguments: `{"name":"Project $N","key":"NEW$N"}`, admin: true},
	{tool: "update_project", arguments: `{"project":"NEW$N","name":"Renamed $N"}`, admin: true},
	{tool: "get_changes", arguments: `{}`},
}

var textVersion = regexp.MustCompile(`text_version"?[: ]"(\w+)`)

// doors are the three ways in, for one user.
type doors struct {
	home        *harness.Home
	stdio, http *harness.Client
}

// site is a space of one size with no delay, and a user who allows every deletion.
type site struct {
	stand         *demotest.Stand
	member, admin doors
}

func openSite(t testing.TB, binary string, scale int) site {
	t.Helper()
	stand := demotest.Start(t, demo.Options{Bulk: usualIssues * scale, Scale: scale, RateLimits: demo.NoRateLimits()})
	home := ours(binary).home(t, stand).With(writeAccess)
	approvaltest.Start(t, home.Dir, approvaltest.Always(approvaltest.Allow))
	open := func(home *harness.Home) doors {
		return doors{home, home.Stdio(), home.Serve().Connect(harness.Identity{}, "")}
	}
	return site{stand, open(home), open(home.With("BACKLOG_API_KEY=" + demo.AdminAPIKey))}
}

// toolFigures are for a warm call, but for command, which is a new process each time.
type toolFigures struct {
	requests                  int
	cpu, stdio, http, command time.Duration
}

func (s site) measure(t testing.TB, call sample, runs int) (f toolFigures) {
	t.Helper()
	user, n := s.member, 0
	if call.admin {
		user = s.admin
	}
	var lastAnswer string
	if strings.Contains(call.arguments, "$VERSION") {
		lastAnswer = user.home.Run("call", call.tool, call.arguments).Text()
	}
	next := func() string {
		n++
		arguments := strings.ReplaceAll(call.arguments, "$N", strconv.Itoa(n))
		if found := textVersion.FindStringSubmatch(lastAnswer); found != nil {
			arguments = strings.ReplaceAll(arguments, "$VERSION", found[1])
		}
		return arguments
	}
	through := func(client *harness.Client) func() {
		once := func() {
			var arguments args
			must(t, json.Unmarshal([]byte(next()), &arguments))
			lastAnswer = client.MustCall(call.tool, arguments).Text
		}
		once()
		return once
	}
	overStdio := through(user.stdio)
	s.stand.ResetRequests()
	before := cpuTime(t, user.stdio.Process)
	f.stdio = medianTime(runs, overStdio)
	f.cpu = (cpuTime(t, user.stdio.Process) - before) / time.Duration(runs)
	f.requests = s.stand.Stats().Requests / runs
	f.http = medianTime(runs, through(user.http))
	f.command = medianTime(runs, func() { lastAnswer = user.home.MustRun("call", call.tool, next()) })
	return f
}

func (b bench) everyTool(t *testing.T) {
	sites := mapped(scales, func(scale int) site { return openSite(t, b.desktop, scale) })
	printTable("Every tool: usual size → ten times", "Tool", "Requests", "Our CPU, ms", "stdio, ms", "HTTP, ms", "`call`, ms")
	for _, call := range samples {
		sizes := mapped(sites, func(s site) toolFigures { return s.measure(t, call, b.runs) })
		both := func(show func(toolFigures) string) string { return strings.Join(mapped(sizes, show), " → ") }
		printRow(strings.TrimSuffix("`"+call.tool+"`, "+call.note, ", "),
			both(func(f toolFigures) string { return count(f.requests) }),
			both(func(f toolFigures) string { return millis(f.cpu) }),
			both(func(f toolFigures) string { return millis(f.stdio) }),
			both(func(f toolFigures) string { return millis(f.http) }),
			both(func(f toolFigures) string { return millis(f.command) }))
	}
}
