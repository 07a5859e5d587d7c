package worker

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	// timeGrace lets a child say where it was, before it is killed.
	timeGrace      = 500 * time.Millisecond
	maxStderrBytes = 16 << 10
	maxCrashLength = 300
)

// Child is the parent's end of the conversation, for one goroutine.
type Child struct {
	ctx    context.Context
	limits Limits
	used   time.Duration

	kill   context.CancelFunc
	wait   func() (exitCode int)
	stdout io.Reader
	stderr head

	sending sync.Mutex
	stdin   io.Writer
}

// launch starts a process, which waits for its limits.
func launch(name string) (*Child, error) {
	path, err := executable()
	if err != nil {
		return nil, err
	}
	alive, kill := context.WithCancel(context.Background())
	child := &Child{kill: kill}
	cmd := exec.CommandContext(alive, path, childFlag, name)
	// Empty, not nil: the parent's environment may hold a key.
	cmd.Env = []string{}
	cmd.Stderr = &child.stderr
	cmd.SysProcAttr = processAttributes()
	stdin, stdinErr := cmd.StdinPipe()
	stdout, stdoutErr := cmd.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, cmd.Start()); err != nil {
		child.end()
		return nil, err
	}
	child.stdin = stdin
	child.stdout = bufio.NewReader(stdout)
	child.wait = sync.OnceValue(func() int {
		_ = cmd.Wait()
		return cmd.ProcessState.ExitCode()
	})
	return child, nil
}

// begin sends the limits. It fails if the process has already gone.
func (c *Child) begin(ctx context.Context, limits Limits) error {
	c.ctx, c.limits = ctx, limits
	encoded, err := encode(limits)
	if err != nil {
		return err
	}
	return c.write(frameMessage, encoded)
}

func (c *Child) end() {
	c.kill()
	if c.wait != nil {
		go c.wait()
	}
}

// Send sends a message as JSON, and fails only if it cannot be encoded.
func (c *Child) Send(message any) error {
	encoded, err := encode(message)
	if err == nil {
		c.SendBytes(encoded)
	}
	return err
}

// SendBytes sends a message as it is. If the child has gone, the next Receive says why.
func (c *Child) SendBytes(content []byte) {
	if c.write(frameMessage, content) != nil {
		c.kill()
	}
}

func (c *Child) write(kind byte, content []byte) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	return writeFrame(c.stdin, kind, content)
}

// Receive is ReceiveBytes for a message in JSON.
func (c *Child) Receive(message any) error {
	content, err := c.ReceiveBytes()
	if err != nil {
		return err
	}
	return json.Unmarshal(content, message)
}

// ReceiveBytes waits for the child's next message. If the child ends instead,
// the error is one of this package's, the context's, or tells of a crash.
func (c *Child) ReceiveBytes() ([]byte, error) {
	started := time.Now()
	left := c.limits.Time - c.used
	warning := time.AfterFunc(left, func() { _ = c.write(frameTimeUp, nil) })
	killing := time.AfterFunc(left+timeGrace, c.kill)
	_, content, err := readFrame(c.stdout, c.limits.Memory)
	warning.Stop()
	killing.Stop()
	c.used += time.Since(started)

	if err != nil && !errors.Is(err, ErrMemoryLimit) {
		return nil, c.causeOfDeath()
	}
	return content, err
}

// causeOfDeath explains a child that ended without sending a message. Go's runtime
// ends a process that overflows its stack or is refused memory, and says so.
func (c *Child) causeOfDeath() error {
	exitCode := c.wait()
	said := string(c.stderr)
	switch {
	case c.ctx.Err() != nil:
		return c.ctx.Err()
	case c.used >= c.limits.Time:
		return ErrTimeLimit
	case strings.Contains(said, "stack overflow"):
		return ErrStackOverflow
	case exitCode == exitOutOfMemory, strings.Contains(said, "out of memory"), strings.Contains(said, "cannot allocate memory"):
		return ErrMemoryLimit
	case exitCode == exitUpgraded:
		return ErrUpgraded
	}
	firstLine, _, _ := strings.Cut(said, "\n")
	return fmt.Errorf("the worker process ended unexpectedly (status %d). %.*s", exitCode, maxCrashLength, firstLine)
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	room := maxStderrBytes - len(*h)
	*h = append(*h, data[:min(len(data), room)]...)
	return len(data), nil
}
