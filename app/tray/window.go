//go:build !headless

package tray

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"backlog-mcp/app/link"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
)

var errWindowFails = errors.New("the window ends as soon as it opens")

// windowProcess starts the window as a child, so that its memory goes when it closes and its crash harms nothing.
type windowProcess struct {
	loop   *state.Loop
	demo   bool
	demoID string
	// onFailure hears of a crash. hopeless means that another try would end the same way.
	onFailure func(err error, hopeless bool)
	onClosed  func()

	running bool
	// opens counts the requests to open it. followed is the last that a leaving window had seen, or 0.
	opens, followed int
	place           place.Place
	quickFailures   int
}

// open leads the window to a place. A window that is running learns of it from the status.
func (w *windowProcess) open(where place.Place) {
	w.opens++
	w.place = where
	if !w.running {
		w.start()
	}
}

func (w *windowProcess) start() {
	w.running, w.followed = true, 0
	began := time.Now()
	state.Background(w.loop, w.runChild, func(_ struct{}, err error) {
		w.running = false
		switch {
		case err != nil:
			w.failed(err, time.Since(began))
		case w.followed > 0 && w.followed < w.opens: // it was asked for while it was leaving
			w.start()
		default:
			w.onClosed()
		}
	})
}

func (w *windowProcess) runChild(context.Context) (struct{}, error) {
	program, err := os.Executable()
	if err != nil {
		return struct{}{}, err
	}
	// It is not killed with the tray: it sees the socket close, and ends in good order.
	child := exec.Command(program)
	if w.demo {
		child.Args = append(child.Args, "--demo")
	}
	child.Env = append(os.Environ(), link.ChildVariable+"="+w.demoID)
	child.Stderr = os.Stderr
	return struct{}{}, child.Run()
}

func (w *windowProcess) failed(err error, lasted time.Duration) {
	const quick, tries = 30 * time.Second, 3
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == link.ExitNoDisplay {
		w.onFailure(link.ErrNoDisplay, true)
		return
	}
	if lasted > quick {
		w.quickFailures = 0
	}
	w.quickFailures++
	w.onFailure(fmt.Errorf("%w: %w", errWindowFails, err), w.quickFailures >= tries)
}
