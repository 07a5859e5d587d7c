package e2e

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

const (
	// peakMemoryMB is the most that a refusal may cost. The kernel stops a process at hardMemoryMB.
	peakMemoryMB = 400
	hardMemoryMB = 1024
)

func underMemoryCap(t *testing.T, home *harness.Home) *harness.Home {
	t.Helper()
	return home.Using(harness.Need(t, "prlimit", "util-linux"), fmt.Sprint("--data=", hardMemoryMB<<20), harness.HeadlessBinary(t))
}

func wantSmallPeak(t *testing.T, process *harness.Process) {
	t.Helper()
	peak := process.PeakMemory()
	t.Logf("peak memory: %d MB", peak)
	if peak > peakMemoryMB {
		t.Errorf("that is over %d MB", peakMemoryMB)
	}
}

// excessiveCall is the arguments of a get_issues call, and a part of their refusal.
type excessiveCall struct{ arguments, refusal string }

func excessiveCalls() map[string]excessiveCall {
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	return map[string]excessiveCall{
		"over the argument limit": {`{"keyword":"` + strings.Repeat("x", tool.MaxArgumentBytes) + `"}`, "limit"},
		"over the message limit":  {`{"keyword":"` + strings.Repeat("x", 12<<20) + `"}`, "limit"},
		"a million items":         {`{"project":[` + strings.Repeat(`"a",`, 1_000_000) + `"a"]}`, "limit"},
		"nested 5,000 deep":       {`{"project":` + strings.Replace(nested(5000), "[]", "[1]", 1) + `}`, "project"},
		"nested a million deep":   {`{"project":` + nested(1_000_000) + `}`, "-32700"},
		"nested inside a string":  {`{"custom_fields":"` + nested(1_000_000) + `"}`, "custom_fields"},
	}
}

func TestLimitsOfARequest(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t)
	home = underMemoryCap(t, home)
	stdio, server := startRawStdio(t, home), home.Serve()
	for name, call := range excessiveCalls() {
		message := callMessage(1, "get_issues", call.arguments)
		overHTTP := rawHTTP{url: server.URL}.post(t.Context(), "tools/call", "get_issues", message)
		// A server that refuses early may close the connection while the client still sends.
		if overHTTP.status == http.StatusRequestEntityTooLarge || overHTTP.err != nil && len(message) > 8<<20 {
			overHTTP.body = call.refusal
		}
		if output := home.RunInput(call.arguments, "call", "get_issues", "-"); output.ExitCode != 1 || len(output.Text()) > 4<<10 {
			t.Errorf("%s to call: exit %d: %.300s", name, output.ExitCode, output.Text())
		}
		for transport, answer := range map[string]string{"stdio": stdio.ask(message), "HTTP": overHTTP.body} {
			if !strings.Contains(answer, call.refusal) || len(answer) > 4<<10 {
				t.Errorf("%s over %s: %d bytes: %.300s", name, transport, len(answer), answer)
			}
		}
	}
	if sent := stand.Stats().Requests; sent > 0 {
		t.Errorf("%d requests left", sent)
	}
	harness.WantText(t, stdio.ask(callMessage(2, "get_issue", reviewIssueJSON)), reviewIssueSummary)
	server.Connect(harness.Identity{}, "").MustCall("get_issue", reviewIssueArgs)
	wantSmallPeak(t, stdio.Process)
	wantSmallPeak(t, server.Process)
}

func TestLimitsOfALineThatIsTooLongToHold(t *testing.T) {
	t.Parallel()
	stdio := startRawStdio(t, underMemoryCap(t, harness.NewHome(t)), "--demo")
	megabyte := bytes.Repeat([]byte("x"), 1<<20)
	for range peakMemoryMB {
		_, err := stdio.stdin.Write(megabyte)
		stopOn(t, err)
	}
	harness.WantText(t, stdio.ask(""), "over the limit")
	harness.WantText(t, stdio.ask(callMessage(1, "get_issue", reviewIssueJSON)), reviewIssueSummary)
	wantSmallPeak(t, stdio.Process)
}

func TestLimitsOfAReply(t *testing.T) {
	t.Parallel()
	// Each {} is three bytes to send, and a whole record to hold.
	emptyRecords := "[" + strings.Repeat("{},", backlog.MaxReplyBytes/4) + "{}]"
	for name, fault := range map[string]demo.Fault{
		"endless":                   {Kind: demo.Endless},
		"nested a million deep":     {Kind: demo.Nested},
		"millions of empty records": {Kind: demo.Reply, Status: http.StatusOK, Body: emptyRecords},
		"a huge error":              {Kind: demo.Reply, Status: http.StatusBadRequest, Body: emptyRecords},
	} {
		t.Run(name, func(t *testing.T) {
			stand, home := userWithSpace(t)
			client := underMemoryCap(t, home).Stdio()
			fault.Path = "/issues"
			stand.Inject(fault)
			wantBadReply(t, home, client, "get_issues", nil)
			stand.ClearFaults()
			client.MustCall("get_issues", nil)
		})
	}
	t.Run("endless in every part of a call", func(t *testing.T) {
		stand, home := userWithSpace(t)
		stand.Inject(demo.Fault{Kind: demo.Endless})
		wantBadReply(t, home, underMemoryCap(t, home).Stdio(), "get_issue_context", harness.Args{"backlog_url": demo.ReviewIssue})
	})
	t.Run("endless once unzipped", func(t *testing.T) {
		plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			for blanks, err := strings.Repeat(" ", 1<<20), error(nil); err == nil; {
				_, err = io.WriteString(zipped, blanks)
			}
		}))
		t.Cleanup(plain.Close)
		home := harness.NewHome(t, settings.URLVariable+"="+plain.URL, settings.KeyVariable+"="+demo.APIKey)
		home.Update(func(s *settings.Settings) {
			s.Spaces = []settings.Space{{URL: plain.URL, Access: settings.Access{Level: settings.Read}}}
		})
		wantBadReply(t, home, underMemoryCap(t, home).Stdio(), "get_issue", reviewIssueArgs)
	})
}

// wantBadReply holds the log to bad_reply, which also shows that no time-out ended the call.
func wantBadReply(t *testing.T, home *harness.Home, client *harness.Client, name string, args harness.Args) {
	t.Helper()
	client.Call(name, args).WantError(t)
	if last := newestEntry(t, home); last.Reason != string(backlog.BadReply) || last.Bytes > 1000 {
		t.Errorf("the log shows %+v", last)
	}
	wantSmallPeak(t, client.Process)
}
