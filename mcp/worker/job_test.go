package worker

import (
	"context"
	"errors"
	"fmt"
)

// Job is a function that runs in a child. The request and the answer cross as
// JSON, and the data as it is. Of the function's error, only the text crosses.
type Job[Request, Answer any] struct{ program *Program }

type jobOutcome[Answer any] struct {
	Answer  Answer  `json:"answer"`
	Failure *string `json:"failure,omitempty"`
}

// NewJob declares a job, under the rules of NewProgram.
func NewJob[Request, Answer any](name string, maxAtOnce int, work func(Request, []byte) (Answer, error)) Job[Request, Answer] {
	main := func(parent *Parent) {
		var request Request
		parent.Receive(&request)
		data := parent.ReceiveBytes()
		parent.Send(attempt(func() (Answer, error) { return work(request, data) }))
	}
	return Job[Request, Answer]{program: NewProgram(name, maxAtOnce, main)}
}

func attempt[Answer any](work func() (Answer, error)) (outcome jobOutcome[Answer]) {
	defer func() {
		if fault := recover(); fault != nil {
			outcome.Failure = new(fmt.Sprintf("the worker gave up: %v", fault))
		}
	}()
	answer, err := work()
	if err != nil {
		return jobOutcome[Answer]{Failure: new(err.Error())}
	}
	return jobOutcome[Answer]{Answer: answer}
}

// Do runs the job in a new child.
func (j Job[Request, Answer]) Do(ctx context.Context, limits Limits, request Request, data []byte) (Answer, error) {
	var outcome jobOutcome[Answer]
	err := j.program.Run(ctx, limits, func(child *Child) error {
		if err := child.Send(request); err != nil {
			return err
		}
		child.SendBytes(data)
		return child.Receive(&outcome)
	})
	if err == nil && outcome.Failure != nil {
		err = errors.New(*outcome.Failure)
	}
	return outcome.Answer, err
}
