package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/backlog/index"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/catalog/find"
)

const indexOn = "BACKLOG_MCP_INDEX=on"

// indexedHome returns a user whose index holds one project. It fills it from this process, with no pause between searches.
func indexedHome(t testing.TB, binary string, stand *demotest.Stand, project string) *harness.Home {
	t.Helper()
	home := ours(binary).home(t, stand)
	home.MustRun("index", "on", project)
	client := backlog.NewClient(stand.URL, demoKey, stand.Transport())
	source := index.Source{
		Session: func() *backlog.Session { return client.MirrorSession(nil, nil) },
		Allowed: func() error { return nil },
		Keeps:   func(each backlog.Project) bool { return each.Key == project },
		Shows:   func(backlog.Project) bool { return true },
	}
	must(t, index.Open(home.Dir, stand.URL, demo.APIKey).Fill(t.Context(), source, index.FillOptions{Depth: index.Sweep}))
	// Otherwise every answer would name the projects that are left out.
	return home.With("BACKLOG_MCP_PROJECTS=" + project)
}

func (b bench) indexFill(t *testing.T) {
	home := b.measureFill(t, 10_000)
	b.measureQueries(t, home)
}

func (b bench) indexFillLarge(t *testing.T) { b.measureFill(t, 100_000) }

func (b bench) measureFill(t *testing.T, issues int) *harness.Home {
	stand := demotest.Start(t, demo.Options{Bulk: issues, RateLimits: demo.NoRateLimits()})
	home := ours(b.headless).home(t, stand).With(indexOn)
	searches := 0
	for _, path := range []string{"/issues", "/issues/count", "/wikis"} {
		stand.Inject(demo.Fault{Path: path, Kind: demo.Hook, Before: func() { searches++ }})
	}
	process := home.Start("index", "sync")
	var peakMB int
	var cpu time.Duration
	for status := fmt.Sprintf("/proc/%d/status", process.PID()); process.Running(); time.Sleep(200 * time.Millisecond) {
		var kilobytes int
		if _, err := fmt.Sscan(procValue(status, "VmHWM"), &kilobytes); err == nil {
			peakMB, cpu = kilobytes>>10, max(cpu, threadTime(process.PID()))
		}
	}
	process.Wait().Want(t, 0, "it is complete")
	reads := stand.Stats().Requests - searches

	printTable(fmt.Sprintf("First fill of %s issues", count(issues)), "Figure", "")
	printRow("Searches / other reads", count(searches)+" / "+count(reads))
	for _, plan := range []struct {
		name   string
		limits demo.RateLimits
	}{{"paid plan", demo.PaidPlan(time.Minute)}, {"Free plan", demo.FreePlan(time.Minute)}} {
		listing := max(time.Duration(searches)*time.Second, 2*time.Minute*time.Duration(searches)/time.Duration(plan.limits.Search))
		all := max(listing, 2*time.Minute*time.Duration(reads)/time.Duration(plan.limits.Read))
		printRow("Minutes until all issues / all comments are in, "+plan.name, fmt.Sprintf("%.1f / %.0f", listing.Minutes(), all.Minutes()))
	}
	printRow("CPU, s", fmt.Sprintf("%.0f", cpu.Seconds()))
	printRow("Disk, MB", megabytes(folderMB(t, filepath.Join(home.Dir, "index"))))
	printRow("Peak resident memory, MB", count(peakMB))
	return home
}

func folderMB(t testing.TB, folder string) (size float64) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		must(t, err)
		size += float64(info.Size()) / 1e6
	}
	return size
}

// measureQueries times whole calls, with their one request to a stand-in that answers at once.
func (b bench) measureQueries(t *testing.T, home *harness.Home) {
	const goal = 50 * time.Millisecond
	everything, narrowed := home.Stdio(), home.With("BACKLOG_MCP_PROJECTS="+demo.BulkProject).Stdio()
	printTable("Queries over 10,000 issues and their history, ms", "Question", "Time", "CPU", "Under 50", "Narrowed by the environment")
	examples := append(find.Examples(),
		find.Example{Question: "Changes by field and person", SQL: "SELECT field, author, count(*) FROM changes GROUP BY 1,2"},
		find.Example{Question: "Hours by assignee and type", SQL: "SELECT assignee, type, sum(hours) FROM hours JOIN issues ON key = issue GROUP BY 1,2"})
	for _, example := range examples {
		arguments := args{"sql": strings.ReplaceAll(example.SQL, "Sprint 1", demo.BulkMilestone)}
		runs := 2*b.runs + 1
		before := cpuTime(t, everything.Process)
		took := medianTime(runs, func() { everything.MustCall("query", arguments) })
		cpu := (cpuTime(t, everything.Process) - before) / time.Duration(runs)
		tookNarrowed := medianTime(b.runs, func() { narrowed.MustCall("query", arguments) })
		printRow(example.Question, millis(took), millis(cpu), verdict(took < goal), millis(tookNarrowed))
	}
}

