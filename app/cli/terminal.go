package cli

import (
	"bufio"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/term"

	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/activity"
)

// isTerminal reports whether a person can be asked. An agent's shell has no terminal.
func (e *environment) isTerminal() bool { return term.IsTerminal(int(e.stdin.Fd())) }

// confirm asks a question on the terminal. Anything but a yes, Ctrl-C included, is a no.
func (e *environment) confirm(question string) bool {
	answer, err := e.ask(question+" [y/N] ", func() (string, error) { return bufio.NewReader(e.stdin).ReadString('\n') })
	return err == nil && slices.Contains([]string{"y", "yes"}, text.Fold(answer))
}

// confirmWidening fails unless a person says yes to a step that lets AI clients do more.
func (e *environment) confirmWidening(question string) error {
	if !e.isTerminal() {
		return errors.New("nothing was changed: only the user can let AI clients do more, on a terminal or in the app")
	}
	if !e.confirm(activity.Printable(question)) {
		return errors.New("nothing was changed")
	}
	return nil
}

// askHidden reads a line from the terminal without showing it.
func (e *environment) askHidden(prompt string) (string, error) {
	terminal := int(e.stdin.Fd())
	before, err := term.GetState(terminal)
	if err != nil {
		return "", err
	}
	defer func() {
		// Ctrl-C would otherwise leave the terminal with no echo.
		_ = term.Restore(terminal, before)
		fmt.Fprintln(e.stderr)
	}()
	return e.ask(prompt, func() (string, error) {
		typed, err := term.ReadPassword(terminal)
		return string(typed), err
	})
}

// ask gives up at Ctrl-C, which a read from the terminal does not notice.
func (e *environment) ask(prompt string, read func() (string, error)) (string, error) {
	type answer struct {
		typed string
		err   error
	}
	fmt.Fprint(e.stderr, prompt)
	answered := make(chan answer, 1)
	safe.Go(func() {
		typed, err := read()
		answered <- answer{typed, err}
	})
	select {
	case <-e.ctx.Done():
		return "", e.ctx.Err()
	case got := <-answered:
		return got.typed, got.err
	}
}
