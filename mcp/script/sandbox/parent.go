package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/worker"
)

const maxChildren = 8

var program = worker.NewProgram("script-2", maxChildren, serveParent)

// Host answers what a script asks of the parent. Its time does not count towards the script's limit.
type Host func(ctx context.Context, method string, params json.RawMessage) (any, error)

// Runner runs each task in a new child.
type Runner struct {
	// TimeLimit is each task's own running time.
	TimeLimit time.Duration
	// KindOf gives a host's error the word that a script reads as error.kind.
	KindOf func(error) string
}

// KeepSpare starts the next child after each run, until stop is called.
func KeepSpare() (stop func()) { return program.KeepSpare() }

// Do runs a task. An error of the script's own making is a *ScriptError.
func (r Runner) Do(ctx context.Context, task Task, host Host) (Outcome, error) {
	task.TimeLimit = r.TimeLimit
	talk := conversation{runner: r, host: host}
	err := program.Run(ctx, worker.Limits{Time: r.TimeLimit, Memory: MemoryLimit}, func(child *worker.Child) error {
		if err := child.Send(task); err != nil {
			return err
		}
		return talk.serve(ctx, child)
	})
	if task.Run != nil {
		safe.Go(program.StartSpare)
	}
	return talk.outcome, err
}

// conversation is the parent's side of one task.
type conversation struct {
	runner  Runner
	host    Host
	outcome Outcome
	// hostErrors are those that the script was given, in order.
	hostErrors []error
}

func (c *conversation) serve(ctx context.Context, child *worker.Child) error {
	for {
		var message fromChild
		if err := child.Receive(&message); err != nil {
			return c.explainEnd(err)
		}
		switch {
		case message.Console != nil:
			c.outcome.Console = append(c.outcome.Console, *message.Console)
		case message.Module != nil:
			c.outcome.Modules = append(c.outcome.Modules, *message.Module)
		case message.Failure != nil:
			number := message.Failure.CauseNumber
			if number > 0 && number <= len(c.hostErrors) {
				message.Failure.cause = c.hostErrors[number-1]
			}
			return message.Failure
		case message.Done:
			c.outcome.Value = message.Value
			return nil
		default:
			if err := child.Send(c.answer(ctx, message)); err != nil {
				return err
			}
		}
	}
}

func (c *conversation) answer(ctx context.Context, request fromChild) reply {
	var result json.RawMessage
	value, err := c.host(ctx, request.Method, request.Params)
	if err == nil {
		result, err = json.Marshal(value)
	}
	if err == nil {
		return reply{Result: result}
	}
	c.hostErrors = append(c.hostErrors, err)
	return reply{Error: &replyError{Message: err.Error(), Kind: c.runner.KindOf(err), Number: len(c.hostErrors)}}
}

// explainEnd says why a child ended without sending its result.
func (c *conversation) explainEnd(err error) error {
	if message := limitMessage(err, c.runner.TimeLimit); message != "" {
		return &ScriptError{Message: message}
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the script was stopped, because the whole call ran out of time. Make fewer requests in one call: %w", err)
	}
	return err
}
