package main

import (
	"encoding/json"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/result"
)

const (
	networkDelay = 80 * time.Millisecond
	usualIssues  = 600
	writeAccess  = "BACKLOG_MCP_ACCESS=write"
	leanMode     = "--optimize-response"
)

// contender is a server to compare.
type contender struct {
	command []string
	isNulab bool
}

func ours(binary string) contender { return contender{command: []string{binary}} }

func nulab(t testing.TB) contender {
	t.Helper()
	return contender{command: harness.NulabCommand(t), isNulab: true}
}

func (c contender) home(t testing.TB, stand *demotest.Stand) *harness.Home {
	t.Helper()
	env := stand.Env()
	if c.isNulab {
		env = stand.NulabEnv()
	}
	return harness.NewHome(t, env...).Using(c.command...)
}

// begin starts the server for a job, with a space of its own, since jobs write.
func (c contender) begin(t testing.TB, j job, delay time.Duration) (m *model, take route, spawned time.Duration) {
	t.Helper()
	stand := demotest.Start(t, demo.Options{Bulk: usualIssues, Delay: delay})
	home, take := c.home(t, stand), j.ours
	var flags []string
	if c.isNulab {
		flags, take = []string{leanMode}, j.theirs
	} else if j.writes {
		home = home.With(writeAccess)
	}
	server := spawn(t, home, flags...)
	return &model{t: t, client: server.Client, stand: stand}, take, server.took
}

// figures are those of one job on one server. The counts are of the first time that it does the job.
type figures struct {
	calls, turns, requests, tokens int
	spawn, cold, warm              time.Duration
	residentMB, unsharedMB         float64
}

func (c contender) measure(t *testing.T, j job) (f figures) {
	passed := t.Run(j.name, func(t *testing.T) {
		m, take, spawned := c.begin(t, j, networkDelay)
		cold, requests := m.do(j, take)
		f = figures{calls: len(cold.results), turns: cold.turns, requests: requests, spawn: spawned, cold: cold.waited,
			residentMB: memoryMB(t, m.client.Process, resident), unsharedMB: memoryMB(t, m.client.Process, unshared)}
		warm, _ := m.do(j, take)
		f.warm = warm.waited
		for _, result := range cold.results {
			f.tokens += catalogtest.Tokens(t, result.Text)
		}
	})
	if !passed {
		t.FailNow()
	}
	return f
}

func medianFigures(runs []figures) figures {
	f := runs[0]
	f.tokens = medianOf(runs, func(f figures) int { return f.tokens })
	f.spawn = medianOf(runs, func(f figures) time.Duration { return f.spawn })
	f.cold = medianOf(runs, func(f figures) time.Duration { return f.cold })
	f.warm = medianOf(runs, func(f figures) time.Duration { return f.warm })
	f.residentMB = medianOf(runs, func(f figures) float64 { return f.residentMB })
	f.unsharedMB = medianOf(runs, func(f figures) float64 { return f.unsharedMB })
	return f
}

// outcome is one job on all three servers.
type outcome struct {
	job
	desktop, headless, nulab figures
}

func (b bench) compare(t *testing.T) {
	theirs := nulab(t)
	outcomes := mapped(jobs, func(j job) outcome {
		var desktop, headless, nulab []figures
		for range b.runs { // in turn, so that a busy moment hits all alike
			desktop = append(desktop, ours(b.desktop).measure(t, j))
			headless = append(headless, ours(b.headless).measure(t, j))
			nulab = append(nulab, theirs.measure(t, j))
		}
		return outcome{j, medianFigures(desktop), medianFigures(headless), medianFigures(nulab)}
	})

	stand := demotest.Start(t, demo.Options{Bulk: usualIssues, RateLimits: demo.NoRateLimits()})
	home := ours(b.desktop).home(t, stand)
	printGoals(outcomes, overheads{
		// The lean mode lengthens Nulab's list, so it is counted without.
		theirList:     listTokens(t, theirs.home(t, stand)),
		readList:      listTokens(t, home),
		fullList:      listTokens(t, home.With(writeAccess)),
		fiftyRows:     catalogtest.Tokens(t, home.Stdio().MustCall("get_issues", args{"project": demo.BulkProject, "limit": 50}).Text),
		oneIssue:      b.ownTime(t, stand, home, "get_issue", args{"issue": demo.BulkReviewIssue}),
		hundredIssues: b.ownTime(t, stand, home, "get_issues", args{"project": demo.BulkProject, "limit": 100}),
	})
	printJobs(outcomes)
}

// overheads are the figures that belong to no job.
type overheads struct {
	theirList, readList, fullList, fiftyRows int
	oneIssue, hundredIssues                  time.Duration
}

func listTokens(t testing.TB, home *harness.Home) int {
	t.Helper()
	var list struct {
		Tools []struct {
			Name        string          `json:"name"`
			Description string          `json:"description"`
			InputSchema json.RawMessage `json:"inputSchema"`
		}
	}
	server := spawn(t, home)
	server.Process.Kill()
	must(t, json.Unmarshal(server.toolList, &list))
	text, err := result.Encode(list.Tools)
	must(t, err)
	return catalogtest.Tokens(t, string(text))
}

// ownTime times a warm call as its client sees it. The stand-in plays back
// recorded replies, which leaves its own searching and encoding out.
func (b bench) ownTime(t testing.TB, stand *demotest.Stand, home *harness.Home, name string, arguments args) time.Duration {
	t.Helper()
	client := home.Stdio()
	stand.ResetRequests()
	want := client.MustCall(name, arguments).Text
	defer stand.ClearFaults()
	for _, request := range stand.Requests() {
		status, body := stand.Do(demo.APIKey, request.Method, request.Path, request.Query)
		stand.Inject(demo.Fault{Path: request.Path, Status: status, Body: string(body)})
	}
	return medianTime(40*b.runs, func() {
		if got := client.MustCall(name, arguments).Text; got != want {
			t.Fatalf("%s changed its answer to %s", name, got)
		}
	})
}