// indexOff compares a stdio server whose index is off with a copy of the program that has none.
func (b bench) indexOff(t *testing.T) {
	folder := t.TempDir()
	stand := demotest.Start(t, demo.Options{})
	var homes []*harness.Home
	var fileMB [2]float64
	for i, flags := range [][]string{nil, {"-overlay", overlayWithoutIndex(t, folder)}} {
		binary := filepath.Join(folder, fmt.Sprint("server", i))
		build := exec.Command("go", slices.Concat([]string{"build", "-tags", "headless", "-ldflags", "-s -w", "-o", binary}, flags)...)
		build.Dir, build.Stderr = harness.Root(), os.Stderr
		must(t, build.Run())
		homes = append(homes, ours(binary).home(t, stand))
		info, err := os.Stat(binary)
		must(t, err)
		fileMB[i] = float64(info.Size()) / 1e6
	}
	if added := fileMB[0] - fileMB[1]; added < 2 {
		t.Fatalf("the copy is only %.1f MB smaller, so the index was not cut out", added)
	}
	var start, cpu, residentMB, unsharedMB [2][]float64
	for range 20 * b.runs {
		for i, home := range homes {
			server := spawn(t, home)
			start[i] = append(start[i], server.took.Seconds()*1000)
			cpu[i] = append(cpu[i], cpuTime(t, server.Process).Seconds()*1000)
			residentMB[i] = append(residentMB[i], memoryMB(t, server.Process, resident))
			unsharedMB[i] = append(unsharedMB[i], memoryMB(t, server.Process, unshared))
			server.Process.Kill()
		}
	}
	printTable("Index off", "Figure", "With its code", "Without", "Added", "Goal", "")
	row := func(name string, figures [2][]float64, goal float64) {
		with, without := median(figures[0]), median(figures[1])
		printRow(name, fmt.Sprintf("%.1f", with), fmt.Sprintf("%.1f", without), fmt.Sprintf("%.1f", with-without),
			fmt.Sprint(goal), verdict(with-without <= goal))
	}
	printRow("The program's file, MB", megabytes(fileMB[0]), megabytes(fileMB[1]), megabytes(fileMB[0]-fileMB[1]), "", "")
	row("Spawn to tool list, ms", start, 1)
	row("Its CPU time, ms", cpu, 1)
	row("Resident, MB", residentMB, 3)
	row("Of that, not shared between processes", unsharedMB, 3)
}

// overlayWithoutIndex ends every way into the index at its first line, so that the linker drops what only the index uses.
func overlayWithoutIndex(t testing.TB, folder string) (overlay string) {
	t.Helper()
	sources, err := filepath.Glob(filepath.Join(harness.Root(), "backlog", "index", "*.go"))
	must(t, err)
	entrance := regexp.MustCompile(`(?m)^func (\(x \*Index\) [A-Z]|InMemory).*\{$`)
	loop := regexp.MustCompile(`(?m)^func \(h \*Host\) fillIndexes.*\{$`)
	replaced := map[string]string{}
	for i, source := range append(sources, filepath.Join(harness.Root(), "mcp", "host", "index.go")) {
		code, err := os.ReadFile(source)
		must(t, err)
		code = loop.ReplaceAll(entrance.ReplaceAll(code, []byte("$0 panic(0);")), []byte("$0 return;"))
		replaced[source] = filepath.Join(folder, fmt.Sprint(i, ".go"))
		must(t, os.WriteFile(replaced[source], code, 0o600))
	}
	encoded, err := json.Marshal(map[string]any{"Replace": replaced})
	must(t, err)
	overlay = filepath.Join(folder, "overlay.json")
	must(t, os.WriteFile(overlay, encoded, 0o600))
	return overlay
}

func demoKey(context.Context) (string, error) { return demo.APIKey, nil }

// threadTime returns the CPU time of a process that may end at any moment, or 0.
func threadTime(id int) time.Duration {
	const ticksPerSecond = 100
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	_, afterName, _ := strings.Cut(string(stat), ") ")
	var user, system int
	if fields := strings.Fields(afterName); len(fields) > 12 {
		_, _ = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
	}
	return time.Duration(user+system) * time.Second / ticksPerSecond
}
