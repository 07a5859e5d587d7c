//go:build !headless

// Package review is the one view of a change. The Review page, the approval dialog and undo all show it.
package review

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/change"
)

// View shows one change in full, or several as a table above the one that is clicked.
type View struct {
	// Content fills the height that it is given.
	Content ui.Object
	// Focus is where the keyboard should start.
	Focus fyne.Focusable

	loop    *state.Loop
	changes []change.Change
	choice  *choice // nil where nothing can be left out

	table    *ui.List
	selected int
	details  ui.Slot
	text     *Pane
	onShown  func()
}

// NewView shows changes that cannot be chosen among.
func NewView(loop *state.Loop, changes []change.Change) *View {
	return newView(loop, changes, nil, func() {})
}

// newView calls onShown whenever a text has been worked out and is in sight.
func newView(loop *state.Loop, changes []change.Change, chosen *choice, onShown func()) *View {
	v := &View{loop: loop, changes: changes, choice: chosen, selected: -1, text: NewPane(), onShown: onShown}
	if len(changes) == 1 {
		v.Content, v.Focus = ui.Sheet(v.text.Content), v.text.List()
		v.show(0)
		return v
	}
	v.table = ui.NewList(28, v.newRow)
	v.table.OnSelected = v.show
	v.table.Update(len(changes), 0, -1)
	v.details = ui.NewSlot()
	body := ui.Column(0, ui.Height(34, v.heads()), ui.Rule(), ui.Shares(v.table, v.details.Box, v.text.height))
	v.Content, v.Focus = ui.Sheet(body), v.table
	v.show(-1)
	return v
}

// show puts one change in the pane or, for -1, what all have in common. A long diff takes time, so it is made off the loop.
func (v *View) show(index int) {
	v.selected = index
	state.Background(v.loop, func(context.Context) (text Text, _ error) {
		if index < 0 {
			text.addShared(v.changes, sharedRows(v.changes))
		} else {
			text.AddChanges(v.changes[index : index+1])
		}
		return text, nil
	}, func(text Text, err error) {
		if index != v.selected || err != nil {
			return
		}
		v.text.Set(text)
		if v.table != nil {
			v.details.Set(ui.When(len(text.Brief) > 0, ui.Column(0, ui.Rule(), ui.Grow(v.text.Content))))
			v.Content.Refresh()
		}
		v.onShown()
	})
}

func columns(tick, item, what ui.Object) ui.Object {
	return ui.Pad(0, 12, ui.Row(10, tick, ui.Grow(item), ui.Grow(what)))
}

func (v *View) heads() ui.Object {
	item := ui.Note(i18n.T("%s items", i18n.Number(len(v.changes)))).OneLine()
	what := ui.Note(i18n.T("Click an item to see all of its changes")).OneLine()
	if v.choice == nil {
		return columns(nil, item, what)
	}
	all := ui.NewCheck(true, v.choice.setAll)
	v.choice.observe(func() {
		all.Set(v.choice.isAll())
		item.Set(i18n.T("%s of %s ticked", i18n.Number(len(v.choice.ticked())), i18n.Number(len(v.changes))))
		v.table.Update(len(v.changes), 0, v.selected)
	})
	return columns(all, item, what)
}

func (v *View) newRow() ui.ListRow {
	shown := 0
	item, what := ui.Body("").OneLine(), ui.Note("").OneLine()
	tick := ui.NewCheck(true, func(ticked bool) { v.choice.set(shown, ticked) })
	return ui.ListRow{Content: columns(ui.When(v.choice != nil, tick), item, what), Show: func(index int) {
		shown = index
		c := v.changes[index]
		item.Set(sentence.Item(c))
		what.SetToned(cell(c))
		if v.choice != nil {
			tick.Set(!v.choice.leftOut[index])
		}
	}}
}

// cell says in one line what a change does. What needs care comes first, and in colour.
func cell(c change.Change) (string, ui.Tone) {
	switch {
	case c.Action == change.Delete:
		return i18n.T("Deleted for good"), ui.Bad
	case len(c.Duplicates) > 0:
		return i18n.T("May duplicate %s", c.Duplicates[0]), ui.Warn
	case len(c.Files) > 0:
		rows := c.Rows()
		first := slices.IndexFunc(rows, func(row change.Row) bool { return row.Name == change.FileRow })
		return sentence.Rows(c.Action, slices.Concat(rows[first:], rows[:first])), ui.Warn
	}
	return sentence.Rows(c.Action, c.Rows()), ui.Neutral
}

// Pane shows a Text, with a way to the parts that the brief form leaves out.
type Pane struct {
	Content ui.Object
	view    *ui.TextView
	more    ui.Slot
}

// NewPane returns an empty pane.
func NewPane() *Pane {
	p := &Pane{view: ui.NewTextView(), more: ui.NewSlot()}
	p.Content = ui.Column(0, ui.Grow(p.view.List), p.more.Box)
	return p
}

// List takes the keys that scroll.
func (p *Pane) List() *ui.List { return p.view.List }

func (p *Pane) height() float32 {
	const rule = 2
	if p.more.Box.Visible() {
		return p.view.Height() + p.more.Box.MinSize().Height + rule
	}
	return p.view.Height() + rule
}

// Set replaces the text.
func (p *Pane) Set(text Text) {
	p.view.Set(text.Brief)
	whole := ui.NewButton(i18n.T("Show the whole text"), func() { p.Set(Text{Brief: text.Whole}) })
	p.more.Set(ui.When(text.Condensed, ui.Row(0, whole.Quiet().WithIcon(theme.MoreHorizontalIcon()))))
	p.Content.Refresh()
}
