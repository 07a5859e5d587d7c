//go:build !headless

// Package review shows a change, and asks whether it may be made.
package review

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/space"
)

// armingDelay is how long the keys and the pointer must rest before the
// buttons work, so that input meant for another window answers nothing.
const armingDelay = time.Second

// question is one request that waits for the user.
type question struct {
	request approval.Request
	text    Text
	answer  chan approval.Decision
}

// grant is an "Allow for 15 minutes" that still holds.
type grant struct {
	client, where string
	until         time.Time
}

// Approvals asks about one request at a time, in a window of its own.
type Approvals struct {
	shell    *shell.Shell
	listener *approval.Listener
	release  func()
	native   fyne.Window
	queue    []*question
	grants   []grant

	shown   *question
	view    *state.Scope
	buttons []*ui.Button
	armed   bool
	// arming counts restarts of the delay, so that an overtaken timer does nothing.
	arming int
}

// NewApprovals takes questions for as long as the window runs.
func NewApprovals(sh *shell.Shell, current *state.Settings) *Approvals {
	p := &Approvals{shell: sh}
	p.listener, _ = approval.Listen(current.Home(), approval.Handler{Decide: p.decide})
	current.Observe(func(space.State) {
		if !current.On {
			p.endGrants()
			p.denyAll()
		}
	})
	return p
}

// Banner is the part of the header that tells of what waits, and of grants.
func (p *Approvals) Banner(s *state.Scope) ui.Object {
	return shell.Live(s, func() (granted []string) {
		for _, given := range p.grants {
			granted = append(granted, i18n.T("%s may change %s without asking until %s.", words.Client(given.client), given.where, given.until.Format("15:04")))
		}
		return granted
	}, func(granted []string) ui.Object {
		end := ui.NewButton(i18n.T("Ask again from now"), func() {
			p.endGrants()
			p.shell.Redraw()
		})
		return ui.When(len(granted) > 0, ui.Notice(ui.Accent, "", strings.Join(granted, "\n"), end))
	})
}

// decide runs off the UI thread, so a long diff is worked out here.
func (p *Approvals) decide(ctx context.Context, request approval.Request) approval.Decision {
	asked := &question{request, Describe(request.Changes), make(chan approval.Decision, 1)}
	p.shell.Post(func() {
		p.queue = append(p.queue, asked)
		p.showNext()
	})
	select {
	case decision := <-asked.answer:
		return decision
	case <-ctx.Done():
		p.shell.Post(func() { p.settle(asked, approval.Deny) })
		return approval.Deny
	}
}

func (p *Approvals) settle(asked *question, decision approval.Decision) {
	index := slices.Index(p.queue, asked)
	if index < 0 {
		return
	}
	p.queue = slices.Delete(p.queue, index, index+1)
	asked.answer <- decision
	if decision == approval.AllowForAWhile {
		where := cmp.Or(projectsOf(asked.request), requestSpace(asked.request))
		given := grant{asked.request.Client, where, time.Now().Add(approval.GrantLifetime)}
		p.grants = append(p.grants, given)
		p.shell.After(approval.GrantLifetime, func() {
			p.grants = slices.DeleteFunc(p.grants, func(other grant) bool { return other == given })
			p.shell.Redraw()
		})
	}
	p.showNext()
}

func (p *Approvals) denyAll() {
	for _, asked := range slices.Backward(slices.Clone(p.queue)) {
		p.settle(asked, approval.Deny)
	}
}

func (p *Approvals) endGrants() {
	p.grants = nil
	if p.listener != nil {
		p.listener.RevokeGrants()
	}
}

// Raise brings the waiting question forward, and reports whether there is one.
func (p *Approvals) Raise() bool {
	if p.shown == nil {
		return false
	}
	p.native.Show()
	p.native.RequestFocus()
	p.disarm()
	return true
}

func (p *Approvals) showNext() {
	defer p.shell.Redraw()
	switch {
	case len(p.queue) == 0:
		p.shown, p.view, p.buttons = nil, nil, nil
		p.native.Hide()
		p.release()
		p.native.SetContent(ui.Layers())
	case p.queue[0] == p.shown:
		p.view.Update()
	default:
		p.open(p.queue[0])
	}
}

