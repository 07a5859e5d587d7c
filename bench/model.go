package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
)

type args = harness.Args

// call is a tool call, and where to decode its result, if anywhere.
type call struct {
	tool string
	args args
	into any
}

// model plays an AI model that makes no mistake, needs no time to think, and
// remembers every id that it has looked up.
type model struct {
	t      testing.TB
	client *harness.Client
	stand  *demotest.Stand
	round  int // how many times it has done the job, so that each time writes something new
	known  map[string]harness.Result
	effort
}

// effort is what doing a job once took.
type effort struct {
	turns   int
	results []harness.Result
	waited  time.Duration
}

// turn sends calls all at once and waits for their results.
func (m *model) turn(calls ...call) []harness.Result {
	m.t.Helper()
	var results []harness.Result
	m.waited += timed(func() {
		pending := mapped(calls, func(c call) func() harness.Result { return m.client.Begin(c.tool, c.args) })
		results = mapped(pending, func(await func() harness.Result) harness.Result { return await() })
	})
	for i, result := range results {
		if result.IsError {
			m.t.Fatalf("%s failed: %s", calls[i].tool, result.Text)
		}
		if calls[i].into != nil {
			result.Decode(m.t, calls[i].into)
		}
	}
	m.turns++
	m.results = append(m.results, results...)
	return results
}

// lookUp is a turn that the model takes only the first time that it does the job.
func (m *model) lookUp(calls ...call) {
	m.t.Helper()
	if m.round > 0 {
		for _, c := range calls {
			m.known[c.tool].Decode(m.t, c.into)
		}
		return
	}
	m.known = map[string]harness.Result{}
	for i, result := range m.turn(calls...) {
		m.known[calls[i].tool] = result
	}
}

// truth reads from the stand-in directly, past both servers.
func truth[T any](m *model, format string, values ...any) (value T) {
	m.t.Helper()
	address, err := url.Parse(fmt.Sprintf(format, values...))
	must(m.t, err)
	status, body := m.stand.Do(demo.APIKey, http.MethodGet, address.Path, address.Query())
	if status != http.StatusOK {
		m.t.Fatalf("%s: %s", address, body)
	}
	must(m.t, json.Unmarshal(body, &value))
	return value
}

// trueIssues returns every issue of the large project that passes the filter.
func trueIssues(m *model, filter string) (issues []apiIssue) {
	for offset := 0; offset == len(issues); offset += pageSize {
		issues = append(issues, truth[[]apiIssue](m, "/issues?projectId[]=%d&sort=created&count=%d&offset=%d&%s", demo.BulkProjectID, pageSize, offset, filter)...)
	}
	return issues
}
