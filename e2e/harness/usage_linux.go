package harness

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// TraceHeap is the variable that LiveHeap needs in a process's environment.
const TraceHeap = "GODEBUG=gctrace=1"

// PeakMemory returns the most that the process has had resident, in MB.
func (p *Process) PeakMemory() int {
	p.t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID()))
	must(p.t, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	_, err = fmt.Sscan(rest, &kilobytes)
	must(p.t, err)
	return kilobytes >> 10
}

// OpenFiles returns how many files and sockets the process holds.
func (p *Process) OpenFiles() int {
	p.t.Helper()
	files, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p.PID()))
	must(p.t, err)
	return len(files)
}

// LiveHeap returns, in MB, the least that any of the last few garbage
// collections kept. The least leaves out the calls that were under way.
func (p *Process) LiveHeap() int {
	const few = 8
	cycles := regexp.MustCompile(`\d+->\d+->(\d+) MB`).FindAllStringSubmatch(p.Stderr(), -1)
	least := 0
	for i, cycle := range cycles[max(0, len(cycles)-few):] {
		if kept, _ := strconv.Atoi(cycle[1]); i == 0 || kept < least {
			least = kept
		}
	}
	return least
}

// EndAndCountGoroutines ends a Go program with a stack dump, and counts the
// goroutines in it that the program started.
func (p *Process) EndAndCountGoroutines() int {
	p.t.Helper()
	p.Signal(syscall.SIGQUIT)
	before, dump, found := strings.Cut(p.Wait().Stderr, "SIGQUIT: quit")
	if !found {
		p.t.Fatalf("%s left no stack dump", p.cmd)
	}
	p.stderr.buffer.Truncate(len(before)) // a dump that was asked for is no crash
	return strings.Count(dump, "\ncreated by ") - strings.Count(dump, "\ncreated by runtime.")
}
