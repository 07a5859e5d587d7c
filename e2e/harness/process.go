package harness

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

var heapTraceLine = regexp.MustCompile(`(?m)^gc \d+ @.*\n`)

// Output is what a finished process left.
type Output struct {
	Stdout, Stderr string
	ExitCode       int // -1 if a signal ended it
}

// Text returns both streams.
func (o Output) Text() string { return o.Stdout + o.Stderr }

// Process is a running program. It is killed at the end of the test, which
// fails if the program has reported a panic or a data race.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr transcript
	ended          chan struct{}
}

// Start runs cmd and records those of its output streams that are not set.
func Start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, ended: make(chan struct{})}
	if cmd.Stdout == nil {
		cmd.Stdout = &p.stdout
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &p.stderr
	}
	cmd.WaitDelay = 5 * time.Second // a grandchild may keep the streams open
	endWithParent(cmd)
	must(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // the exit code is the result
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.Kill()
		stderr := heapTraceLine.ReplaceAllString(p.Stderr(), "")
		if strings.Contains(stderr, "WARNING: DATA RACE") || strings.Contains(stderr, " [running]:\n") {
			t.Errorf("%s crashed or raced:\n%.6000s", cmd, stderr)
		} else if t.Failed() && stderr != "" {
			t.Logf("stderr of %s:\n%.4000s", cmd, stderr)
		}
	})
	return p
}

// PID returns the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Stdout returns what the process has printed so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr returns what the process has reported so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// Running reports whether the process has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// Signal sends a signal.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	must(p.t, p.cmd.Process.Signal(signal))
}

// Kill ends the process as kill -9 does, and waits for that.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.ended
}

// Wait returns once the process has ended by itself.
func (p *Process) Wait() Output {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(Patience):
		p.t.Fatalf("%s did not end; it printed:\n%.4000s", p.cmd, p.Stdout())
	}
	return Output{p.Stdout(), p.Stderr(), p.cmd.ProcessState.ExitCode()}
}

// Await waits until ready reports true, and fails at once if the process ends first.
func (p *Process) Await(what string, ready func() bool) {
	p.t.Helper()
	Eventually(p.t, what, func() bool {
		p.t.Helper()
		running := p.Running()
		if ready() {
			return true
		}
		if !running {
			p.t.Fatalf("%s ended while the test waited for %s:\n%.4000s", p.cmd, what, p.Stdout())
		}
		return false
	})
}

// transcript is a buffer that may be read while a process writes to it.
type transcript struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.Write(data)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.buffer.String()
}
