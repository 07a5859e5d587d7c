package main

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

const (
	settleTime = 5 * time.Second
	idleTime   = 10 * time.Second
	busyCalls  = 1000
	busyPace   = 5 * time.Millisecond
)

// pages are in the order of their shortcuts. The window opens on the first.
var pages = []string{"Activity", "Clients", "Tools", "Settings"}

// screen reads the middle of a display. A screenshot program takes longer than what is timed here.
type screen struct {
	t    testing.TB
	conn *xgb.Conn
}

func (s screen) middle() []byte {
	const width, height = 400, 300
	root := xproto.Setup(s.conn).DefaultScreen(s.conn)
	image, err := xproto.GetImage(s.conn, xproto.ImageFormatZPixmap, xproto.Drawable(root.Root),
		int16(root.WidthInPixels-width)/2, int16(root.HeightInPixels/2-height), width, height, ^uint32(0)).Reply()
	must(s.t, err)
	return image.Data
}

func (s screen) await(what string, shown func(pixels []byte) bool) {
	for deadline := time.Now().Add(harness.Patience); !shown(s.middle()); time.Sleep(4 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// hasText tells smoothed letters from a blank window by their many shades.
func hasText(pixels []byte) bool {
	var seen [256]bool
	shades := 0
	for _, value := range pixels {
		if !seen[value] {
			seen[value] = true
			shades++
		}
	}
	return shades > 64
}

// figure is one row of the window's table, as measured once.
type figure struct {
	name  string
	value float64
}

func (f figure) text() string {
	if strings.Contains(f.name, "%") {
		return fmt.Sprintf("%.2f", f.value)
	}
	return fmt.Sprintf("%.0f", f.value)
}

func inMillis(d time.Duration) float64 { return d.Seconds() * 1000 }

func idle(t testing.TB, app *harness.Process, state string, span time.Duration) []figure {
	t.Helper()
	time.Sleep(settleTime)
	before := appCPU(t, app)
	time.Sleep(span)
	used := appCPU(t, app) - before
	var all, own float64
	for _, id := range family(app) {
		all, own = all+memoryOf(t, id, resident), own+memoryOf(t, id, unshared)
	}
	return []figure{
		{state + ": idle CPU, % of a core", 100 * ratio(used, span)},
		{state + ": resident MB", all},
		{state + ": of that, not the program's files", own},
	}
}

// family is the tray and whatever it has started.
func family(app *harness.Process) []int { return append(app.Children(), app.PID()) }

func appCPU(t testing.TB, app *harness.Process) (total time.Duration) {
	t.Helper()
	for _, id := range family(app) {
		total += cpuTimeOf(t, id)
	}
	return total
}

// busy logs calls far faster than any client makes them.
func busy(t testing.TB, app *harness.Process, home *harness.Home, state string) figure {
	t.Helper()
	pace := time.NewTicker(busyPace)
	defer pace.Stop()
	before := appCPU(t, app)
	took := timed(func() {
		for range busyCalls {
			<-pace.C
			fillLog(t, home, 1)
		}
	})
	return figure{fmt.Sprintf("%s: CPU at %d calls a second, %% of a core", state, time.Second/busyPace), 100 * ratio(appCPU(t, app)-before, took)}
}

// visit starts the app, goes twice through its pages, closes the window and opens it from the tray.
func visit(t testing.TB, desktop *harness.Desktop, tray *harness.Tray, display screen, home *harness.Home, thenIdle bool) (timings, resting []figure) {
	t.Helper()
	var app *harness.Process
	display.await("an empty desktop", func(pixels []byte) bool { return !hasText(pixels) })
	timings = []figure{{"Start to first frame, ms", inMillis(timed(func() {
		app = home.Start()
		display.await("the first frame", hasText)
	}))}}
	defer app.Kill()
	window := desktop.Window("^backlog-mcp$")
	window.Focus()
	time.Sleep(settleTime / 2)
	var slowestReturn time.Duration
	for step := 1; step <= 2*len(pages); step++ {
		page, before := step%len(pages), display.middle()
		took := timed(func() {
			desktop.Xdotool("key", "--delay", "0", "ctrl+"+strconv.Itoa(page+1))
			display.await(pages[page], func(pixels []byte) bool { return !bytes.Equal(pixels, before) })
		})
		if step < len(pages) {
			timings = append(timings, figure{"First change to " + pages[page] + ", ms", inMillis(took)})
		} else {
			slowestReturn = max(slowestReturn, took)
		}
		time.Sleep(settleTime / 10)
	}
	timings = append(timings, figure{"Slowest later page change, ms", inMillis(slowestReturn)})
	if thenIdle {
		resting = append(idle(t, app, "Open", idleTime), busy(t, app, home, "Open"))
	}
	window.Close()
	app.Await("the window to end", func() bool { return len(app.Children()) == 0 })
	if thenIdle {
		resting = append(append(resting, idle(t, app, "Closed to the tray", idleTime)...), busy(t, app, home, "Closed to the tray"))
	}
	display.await("an empty desktop", func(pixels []byte) bool { return !hasText(pixels) })
	reopened := timed(func() {
		tray.Click("Open the window")
		display.await("the first frame", hasText)
	})
	return slices.Insert(timings, 1, figure{"Click in the tray to first frame, ms", inMillis(reopened)}), resting
}

func (b bench) windowFigures(t testing.TB, desktop *harness.Desktop, tray *harness.Tray, display screen, scale int) []figure {
	t.Helper()
	stand := demotest.Start(t, demo.Options{Scale: scale})
	home := harness.NewHome(t, append(desktop.Env(), "SSL_CERT_FILE="+stand.CertFile)...).Using(b.desktop)
	home.Login(stand.URL, demo.APIKey)
	home.Update(func(s *settings.Settings) { s.Port = harness.FreePort(t) })
	fillLog(t, home, usualCalls*scale)
	home.Stdio().MustCall("get_myself", nil) // a client has connected, so the first steps are over

	runs := make([][]figure, b.runs)
	var resting []figure
	for i := range runs {
		runs[i], resting = visit(t, desktop, tray, display, home, i == len(runs)-1)
	}
	timings := slices.Clone(runs[0])
	for i := range timings {
		timings[i].value = medianOf(runs, func(run []figure) float64 { return run[i].value })
	}
	return slices.Concat(timings, resting)
}

// restWithIndex watches a tray that has filled an index and served HTTP, for long enough to see its timers.
func (b bench) restWithIndex(t testing.TB, desktop *harness.Desktop) []figure {
	t.Helper()
	const span = 65 * time.Second
	stand := demotest.Start(t, demo.Options{})
	home := harness.NewHome(t, append(desktop.Env(), "SSL_CERT_FILE="+stand.CertFile, settings.TokenVariable+"="+harness.Token)...).Using(b.desktop)
	home.Login(stand.URL, demo.APIKey)
	home.Update(func(s *settings.Settings) { s.Port = harness.FreePort(t) })
	home.MustRun("index", "on")
	app := home.Start("--hidden")
	defer app.Kill()
	home.MustRun("index", "sync")
	client := harness.HTTP(t, harness.Endpoint(home.Settings().Port), harness.Token, harness.Identity{})
	client.MustCall("search", harness.Args{"query": "token refresh"})
	defer client.MCP.Close()
	return idle(t, app, "In the tray, with an index", span)
}

func (b bench) window(t *testing.T) {
	desktop := harness.NewDesktop(t)
	tray := desktop.StartTray()
	xgb.Logger.SetOutput(io.Discard) // it remarks that the display needs no password
	conn, err := xgb.NewConnDisplay(desktop.Display)
	must(t, err)
	defer conn.Close()
	sizes := mapped(scales, func(scale int) []figure { return b.windowFigures(t, desktop, tray, screen{t, conn}, scale) })
	printTable("The window", "Figure", "Usual size", "Ten times")
	for i, row := range sizes[0] {
		printRow(row.name, row.text(), sizes[1][i].text())
	}
	for _, row := range b.restWithIndex(t, desktop) {
		printRow(row.name, row.text(), "")
	}
}
