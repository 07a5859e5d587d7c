package e2e

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

type httpHeaders = map[string]string

type httpAnswer struct {
	status        int
	body, session string
	err           error
}

// postRPC sends one message with the right token. An empty header's value removes it.
func postRPC(ctx context.Context, url string, headers httpHeaders, message string) httpAnswer {
	ctx, cancel := context.WithTimeout(ctx, harness.Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, strings.NewReader(message))
	if err != nil {
		return httpAnswer{err: err}
	}
	all := httpHeaders{"Authorization": "Bearer " + harness.Token, "Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
	maps.Copy(all, headers)
	for name, value := range all {
		if value != "" {
			request.Header.Set(name, value)
		}
	}
	request.Host = all["Host"]
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return httpAnswer{err: err}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return httpAnswer{response.StatusCode, string(body), response.Header.Get("Mcp-Session-Id"), err}
}

// rawHTTP is a client whose request ids the test chooses. With no session, it is of the modern era.
type rawHTTP struct{ url, session string }

func openRawHTTP(t *testing.T, url, protocol string) rawHTTP {
	t.Helper()
	if protocol == harness.Modern {
		return rawHTTP{url: url}
	}
	answer := postRPC(t.Context(), url, nil, initializeMessage(protocol))
	if answer.session == "" {
		t.Fatalf("no session: %+v", answer)
	}
	return rawHTTP{url, answer.session}
}

func (c rawHTTP) post(ctx context.Context, method, tool, message string) httpAnswer {
	if c.session != "" {
		return postRPC(ctx, c.url, httpHeaders{"Mcp-Session-Id": c.session, "MCP-Protocol-Version": harness.Legacy}, message)
	}
	message = strings.Replace(message, `"params":{`, `"params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"`+harness.Modern+
		`","io.modelcontextprotocol/clientCapabilities":{}},`, 1)
	return postRPC(ctx, c.url, httpHeaders{"MCP-Protocol-Version": harness.Modern, "Mcp-Method": method, "Mcp-Name": tool}, message)
}

func (c rawHTTP) getIssue(ctx context.Context, arguments string) httpAnswer {
	return c.post(ctx, "tools/call", "get_issue", callMessage(1, "get_issue", arguments))
}

func TestHTTPRefusesAllButLocalClientsWithTheToken(t *testing.T) {
	t.Parallel()
	_, home := userWithSpace(t)
	server := home.Serve()
	port := ":" + strconv.Itoa(server.Port)
	for name, test := range map[string]struct {
		suffix  string
		headers httpHeaders
		status  int
	}{
		"the token":                  {"", nil, 200},
		"the scheme in lower case":   {"", httpHeaders{"Authorization": "bearer " + harness.Token}, 200},
		"localhost":                  {"", httpHeaders{"Host": "localhost" + port, "Origin": "http://localhost" + port}, 200},
		"no token":                   {"", httpHeaders{"Authorization": ""}, 401},
		"an empty token":             {"", httpHeaders{"Authorization": "Bearer "}, 401},
		"the start of the token":     {"", httpHeaders{"Authorization": "Bearer " + harness.Token[:12]}, 401},
		"another scheme":             {"", httpHeaders{"Authorization": "Basic " + harness.Token}, 401},
		"the token in the URL":       {"?access_token=" + harness.Token, httpHeaders{"Authorization": ""}, 401},
		"a foreign Host":             {"", httpHeaders{"Host": "page.example" + port}, 403},
		"a Host that starts as ours": {"", httpHeaders{"Host": "127.0.0.1.page.example" + port}, 403},
		"a foreign Origin":           {"", httpHeaders{"Origin": "https://page.example"}, 403},
		"a sandboxed page":           {"", httpHeaders{"Origin": "null"}, 403},
		"a mistyped parameter":       {"?ignore_tools=get_issue", nil, 400},
		"a flag that is no boolean":  {"?enableToolOutputSchema=perhaps", nil, 400},
		"another path":               {"/sse", nil, 404},
	} {
		answer := postRPC(t.Context(), server.URL+test.suffix, test.headers, initializeMessage(harness.Legacy))
		if answer.status != test.status || (answer.session != "") != (test.status == http.StatusOK) || strings.Contains(answer.body, harness.Token) {
			t.Errorf("%s: want %d, got %+v", name, test.status, answer)
		}
	}

	session := openRawHTTP(t, server.URL, harness.Legacy).session
	answer := postRPC(t.Context(), server.URL, httpHeaders{"Mcp-Session-Id": session, "Authorization": ""}, callMessage(1, "get_issue", reviewIssueJSON))
	if answer.status != http.StatusUnauthorized {
		t.Errorf("a session stood in for the token: %+v", answer)
	}
}

func TestOneHTTPClientsCancelLeavesAnothersCall(t *testing.T) {
	t.Parallel()
	for _, staying := range bothEras {
		for _, leaving := range bothEras {
			t.Run(leaving+" cancels beside "+staying, func(t *testing.T) {
				stand, home := userWithSpace(t)
				url := home.Serve().URL
				arrived, held := make(chan struct{}, 9), make(chan struct{})
				release := sync.OnceFunc(func() { close(held) })
				defer release()
				stand.Inject(demo.Fault{Path: "/issues/APP-[34]", Kind: demo.Hook, Before: func() { arrived <- struct{}{}; <-held }})

				// Both calls have id 1, and the one that stays is the later.
				leaver, stayer := openRawHTTP(t, url, leaving), openRawHTTP(t, url, staying)
				stream, closeStream := context.WithCancel(t.Context())
				defer closeStream()
				go leaver.getIssue(stream, `{"issue":"APP-4"}`)
				harness.Eventually(t, "the first request", func() bool { return len(arrived) >= 1 })
				answered := make(chan httpAnswer, 1)
				go func() { answered <- stayer.getIssue(t.Context(), reviewIssueJSON) }()
				harness.Eventually(t, "the second request", func() bool { return len(arrived) >= 2 })

				stopOn(t, leaver.post(t.Context(), "notifications/cancelled", "", cancelMessage(1)).err)
				if leaving == harness.Modern {
					closeStream()
				}
				harness.Eventually(t, "the cancelled call to end", func() bool { return home.Entries()[0].Outcome == activity.Cancelled })
				release()
				harness.WantText(t, (<-answered).body, reviewIssueSummary)
			})
		}
	}
}

func TestABusyPortIsNamedAndLeavesStdioAlone(t *testing.T) {
	t.Parallel()
	_, home := userWithSpace(t, settings.TokenVariable+"="+harness.Token)
	_, port := harness.BusyPort(t)
	home.Update(func(s *settings.Settings) { s.Port = port })
	home.Run("serve").Want(t, 1, fmt.Sprint("port ", port), "another program", "--port")
	home.Run("serve", "--port", "70000").Want(t, 1, "65535")
	home.Stdio().MustCall("get_issue", reviewIssueArgs)

	server := home.Start("serve", "--port", "0")
	var url string
	server.Await("the address", func() bool {
		url = regexp.MustCompile(`http://127\.0\.0\.1:\d+/mcp`).FindString(server.Stderr())
		return url != ""
	})
	harness.HTTP(t, url, harness.Token, harness.Identity{}).MustCall("get_issue", reviewIssueArgs)
}

func TestServeEndsItsCallsWhenTerminated(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	stand, home := userWithSpace(t)
	stand.Inject(demo.Fault{Kind: demo.Stall})
	server := home.Serve()
	go rawHTTP{url: server.URL}.getIssue(t.Context(), reviewIssueJSON)
	server.Await("the request", func() bool { return stand.Stats().Requests > 0 })
	server.Signal(syscall.SIGTERM)
	server.Wait().Want(t, 0)
	if last := newestEntry(t, home); last.Outcome != activity.Cancelled {
		t.Errorf("the log shows %+v", last)
	}
}
