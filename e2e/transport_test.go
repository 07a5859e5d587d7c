package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

// rpcMessage is one line of a server's output.
type rpcMessage struct {
	JSONRPC, Method   string
	ID, Result, Error json.RawMessage
}

// rawStdio speaks to `backlog-mcp stdio` line by line, and fails on any output that is not JSON-RPC.
type rawStdio struct {
	*harness.Process
	t             *testing.T
	stdin, stdout *os.File
	lines         *bufio.Reader
}

func initializeMessage(protocol string) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + protocol +
		`","capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}`
}

func callMessage(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func cancelMessage(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

func spawnRawStdio(t *testing.T, home *harness.Home, flags ...string) *rawStdio {
	t.Helper()
	process, stdin, stdout := home.StdioPipes(flags...)
	return &rawStdio{process, t, stdin, stdout, bufio.NewReader(stdout)}
}

// startRawStdio also makes the handshake.
func startRawStdio(t *testing.T, home *harness.Home, flags ...string) *rawStdio {
	t.Helper()
	raw := spawnRawStdio(t, home, flags...)
	raw.ask(initializeMessage(harness.Legacy))
	raw.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return raw
}

func (r *rawStdio) send(line string) {
	r.t.Helper()
	_, err := io.WriteString(r.stdin, line+"\n")
	stopOn(r.t, err)
}

// reply returns the next message that is no notification, or false at the end of the output.
func (r *rawStdio) reply() (rpcMessage, bool) {
	r.t.Helper()
	_ = r.stdout.SetReadDeadline(time.Now().Add(harness.Patience)) // not every system's pipes take one
	for {
		var message rpcMessage
		line, err := r.lines.ReadBytes('\n')
		if err == io.EOF && len(line) == 0 {
			return message, false
		}
		if err != nil || json.Unmarshal(line, &message) != nil || message.JSONRPC != "2.0" {
			r.t.Fatalf("stdout holds something other than JSON-RPC (%v): %.500q", err, line)
		}
		if message.Method == "" {
			return message, true
		}
	}
}

// ask returns the result or the error that a line is answered with.
func (r *rawStdio) ask(line string) string {
	r.t.Helper()
	r.send(line)
	message, ok := r.reply()
	if !ok {
		r.t.Fatalf("the server ended: %.2000s", r.Stderr())
	}
	return string(message.Result) + string(message.Error)
}

func (r *rawStdio) hangUp() {
	r.t.Helper()
	stopOn(r.t, r.stdin.Close())
	for more := true; more; {
		_, more = r.reply()
	}
	r.Wait().Want(r.t, 0)
}

func TestStdoutHoldsOnlyJSONRPC(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	// A file in the folder's place makes the server warn at every call.
	stopOn(t, os.MkdirAll(home.Dir, 0o700))
	stopOn(t, os.WriteFile(activity.Open(home.Dir).Dir(), nil, 0o600))
	stand.Inject(demo.Fault{Path: "/issues/APP-4", Kind: demo.EchoHTML})
	server := startRawStdio(t, home)
	for _, exchange := range [][2]string{
		{"hello", "-32700"},
		{"\xff\xfe\x00", "-32700"},
		{`{"jsonrpc":"2.0","id":1,"method":"no/such"}`, "-32601"},
		{callMessage(2, "no_such_tool", "{}"), "no_such_tool"},
		{callMessage(3, "get_issue", `{"isue":"APP-3"}`), `"isError":true`},
		{callMessage(4, "get_issue", `{"issue":"APP-4"}`), "HTTP 500"},
		{callMessage(5, "get_issue", reviewIssueJSON) + "\r", reviewIssueSummary},
		{`{"jsonrpc":"2.0","id":"six","method":"tools/list"}`, "get_issue_context"},
	} {
		harness.WantText(t, server.ask(exchange[0]), exchange[1])
	}
	server.hangUp()
	harness.WantText(t, server.Stderr(), "activity log")
}

func TestStdioPassesOverBlankLines(t *testing.T) {
	t.Parallel()
	server := startRawStdio(t, harness.NewHome(t), "--demo")
	call := callMessage(1, "get_issue", reviewIssueJSON)
	for _, line := range []string{"\n" + call, "\r\n  " + call + " \r"} {
		harness.WantText(t, server.ask(line), reviewIssueSummary)
	}
}

func TestStdioSpeaksEvery2025Version(t *testing.T) {
	t.Parallel()
	for _, protocol := range []string{"2025-03-26", "2025-06-18", "2025-11-25"} {
		server := spawnRawStdio(t, harness.NewHome(t), "--demo")
		harness.WantText(t, server.ask(initializeMessage(protocol)), `"protocolVersion":"`+protocol+`"`, harness.Version, "demo space")
		harness.WantText(t, server.ask(callMessage(1, "get_issue", reviewIssueJSON)), reviewIssueSummary)
	}
}

func TestStdioCancelAndASignalEndAWaitingCall(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	arrived := make(chan struct{}, 9)
	stand.Inject(demo.Fault{Path: "/issues/APP-4", Kind: demo.Stall, Before: func() { arrived <- struct{}{} }})
	server := startRawStdio(t, home)
	for id := 1; id <= 2; id++ {
		server.send(callMessage(id, "get_issue", `{"issue":"APP-4"}`))
		server.Await("the request", func() bool { return len(arrived) >= id })
	}
	harness.WantText(t, server.ask(callMessage(3, "get_issue", reviewIssueJSON)), reviewIssueSummary)
	outcomes := func() string {
		entries := home.Entries()
		return fmt.Sprint(entries[0].Outcome, " ", entries[1].Outcome)
	}
	server.send(cancelMessage(1))
	server.Await("the first call alone to end", func() bool { return outcomes() == "cancelled running" })
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signal to send")
	}
	server.Signal(syscall.SIGTERM)
	server.hangUp()
	if got := outcomes(); got != "cancelled cancelled" {
		t.Errorf("the log shows %s", got)
	}
}

func TestStdioAnswersPipedRequestsAndThenExits(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	stand.Inject(demo.Fault{Path: "/issues/APP-3", Kind: demo.Stall, Wait: 100 * time.Millisecond})
	server := spawnRawStdio(t, home)
	server.send(initializeMessage(harness.Legacy))
	for id := 1; id <= 3; id++ {
		server.send(callMessage(id, "get_issue", reviewIssueJSON))
	}
	stopOn(t, server.stdin.Close())
	server.reply()
	for range 3 {
		message, _ := server.reply()
		harness.WantText(t, string(message.Result), reviewIssueSummary)
	}
	server.Wait().Want(t, 0)
}

func TestToolFiltersAreTheSameAsFlagsAndAsURLParameters(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	server := home.Serve()
	all := server.Connect(harness.Identity{}, "").ToolNames()
	allButOne := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return name == "get_issue" })
	for _, test := range []struct {
		flags []string
		query string
		want  []string
	}{
		{[]string{"--tools", "get_issues,get_project"}, "?tools=get_issues,get_project", []string{"get_issues", "get_project"}},
		{[]string{"--tools", "GET_ISSUES, get_project"}, "?tools=GET_ISSUES,%20get_project", []string{"get_issues", "get_project"}},
		{[]string{"--ignore-tools", "get_issue", "--enable-tool-output-schema"}, "?ignoreTools=get_issue&enableToolOutputSchema=true", allButOne},
		{[]string{"--tools=get_issue,get_issues", "--ignore-tools=get_issue"}, "?tools=get_issue,get_issues&ignoreTools=get_issue", []string{"get_issues"}},
	} {
		for _, protocol := range bothEras {
			who := harness.Identity{Protocol: protocol}
			for _, client := range []*harness.Client{home.StdioAs(who, test.flags...), server.Connect(who, test.query)} {
				if got := client.ToolNames(); !slices.Equal(got, test.want) {
					t.Errorf("%s in %s lists %v", test.query, protocol, got)
				}
				client.Call("get_issue", reviewIssueArgs).WantError(t, "filter")
			}
		}
	}
	if sent := stand.Stats().Requests; sent > 0 {
		t.Errorf("tools that are not listed sent %d requests", sent)
	}
	server.Connect(harness.Identity{}, "").MustCall("get_issue", reviewIssueArgs)
}

