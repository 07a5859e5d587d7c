//go:build !headless

package app

import (
	"context"
	"sync"
	"time"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/feed"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/space"
)

// app holds what the window and the tray show. Its fields belong to the UI
// thread: other goroutines do the slow work and hand results over with post.
type app struct {
	ctx     context.Context
	options Options
	host    *host.Host
	post    func(func())
	// working counts background work, so that quitting can wait for it.
	working   sync.WaitGroup
	lastInRow chan struct{}

	toolkit   fyne.App
	window    *window
	tray      *tray
	trayHost  bool
	listener  *approval.Listener
	approvals *approvals
	endpoint  endpoint

	state       space.State
	stateErr    error
	listenErr   error
	logErr      error
	keys        map[string]keyCheck // by space
	calls       *feed.Feed
	callsLoaded bool
	clients     []clientInfo
	scans       int // of the clients; only the latest counts
	lastSeen    map[string]time.Time

	library  *script.Library
	packages []script.Package
	// packagesLoaded is the scan that packages came from, or 0.
	packageScans, packagesLoaded int
}

func newApp(ctx context.Context, options Options, host *host.Host, post func(func())) *app {
	a := &app{ctx: ctx, options: options, host: host, post: post, keys: map[string]keyCheck{}, calls: newFeed()}
	a.approvals = &approvals{app: a}
	a.library = host.Scripts
	return a
}

func (a *app) listen() error {
	a.listener, a.listenErr = approval.Listen(a.host.Store.Home(), approval.Handler{
		Decide: a.approvals.decide,
		Raise:  func() { a.post(a.show) },
	})
	return a.listenErr
}

// attach reads what the first frame needs, before the UI loop runs.
func (a *app) attach(toolkit fyne.App) {
	a.toolkit = toolkit
	a.state, a.stateErr = a.host.Spaces.State()
	a.lastSeen, _ = a.host.Log.LastSeen() // with no record, no client has connected
	a.applyLanguage()
	a.window = newWindow(a)
}

func (a *app) start() {
	a.window.native.SetCloseIntercept(a.closeWindow)
	a.serveHTTP()
	a.scanClients()
	a.working.Go(a.watchSettings)
	a.working.Go(a.followLog)
	stopLoops := a.host.Start(a.ctx)
	a.working.Go(func() {
		<-a.ctx.Done()
		stopLoops()
	})
}

// shutDown gives running calls a moment to log that they were cancelled.
func (a *app) shutDown(stop func()) {
	const grace = 3 * time.Second
	stop()
	if a.listener != nil {
		_ = a.listener.Close()
	}
	finished := make(chan struct{})
	go func() { a.working.Wait(); close(finished) }()
	select {
	case <-finished:
	case <-time.After(grace):
	}
}

// redraw brings everything in sight up to date with the fields of app.
func (a *app) redraw() {
	if a.tray != nil {
		a.tray.update()
	}
	if a.window.visible {
		a.window.update()
	}
}

// background runs work off the UI thread, and then done on it.
func background[Result any](a *app, work func(context.Context) (Result, error), done func(Result, error)) {
	a.working.Go(func() { report(a, work, done) })
}

// inOrder is background for work that must not overtake earlier work, such as two quick flips of a switch.
func inOrder[Result any](a *app, work func(context.Context) (Result, error), done func(Result, error)) {
	previous, finished := a.lastInRow, make(chan struct{})
	a.lastInRow = finished
	a.working.Go(func() {
		defer close(finished)
		if previous != nil {
			<-previous
		}
		report(a, work, done)
	})
}

func report[Result any](a *app, work func(context.Context) (Result, error), done func(Result, error)) {
	result, err := work(a.ctx)
	a.post(func() {
		done(result, err)
		a.redraw()
	})
}

// attempt is background for work that gives only an error, which it shows under a title.
func (a *app) attempt(failure string, work func(context.Context) error, succeeded func()) {
	background(a, func(ctx context.Context) (struct{}, error) { return struct{}{}, work(ctx) }, func(_ struct{}, err error) {
		if err != nil {
			a.showError(failure, err)
		} else if succeeded != nil {
			succeeded()
		}
	})
}

func (a *app) after(delay time.Duration, work func()) *time.Timer {
	return time.AfterFunc(delay, func() { a.post(work) })
}
