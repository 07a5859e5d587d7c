package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

// indexOff compares an idle process that has the index's code with one that has not.
func (b bench) indexOff(t *testing.T) {
	programs := map[string]string{"": filepath.Join(t.TempDir(), "without"), "withindex": filepath.Join(t.TempDir(), "with")}
	for tag, program := range programs {
		build := exec.CommandContext(t.Context(), "go", "build", "-tags", tag, "-ldflags=-s -w", "-o", program, "./bench/probe")
		build.Dir, build.Stderr = harness.Root(), os.Stderr
		must(t, build.Run())
	}
	runs := map[string][]probeRun{}
	for range 20 * b.runs {
		for tag, program := range programs {
			runs[tag] = append(runs[tag], startProbe(t, program))
		}
	}
	added := func(figure func(probeRun) float64) float64 { return medianOf(runs["withindex"], figure) - medianOf(runs[""], figure) }
	addedMillis := added(func(run probeRun) float64 { return run.took.Seconds() * 1000 })
	addedMB := added(func(run probeRun) float64 { return run.residentMB })
	printTable("Index off", "Figure", "Added", "Goal", "")
	printRow("Start, ms", fmt.Sprintf("%.1f", addedMillis), "1", verdict(addedMillis <= 1))
	printRow("Resident, MB", fmt.Sprintf("%.1f", addedMB), "3", verdict(addedMB <= 3))
	printRow("Of that, not shared between processes", fmt.Sprintf("%.1f", added(func(run probeRun) float64 { return run.unsharedMB })), "", "")
}

type probeRun struct {
	took                   time.Duration
	residentMB, unsharedMB float64
}

func startProbe(t testing.TB, program string) (run probeRun) {
	t.Helper()
	probe := exec.CommandContext(t.Context(), program)
	stdin, err := probe.StdinPipe()
	must(t, err)
	stdout, err := probe.StdoutPipe()
	must(t, err)
	run.took = timed(func() {
		must(t, probe.Start())
		_, err = bufio.NewReader(stdout).ReadString('\n')
	})
	must(t, err)
	run.residentMB = memoryOf(t, probe.Process.Pid, resident)
	run.unsharedMB = memoryOf(t, probe.Process.Pid, unshared)
	must(t, stdin.Close())
	must(t, probe.Wait())
	return run
}

func demoKey(context.Context) (string, error) { return demo.APIKey, nil }

// threadTime returns the CPU time of a process that may end at any moment, or 0.
func threadTime(id int) time.Duration {
	const ticksPerSecond = 100
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	_, afterName, _ := strings.Cut(string(stat), ") ")
	var user, system time.Duration
	if fields := strings.Fields(afterName); len(fields) > 12 {
		_, _ = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
	}
	return (user + system) * time.Second / ticksPerSecond
}
