//go:build !headless

package tray

import (
	"context"
	"net/http"
	"time"

	"backlog-mcp/app/clipboard"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/link"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/space"
)

// keptCalls is enough for the menu. The window reads the whole log by itself.
const keptCalls = 20

// tray joins the parts of the process. Its fields belong to the goroutine of run.
type tray struct {
	*state.State
	host    *host.Host
	options state.Options
	quit    context.CancelCauseFunc
	posted  chan func()

	link     *link.Server
	endpoint *endpoint
	window   *windowProcess
	notes    *notes
	waiting  *waitingWatch
	menu     *menu // nil where there can be no icon
	hasIcon  bool
}

func newTray(ctx context.Context, quit context.CancelCauseFunc, host *host.Host, options state.Options) *tray {
	t := &tray{host: host, options: options, quit: quit, posted: make(chan func(), 64)}
	loop := state.NewLoop(ctx, func(work func()) {
		select {
		case t.posted <- work:
		case <-ctx.Done():
		}
	})
	loop.OnChange = t.redraw
	t.State = state.New(loop, host, options, keptCalls)
	t.Indexes.Pace = 15 * time.Second
	t.window = &windowProcess{
		loop: loop, demo: options.Demo, demoID: host.Spaces.DemoID(),
		onFailure: t.windowFailed, onClosed: t.windowClosed,
	}
	t.notes = newNotes(loop, t.window.open)
	t.endpoint = &endpoint{loop: loop, host: host, version: options.Version}
	t.Calls.OnWidened = t.notes.widened
	t.waiting = &waitingWatch{notes: t.notes, open: t.window.open}
	t.Settings.OnSaveFailed = func(err error) { t.notes.failure(i18n.T("The setting was not saved"), err) }
	t.Settings.Observe(func(before space.State) {
		t.endpoint.follow(t.Settings)
		if before.On && !t.Settings.On {
			t.revokeGrants()
		}
	})
	return t
}

// run is the loop. It returns once the user has quit and the work has ended.
func (t *tray) run() {
	if t.options.Hidden && t.menu != nil {
		t.Loop.After(panelGrace, t.stayReachable)
	} else {
		t.window.open(place.Place{})
	}
	t.Start()
	t.Loop.Go(func(ctx context.Context) {
		stop := t.host.Start(ctx)
		<-ctx.Done()
		stop()
	})
	t.endpoint.follow(t.Settings)
	t.redraw()
	quiet := time.NewTimer(restDelay)
	for {
		select {
		case work := <-t.posted:
			work()
			quiet.Reset(restDelay)
		case <-quiet.C:
			rest()
			quiet.Reset(restRepeat)
		case <-t.Loop.Context().Done():
			_ = t.link.Close() // a socket that stays is replaced at the next start
			t.Loop.Wait()
			return
		}
	}
}

func (t *tray) redraw() {
	t.waiting.follow(t.Proposals.Waiting)
	t.BusyPort = t.endpoint.busyPort
	t.link.Publish(link.Status{HasIcon: t.hasIcon, BusyPort: t.BusyPort, Opens: t.window.opens, Place: t.window.place})
	if t.menu != nil {
		t.menu.Update()
	}
}

// requests is what the window and a second start may ask for.
func (t *tray) requests(demo http.Handler) link.Tray {
	return link.Tray{
		Open:    func(where place.Place) { t.Loop.Post(func() { t.window.open(where) }) },
		Leaving: func(farewell link.Farewell) { t.Loop.Post(func() { t.windowLeaves(farewell) }) },
		Copy:    clipboard.Write,
		Recheck: func() { t.Loop.Post(t.recheck) },
		Quit:    func() { t.quit(nil) },
		Demo:    demo,
	}
}

func (t *tray) recheck() {
	if t.endpoint.busyPort != 0 {
		t.endpoint.restart()
	}
	t.Keys.CheckFailed()
	t.Clients.Scan()
}

func (t *tray) windowLeaves(farewell link.Farewell) {
	t.window.followed = farewell.Opens
	t.Clients.Scan() // one may have been installed
	if farewell.First {
		t.notes.stillRunning()
	}
}

// windowClosed quits the app if it has no tray icon to reach it by.
// If the window closed to the tray just as the panel went away, it is reopened instead.
func (t *tray) windowClosed() {
	switch {
	case t.hasIcon:
	case t.window.followed > 0:
		t.Loop.After(panelGrace, t.stayReachable)
	default:
		t.quit(nil)
	}
}

// windowFailed quits the app only if it has no tray icon and the window cannot be opened.
func (t *tray) windowFailed(err error, hopeless bool) {
	switch {
	case t.hasIcon:
		t.notes.windowFailed()
	case hopeless:
		t.quit(err)
	default:
		t.stayReachable()
	}
}

// stayReachable opens the window when no icon leads to it.
func (t *tray) stayReachable() {
	if !t.hasIcon && !t.window.running {
		t.window.open(place.Place{})
	}
}
