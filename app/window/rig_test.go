//go:build !headless

package window

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"backlog-mcp/app/link"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/worker"
	"backlog-mcp/settings"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild()
	m.Run()
}

// rig is the whole window on Fyne's windowless driver, which lets a test read the
// text that is shown. The test's goroutine is its UI thread, and plays the tray.
type rig struct {
	*window
	t      testing.TB
	ctx    context.Context
	host   *host.Host
	user   string
	posted chan func()
	link   *link.Server
	// copied is what the tray was given for the clipboard.
	copied chan string
	// surface is where the rig looks and clicks.
	surface fyne.Canvas
}

// newRig prepares a new user, who has no keychain. open shows them the window.
func newRig(t testing.TB) *rig {
	t.Helper()
	user := harness.NewHome(t, "XDG_CONFIG_HOME=", "CODEX_HOME=", "CLAUDE_CONFIG_DIR=", "BACKLOG_BASE_URL=", "BACKLOG_DOMAIN=", "BACKLOG_API_KEY=")
	setenv(t, user.Env())
	user.Update(func(s *settings.Settings) { s.Port, s.Language = harness.FreePort(t), "en" })
	return &rig{
		t: t, ctx: t.Context(), host: host.Open(user.Dir, false), user: user.UserDir,
		posted: make(chan func(), 1024), copied: make(chan string, 8),
	}
}

func setenv(t testing.TB, variables []string) {
	t.Helper()
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

// demoRig is an open app on the demo space.
func demoRig(t testing.TB, level settings.Level) *rig {
	t.Helper()
	r := newRig(t)
	r.store(func(s *settings.Settings) { s.UseDemo, s.DemoAccess.Level = true, level })
	return r.open()
}

func (r *rig) open() *rig {
	r.t.Helper()
	var err error
	home := r.host.Store.Home()
	r.link, err = link.Serve(home, link.Tray{
		Recheck: func() {},
		Leaving: func(link.Farewell) {},
		Copy: func(text string) error {
			r.copied <- text
			return nil
		},
	})
	r.must(err)
	r.link.Publish(link.Status{HasIcon: true, Opens: 1})
	loop := state.NewLoop(r.ctx, func(work func()) {
		select {
		case r.posted <- work:
		case <-r.ctx.Done():
		}
	})
	r.window = newWindow(loop, test.NewTempApp(r.t), link.NewClient(home), r.host, state.Options{Version: "test"})
	r.screenSize = func() fyne.Size { return fyne.Size{} }
	r.surface = r.shell.Native.Canvas()
	stopLoops := r.host.Start(r.ctx)
	r.t.Cleanup(func() {
		stopLoops()
		loop.Wait()
		_ = r.link.Close()
	})
	r.start()
	r.await("the window", func() bool { return r.visible })
	r.shell.Native.Resize(usualSize)
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// store changes the settings as another process would.
func (r *rig) store(edit func(*settings.Settings)) {
	r.t.Helper()
	r.must(r.host.Store.Update(func(s *settings.Settings) error { edit(s); return nil }))
}

func (r *rig) awaitSetting(what string, holds func(settings.Settings) bool) {
	r.t.Helper()
	r.await(what, func() bool { return holds(r.state.Settings.Stored()) })
}

func (r *rig) write(name, content string) (path string) {
	r.t.Helper()
	path = filepath.Join(r.user, name)
	r.must(os.MkdirAll(filepath.Dir(path), 0o700))
	r.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// call starts a client's call, and returns the function that awaits its result.
func (r *rig) call(client, name, arguments string) func() result.Result {
	done := make(chan result.Result, 1)
	go func() {
		done <- r.host.Pipeline.Call(r.ctx, pipeline.Caller{Client: client, Transport: "stdio"}, name, json.RawMessage(arguments))
	}()
	return func() result.Result {
		r.t.Helper()
		r.await("the result of "+name, func() bool { return len(done) > 0 })
		return <-done
	}
}

func (r *rig) await(what string, done func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(harness.Patience); !done(); {
		select {
		case work := <-r.posted:
			work()
		case <-time.After(20 * time.Millisecond):
		}
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting for %s. The window shows:\n%s", what, r.text())
		}
	}
}

// objects lists what is in front: a dialog if there is one.
func (r *rig) objects() []ui.Object {
	root := r.surface.Content()
	if top := r.surface.Overlays().Top(); top != nil {
		root = top
	}
	root.Refresh() // the real driver lays out before each frame
	return ui.Contents(root)
}

func textOf(object ui.Object) string {
	if shown, ok := object.(fmt.Stringer); ok {
		return shown.String()
	}
	return ""
}

func (r *rig) text() string {
	var texts []string
	for _, object := range r.objects() {
		if text := textOf(object); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

func (r *rig) see(text string) {
	r.t.Helper()
	r.await(fmt.Sprintf("%q", text), func() bool { return strings.Contains(r.text(), text) })
}

func (r *rig) seeNo(text string) {
	r.t.Helper()
	r.await(fmt.Sprintf("%q to go", text), func() bool { return !strings.Contains(r.text(), text) })
}

// find waits for the first control that is wanted, from the text "after" on.
func find[Control ui.Object](r *rig, after string, wanted func(Control) bool) (found Control) {
	r.t.Helper()
	r.await(fmt.Sprintf("a %T after %q", found, after), func() bool {
		objects := r.objects()
		start := slices.IndexFunc(objects, func(object ui.Object) bool { return after == "" || textOf(object) == after })
		return start >= 0 && slices.ContainsFunc(objects[start:], func(object ui.Object) (ok bool) {
			found, ok = object.(Control)
			return ok && wanted(found)
		})
	})
	return found
}

func (r *rig) pressAfter(text, label string) {
	r.t.Helper()
	button := find(r, text, func(button *ui.Button) bool { return button.String() == label && !button.Disabled() })
	button.MouseDown(nil)
	button.Tapped(nil)
}

func (r *rig) press(labels ...string) {
	r.t.Helper()
	for _, label := range labels {
		r.pressAfter("", label)
	}
}

// choose picks from the menu that a button has just opened, by the keyboard.
func (r *rig) choose(position int) {
	for range position + 1 {
		r.surface.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	}
	r.surface.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
}

func (r *rig) fillIn(after, text string) {
	r.t.Helper()
	find(r, after, func(*ui.Input) bool { return true }).SetText(text)
}

func (r *rig) flip(after string) {
	r.t.Helper()
	find(r, after, func(*ui.Switch) bool { return true }).Tapped(nil)
}

func (r *rig) tick(after string) {
	r.t.Helper()
	find(r, after, func(*ui.Check) bool { return true }).Tapped(nil)
}