func (p *Approvals) open(asked *question) {
	if p.native == nil {
		p.native = p.shell.Toolkit.NewWindow("")
		p.native.SetPadded(false)
		p.native.Resize(fyne.NewSize(760, 640))
		p.native.CenterOnScreen()
		p.native.SetCloseIntercept(func() { p.settle(p.shown, approval.Deny) })
		p.native.Canvas().SetOnTypedKey(p.typedKey)
	}
	if p.shown == nil {
		p.release = p.shell.Hold()
	}
	p.shown, p.view = asked, &state.Scope{}
	content, changes := p.content(asked)
	p.native.SetTitle(i18n.T("Approve a change") + " - " + words.AppName)
	p.native.SetContent(content)
	p.native.Canvas().Focus(changes)
	p.Raise()
	p.countDown(asked)
}

func (p *Approvals) countDown(asked *question) {
	if p.shown == asked {
		p.view.Update()
		p.shell.After(time.Second, func() { p.countDown(asked) })
	}
}

func (p *Approvals) typedKey(event *fyne.KeyEvent) {
	switch {
	case !p.armed:
		p.disarm()
	case event.Name == fyne.KeyEscape:
		p.settle(p.shown, approval.Deny)
	}
}

func (p *Approvals) disarm() {
	set := func(armed bool) {
		p.armed = armed
		for _, button := range p.buttons {
			button.SetEnabled(armed)
		}
	}
	set(false)
	p.arming++
	arming := p.arming
	p.shell.After(armingDelay, func() {
		if p.arming == arming {
			set(true)
		}
	})
}

func (p *Approvals) content(asked *question) (ui.Object, fyne.Focusable) {
	request := asked.request
	changes := ui.NewTextView()
	changes.Set(asked.text.Brief)
	p.buttons = nil
	answer := func(label string, decision approval.Decision) *ui.Button {
		button := ui.NewButton(label, func() { p.settle(asked, decision) })
		button.Disable()
		p.buttons = append(p.buttons, button)
		return button
	}
	buttons := ui.Row(8, answer(i18n.T("Deny"), approval.Deny), ui.Spacer(),
		ui.When(request.Grantable(), answer(i18n.T("Allow for 15 minutes"), approval.AllowForAWhile).Guarded()),
		ui.Width(130, allowStyle(request)(answer(i18n.T("Allow"), approval.Allow).Guarded())))

	countdown := ui.Note("")
	state.OnChange(p.view, func() string {
		text := i18n.T("With no answer in %d s, nothing is changed.", max(int(time.Until(request.Deadline).Seconds()), 0))
		if waiting := len(p.queue) - 1; waiting > 0 {
			text += " " + i18n.T("%d more waiting.", waiting)
		}
		return text
	}, countdown.Set)
	whole := ui.Row(8, ui.Note(i18n.T("Show the whole text")), ui.NewSwitch(false, func(whole bool) {
		if whole {
			changes.Set(asked.text.whole)
		} else {
			changes.Set(asked.text.Brief)
		}
	}))
	modifier := "Ctrl"
	if runtime.GOOS == "darwin" {
		modifier = "Cmd"
	}
	keys := ui.Note(i18n.T("Keyboard: Esc denies. To allow, Tab to the button and press %s+Enter.", modifier))
	return ui.Pad(18, 22, ui.Column(10,
		ui.Title(i18n.T("%s wants to change Backlog", words.Client(request.Client))).OneLine(),
		requestFacts(request), requestWarning(request), ui.Grow(ui.Sheet(changes.List)),
		ui.Row(12, ui.Grow(ui.Column(0, countdown, keys)), ui.When(asked.text.condensed, whole)), buttons)), changes.List
}

func allowStyle(request approval.Request) func(*ui.Button) *ui.Button {
	if deletes(request) {
		return (*ui.Button).Dangerous
	}
	return (*ui.Button).Primary
}