func TestTheSwitchGovernsRunningServers(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	server := home.Serve()
	var clients []*harness.Client
	for _, protocol := range bothEras {
		who := harness.Identity{Protocol: protocol}
		clients = append(clients, home.StdioAs(who), server.Connect(who, ""))
	}
	listed := clients[0].ToolNames()
	readEverywhere := func() {
		for _, client := range clients {
			harness.WantText(t, client.MustCall("get_issue", reviewIssueArgs).Text, reviewIssueSummary)
		}
	}
	readEverywhere()

	home.Run("off").Want(t, 0, "Off")
	stand.ResetRequests()
	for _, client := range append(clients, home.Stdio()) {
		client.Call("get_issue", reviewIssueArgs).WantError(t, "switched off")
		if last := newestEntry(t, home); last.Outcome != activity.Refused || last.Reason != "off" {
			t.Errorf("the log shows %+v", last)
		}
		if got := client.ToolNames(); !slices.Equal(got, listed) {
			t.Errorf("while off, the tools are %v", got)
		}
	}
	home.Run("call", "get_issue", reviewIssueJSON).Want(t, 1, "switched off")
	if sent := stand.Stats().Requests; sent > 0 {
		t.Errorf("%d requests left while the switch was off", sent)
	}

	home.Run("on").Want(t, 0, "On")
	readEverywhere()
}

func TestSwitchingOffStopsACallThatIsUnderWay(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	stand.Inject(demo.Fault{Path: "/issues/" + demo.ReviewIssue, Kind: demo.Reply, Times: 1, Before: func() {
		if err := home.Command("off").Run(); err != nil {
			t.Error(err)
		}
	}})
	home.Stdio().Call("get_issue", reviewIssueArgs).WantError(t, "switched off")
}

func TestAChangeOfTheToolListIsAnnounced(t *testing.T) {
	t.Parallel()
	_, home := userWithSpace(t)
	client := home.Stdio()
	client.MustCall("get_issue", reviewIssueArgs)
	home.Update(func(s *settings.Settings) { s.DisabledTools = []string{"get_issue"} })
	client.Process.Await("list_changed", func() bool {
		return strings.Contains(strings.Join(client.Notifications(), " "), "tools/list_changed")
	})
	if slices.Contains(client.ToolNames(), "get_issue") {
		t.Error("a tool that is switched off is still listed")
	}
	client.Call("get_issue", reviewIssueArgs).WantError(t, "switched get_issue off")
}
