package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
)

const (
	manyPackages = 20
	trivialTool  = `exports.aiTool = {name: 'answer', description: 'Returns a number.', annotations: {readOnlyHint: true}, execute: () => 42};`
)

// installPackages returns the flag that turns the new packages on. The first has the tool team0_answer.
func installPackages(t testing.TB, home *harness.Home, packages int) (flag string) {
	t.Helper()
	names := make([]string, packages)
	for i := range names {
		names[i] = fmt.Sprint("team", i)
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "manifest.json"), fmt.Appendf(nil, `{"name":%q}`, names[i]), 0o600))
		must(t, os.WriteFile(filepath.Join(dir, "answer.js"), []byte(trivialTool), 0o600))
		home.MustRun("tools", "add", dir)
	}
	return "--custom-tool-packages=" + strings.Join(names, ",")
}

func callTrivialTool(t testing.TB, client *harness.Client) {
	t.Helper()
	if got := client.MustCall("team0_answer", nil).Text; got != "42" {
		t.Fatalf("the custom tool answered %s", got)
	}
}

func (b bench) customTools(t *testing.T) {
	stand := demotest.Start(t, demo.Options{})
	printTable("Custom tools, ms", "Figure", "Desktop", "Headless", "Goal", "")
	var first, later, startUp []time.Duration
	for _, binary := range []string{b.desktop, b.headless} {
		bare, home := ours(binary).home(t, stand), ours(binary).home(t, stand)
		packages := installPackages(t, home, manyPackages)
		var firsts, laters, added []time.Duration
		for range 4 * b.runs {
			server := spawn(t, home, packages)
			firsts = append(firsts, timed(func() { callTrivialTool(t, server.Client) }))
			laters = append(laters, timed(func() { callTrivialTool(t, server.Client) }))
			server.Process.Kill()
			added = append(added, server.took-spawnTime(t, 1, bare))
		}
		first, later, startUp = append(first, median(firsts)), append(later, median(laters)), append(startUp, median(added))
	}
	row := func(name string, builds []time.Duration, goal time.Duration) {
		printRow(name, millis(builds[0]), millis(builds[1]), millis(goal), verdict(max(builds[0], builds[1]) <= goal))
	}
	row("A trivial tool's first call", first, 30*time.Millisecond)
	row("Its next call, straight after", later, 30*time.Millisecond)
	row("Twenty packages, all on, add to start-up", startUp, 10*time.Millisecond)
}
