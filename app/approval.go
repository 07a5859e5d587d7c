//go:build !headless

package app

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/approval"
)

// armingDelay is how long the keys and the pointer must rest before the
// buttons work, so that input meant for another window answers nothing.
const armingDelay = time.Second

// question is one request that waits for the user.
type question struct {
	request approval.Request
	text    changeText
	answer  chan approval.Decision
}

// grant is an "Allow for 15 minutes" that still holds.
type grant struct {
	client, where string
	until         time.Time
}

// approvals asks about one request at a time, in a window of its own.
type approvals struct {
	app    *app
	native fyne.Window
	queue  []*question
	grants []grant

	shown   *question
	view    *scope
	buttons []*ui.Button
	armed   bool
	// arming counts restarts of the delay, so that an overtaken timer does nothing.
	arming int
}

// decide runs off the UI thread, so a long diff is worked out here.
func (p *approvals) decide(ctx context.Context, request approval.Request) approval.Decision {
	asked := &question{request, describeChanges(request.Changes), make(chan approval.Decision, 1)}
	p.app.post(func() {
		p.queue = append(p.queue, asked)
		p.showNext()
	})
	select {
	case decision := <-asked.answer:
		return decision
	case <-ctx.Done():
		p.app.post(func() { p.settle(asked, approval.Deny) })
		return approval.Deny
	}
}

func (p *approvals) settle(asked *question, decision approval.Decision) {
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
		p.app.after(approval.GrantLifetime, func() {
			p.grants = slices.DeleteFunc(p.grants, func(other grant) bool { return other == given })
			p.app.redraw()
		})
	}
	p.showNext()
}

func (p *approvals) denyAll() {
	for _, asked := range slices.Backward(slices.Clone(p.queue)) {
		p.settle(asked, approval.Deny)
	}
}

func (p *approvals) endGrants() {
	p.grants = nil
	if p.app.listener != nil {
		p.app.listener.RevokeGrants()
	}
}

// raise brings the waiting question forward, and reports whether there is one.
func (p *approvals) raise() bool {
	if p.shown == nil {
		return false
	}
	p.native.Show()
	p.native.RequestFocus()
	p.disarm()
	return true
}

func (p *approvals) showNext() {
	defer p.app.redraw()
	switch {
	case len(p.queue) == 0:
		p.shown, p.view, p.buttons = nil, nil, nil
		p.native.Hide()
		p.native.SetContent(ui.Layers())
	case p.queue[0] == p.shown:
		p.view.update()
	default:
		p.open(p.queue[0])
	}
}

func (p *approvals) open(asked *question) {
	if p.native == nil {
		p.native = p.app.toolkit.NewWindow("")
		p.native.SetPadded(false)
		p.native.Resize(fyne.NewSize(760, 640))
		p.native.CenterOnScreen()
		p.native.SetCloseIntercept(func() { p.settle(p.shown, approval.Deny) })
		p.native.Canvas().SetOnTypedKey(p.typedKey)
	}
	p.shown, p.view = asked, &scope{}
	content, changes := p.content(asked)
	p.native.SetTitle(i18n.T("Approve a change") + " - " + appName)
	p.native.SetContent(content)
	p.native.Canvas().Focus(changes)
	p.raise()
	p.countDown(asked)
	who := cmp.Or(productName(asked.request.Client), i18n.T("An AI client"))
	p.app.notify(i18n.T("Approve a change"), i18n.T("%s wants to change Backlog", who))
}

func (p *approvals) countDown(asked *question) {
	if p.shown == asked {
		p.view.update()
		p.app.after(time.Second, func() { p.countDown(asked) })
	}
}

func (p *approvals) typedKey(event *fyne.KeyEvent) {
	switch {
	case !p.armed:
		p.disarm()
	case event.Name == fyne.KeyEscape:
		p.settle(p.shown, approval.Deny)
	}
}

func (p *approvals) disarm() {
	set := func(armed bool) {
		p.armed = armed
		for _, button := range p.buttons {
			button.SetEnabled(armed)
		}
	}
	set(false)
	p.arming++
	arming := p.arming
	p.app.after(armingDelay, func() {
		if p.arming == arming {
			set(true)
		}
	})
}

func (p *approvals) content(asked *question) (ui.Object, fyne.Focusable) {
	request := asked.request
	changes := ui.NewTextView()
	changes.Set(asked.text.brief)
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
	onChange(p.view, func() string {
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
			changes.Set(asked.text.brief)
		}
	}))
	modifier := "Ctrl"
	if runtime.GOOS == "darwin" {
		modifier = "Cmd"
	}
	keys := ui.Note(i18n.T("Keyboard: Esc denies. To allow, Tab to the button and press %s+Enter.", modifier))
	return ui.Pad(18, 22, ui.Column(10,
		ui.Title(i18n.T("%s wants to change Backlog", clientName(request.Client))).OneLine(),
		requestFacts(request), requestWarning(request), ui.Grow(ui.Sheet(changes.List)),
		ui.Row(12, ui.Grow(ui.Column(0, countdown, keys)), ui.When(asked.text.condensed, whole)), buttons)), changes.List
}

func allowStyle(request approval.Request) func(*ui.Button) *ui.Button {
	if deletes(request) {
		return (*ui.Button).Dangerous
	}
	return (*ui.Button).Primary
}
