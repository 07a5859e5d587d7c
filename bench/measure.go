package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"backlog-mcp/e2e/harness"
)

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func medianTime(runs int, work func()) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		times[i] = timed(work)
	}
	return median(times)
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func medianOf[S any, T cmp.Ordered](samples []S, figure func(S) T) T {
	return median(mapped(samples, figure))
}

func mapped[S, T any](items []S, convert func(S) T) []T {
	converted := make([]T, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// started is a server that has given its tool list.
type started struct {
	*harness.Client
	toolList json.RawMessage // as it came: the client's own types drop parts of a schema
	took     time.Duration
}

func spawn(t testing.TB, home *harness.Home, flags ...string) (s started) {
	t.Helper()
	runtime.GC() // or the garbage of the set-up is collected beside the server
	s.took = timed(func() {
		s.Client = home.Stdio(flags...)
		reply, err := s.MCP.GetTransport().SendRequest(t.Context(),
			transport.JSONRPCRequest{JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId("list"), Method: string(mcp.MethodToolsList)})
		must(t, err)
		s.toolList = reply.Result
	})
	if len(s.toolList) == 0 {
		t.Fatal("the server gave no tool list")
	}
	return s
}

func spawnTime(t testing.TB, runs int, home *harness.Home, flags ...string) time.Duration {
	t.Helper()
	times := make([]time.Duration, runs)
	for i := range times {
		server := spawn(t, home, flags...)
		server.Process.Kill()
		times[i] = server.took
	}
	return median(times)
}

// procValue returns what follows "name:" in a file of /proc.
func procValue(path, name string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// Kinds of memory. Resident includes pages of the binary and its libraries, which all copies of a program share.
const (
	resident = "Rss"
	unshared = "Anonymous"
)

func memoryMB(t testing.TB, process *harness.Process, kind string) float64 {
	t.Helper()
	return memoryOf(t, process.PID(), kind)
}

func memoryOf(t testing.TB, id int, kind string) float64 {
	t.Helper()
	var kilobytes float64
	_, err := fmt.Sscan(procValue(fmt.Sprintf("/proc/%d/smaps_rollup", id), kind), &kilobytes)
	must(t, err)
	return kilobytes / 1024
}

func cpuTime(t testing.TB, process *harness.Process) time.Duration {
	t.Helper()
	return cpuTimeOf(t, process.PID())
}

// cpuTimeOf returns how long a process's threads have run.
func cpuTimeOf(t testing.TB, id int) (total time.Duration) {
	t.Helper()
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", id))
	must(t, err)
	for _, thread := range threads {
		text, _ := os.ReadFile(thread) // the thread may have ended
		var ran time.Duration
		if _, err := fmt.Sscan(string(text), &ran); err == nil {
			total += ran
		}
	}
	if total == 0 {
		t.Fatal("the process has ended, or this kernel keeps no scheduler statistics")
	}
	return total
}

func machine() string {
	load, _ := os.ReadFile("/proc/loadavg")
	lastMinute, _, _ := strings.Cut(string(load), " ")
	return fmt.Sprintf("%s, %d cores, %s, load %s", cmp.Or(procValue("/proc/cpuinfo", "model name"), runtime.GOARCH), runtime.NumCPU(), runtime.Version(), lastMinute)
}

// dropFromCache makes a program be read from the disk, as an installed one is. Pages that the
// linker left in the system's cache are mapped in large blocks, which adds megabytes to resident memory.
func dropFromCache(binary string) error {
	if err := exec.Command("sync", binary).Run(); err != nil {
		return err
	}
	return exec.Command("dd", "if="+binary, "iflag=nocache", "count=0").Run()
}
