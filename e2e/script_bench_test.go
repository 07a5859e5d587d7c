package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"backlog-mcp/e2e/harness"
)

// reportAdded alternates two jobs, so that the machine's load falls on both, and compares their medians.
func reportAdded(b *testing.B, without, with func()) {
	b.Helper()
	var times [2][]time.Duration
	for b.Loop() {
		for i, job := range []func(){without, with} {
			started := time.Now()
			job()
			times[i] = append(times[i], time.Since(started))
		}
		// A model takes far longer than this between two calls.
		time.Sleep(100 * time.Millisecond)
	}
	median := func(all []time.Duration) float64 {
		slices.Sort(all)
		return all[len(all)/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times[0]), "base-ms")
	b.ReportMetric(median(times[1])-median(times[0]), "added-ms")
}

// BenchmarkScriptCall is what a trivial custom tool adds to a call, against a built-in one that needs no request.
func BenchmarkScriptCall(b *testing.B) {
	home := harness.NewHome(b).Using(harness.Binary(b))
	addTeamTools(b, home, map[string]string{"echo": `inputSchema: { properties: { text: { type: 'string' } } }, execute: (ctx) => ctx.arguments`})
	client := home.Stdio("--demo", offerTeamTools)
	reportAdded(b, func() { client.MustCall("get_myself", nil) }, func() { client.MustCall("team_echo", harness.Args{"text": "a"}) })
}

// BenchmarkScriptStartUp is what twenty offered packages add to the time from spawn to the list of tools.
func BenchmarkScriptStartUp(b *testing.B) {
	home := harness.NewHome(b).Using(harness.Binary(b))
	flags := []string{"--demo"}
	for i := range 20 {
		home.MustRun("tools", "new", fmt.Sprint("package", i))
		flags = append(flags, fmt.Sprint("--custom-tool-packages=package", i))
	}
	start := func(home *harness.Home, flags ...string) func() {
		return func() {
			client := home.Stdio(flags...)
			client.Tools()
			client.Process.Kill()
		}
	}
	reportAdded(b, start(harness.NewHome(b).Using(harness.Binary(b)), "--demo"), start(home, flags...))
}
