package sandbox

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

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

const (
	// stopGrace lets a child name the line that it was on, before it is killed.
	stopGrace      = 500 * time.Millisecond
	maxStderrBytes = 16 << 10
)

// child is the parent's end of one child process.
type child struct {
	kill   context.CancelFunc
	wait   func() (exitCode int)
	lines  *bufio.Scanner
	stderr head

	sending sync.Mutex
	stdin   io.Writer

	timeLimit, used time.Duration
	// expiry ends a spare that no task has come for.
	expiry *time.Timer
	// errors are those that the host replied with.
	errors []error
}

func start(timeLimit time.Duration) (_ *child, err error) {
	program, err := executable()
	if err != nil {
		return nil, err
	}
	ctx, kill := context.WithCancel(context.Background())
	defer func() {
		if err != nil {
			kill()
		}
	}()
	c := &child{kill: kill, timeLimit: timeLimit}
	cmd := exec.CommandContext(ctx, program, workerFlag)
	// Empty, not nil: the parent's environment may hold a key.
	cmd.Env, cmd.Stderr, cmd.SysProcAttr = []string{}, &c.stderr, processAttributes()
	if c.stdin, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.lines = bufio.NewScanner(stdout)
	c.lines.Buffer(nil, 2*maxMessageBytes)
	c.wait = sync.OnceValue(func() int {
		_ = cmd.Wait()
		return cmd.ProcessState.ExitCode()
	})
	return c, cmd.Start()
}

func (c *child) end() {
	c.kill()
	go c.wait()
}

// send reports whether the pipe took the message. If not, the next receive finds the child gone.
func (c *child) send(message fromParent) bool {
	c.sending.Lock()
	defer c.sending.Unlock()
	return json.NewEncoder(c.stdin).Encode(message) == nil
}

// receive waits for the child's next line. Only this wait is the script's own time.
func (c *child) receive() (message fromChild, ok bool) {
	left, started := c.timeLimit-c.used, time.Now()
	stop := time.AfterFunc(left, func() { c.send(fromParent{Stop: c.outOfTime()}) })
	kill := time.AfterFunc(left+stopGrace, c.kill)
	ok = c.lines.Scan()
	stop.Stop()
	kill.Stop()
	c.used += time.Since(started)
	if ok && json.Unmarshal(c.lines.Bytes(), &message) == nil {
		return message, true
	}
	if ok || c.lines.Err() != nil {
		c.kill()
	}
	return fromChild{}, false
}

func (c *child) serve(ctx context.Context, host Host) (outcome Outcome, err error) {
	for {
		message, ok := c.receive()
		switch {
		case !ok:
			return outcome, c.causeOfDeath(ctx)
		case message.Console != nil:
			outcome.Console = append(outcome.Console, *message.Console)
		case message.Module != nil:
			outcome.Modules = append(outcome.Modules, *message.Module)
		case message.Failure != nil:
			if number := message.Failure.CauseNumber; number > 0 && number <= len(c.errors) {
				message.Failure.cause = c.errors[number-1]
			}
			return outcome, message.Failure
		case message.Done:
			outcome.Value = message.Value
			return outcome, nil
		default:
			c.send(c.reply(host(ctx, message.Method, message.Params)))
		}
	}
}

func (c *child) reply(value any, err error) fromParent {
	var result json.RawMessage
	if err == nil {
		result, err = json.Marshal(value)
	}
	if err == nil {
		return fromParent{Result: result}
	}
	c.errors = append(c.errors, err)
	kind := backlog.KindOf(err)
	switch refusal, refused := errors.AsType[*tool.RefusalError](err); {
	case kind == backlog.Hidden:
		kind = backlog.NotFound
	case errors.Is(err, backlog.ErrUnknownName):
		kind = "unknown_name"
	case refused:
		kind = backlog.Kind(refusal.Reason)
	}
	return fromParent{Error: &replyError{Message: err.Error(), Kind: string(kind), Number: len(c.errors)}}
}

func (c *child) outOfTime() string {
	return fmt.Sprintf("The script was stopped at the time limit of %g s of its own running time. Look for an endless loop, or do less in one call.", c.timeLimit.Seconds())
}

// causeOfDeath explains a child that ended without a last word. Go's runtime
// ends a process that overflows its stack or is refused memory, and says so.
func (c *child) causeOfDeath(ctx context.Context) error {
	exitCode := c.wait()
	said := func(text string) bool { return strings.Contains(string(c.stderr), text) }
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("the script was stopped, because the whole call ran out of time. Make fewer requests to Backlog in one call: %w", ctx.Err())
	case ctx.Err() != nil:
		return ctx.Err()
	case c.used >= c.timeLimit:
		return &ScriptError{Message: c.outOfTime()}
	case said("stack overflow"):
		return &ScriptError{Message: stackOverflow}
	case exitCode == exitOutOfMemory || said("out of memory") || said("cannot allocate memory"):
		return &ScriptError{Message: outOfMemory()}
	case exitCode == exitUpgraded:
		return errors.New("backlog-mcp was upgraded while it ran. Restart the AI client to use custom tools again")
	}
	return fmt.Errorf("the script's process ended unexpectedly (status %d). %s", exitCode, backlog.Shorten(string(c.stderr), 300))
}

// head keeps the start of what is written to it.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	*h = append(*h, data[:min(len(data), maxStderrBytes-len(*h))]...)
	return len(data), nil
}
