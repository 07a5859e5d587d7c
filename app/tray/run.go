//go:build !headless

// Package tray is the app at rest: a small process with an icon, a menu and
// notifications, which serves HTTP and starts the window when it is wanted.
package tray

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"fyne.io/systray"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/link"
	"backlog-mcp/app/notify"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/host"
	"backlog-mcp/settings"
)

// Run serves until the user quits. If the app is already running, Run opens
// that one's window and returns. It must be called on the main goroutine.
func Run(options state.Options) error {
	if !hasDisplay() {
		return link.ErrNoDisplay
	}
	err := serve(options)
	if err != nil && !errors.Is(err, link.ErrNoDisplay) {
		notifyOfFailedStart(err)
	}
	return err
}

// notifyOfFailedStart is for a user who started the app from its icon, and so sees no terminal.
func notifyOfFailedStart(err error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	i18n.Choose("")
	advice := words.Sentence(err)
	if errors.Is(err, approval.ErrAlreadyRunning) {
		advice = i18n.T("Another copy is running. Quit it from its tray icon first.")
	}
	notify.New(ctx, words.AppName).Show(otherTopic, notify.Note{Title: i18n.T("backlog-mcp could not start"), Body: advice})
}

func serve(options state.Options) error {
	home, err := settings.Home()
	if err != nil {
		return err
	}
	unlock, err := claim(home, options)
	if err != nil || unlock == nil {
		return err
	}
	defer unlock()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	host := host.Open(home, options.Demo)
	t := newTray(ctx, quit, host, options)
	if t.link, err = link.Serve(home, t.requests(http.HandlerFunc(host.Spaces.ServeDemo))); err != nil {
		return err
	}
	if t.watchPanel() {
		runWithIcon(t)
	} else {
		t.run()
	}
	if err := context.Cause(ctx); errors.Is(err, link.ErrNoDisplay) || errors.Is(err, errWindowFails) {
		return err
	}
	return nil
}

// claim makes this process the app. If another process is the app and answers, unlock is nil.
// A holder of the lock that does not answer is just starting or quitting, and is waited for.
func claim(home string, options state.Options) (unlock func(), err error) {
	const patience = 5 * time.Second
	running, deadline := link.NewClient(home), time.Now().Add(patience)
	for !running.Answers(context.Background()) {
		unlock, err = approval.Lock(home)
		if !errors.Is(err, approval.ErrAlreadyRunning) {
			return unlock, err
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("%w, but does not answer. If it is an older version, quit it from its tray icon first", err)
		}
	}
	switch {
	case options.Demo:
		return nil, fmt.Errorf("%w, and goes on with the space that it has. To use --demo, quit it first", approval.ErrAlreadyRunning)
	case options.Hidden:
		return nil, nil
	}
	return nil, running.Open(context.Background(), place.Place{})
}

// runWithIcon leaves the main goroutine to the system's tray, as macOS demands.
func runWithIcon(t *tray) {
	finished := make(chan struct{})
	systray.Run(func() {
		t.menu = newMenu(t)
		onReopen(func() { t.Loop.Post(func() { t.window.open(place.Place{}) }) })
		go func() {
			t.run()
			close(finished)
			systray.Quit()
		}()
	}, func() { t.quit(nil) })
	<-finished
}
