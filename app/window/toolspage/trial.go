//go:build !headless

package toolspage

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// trial is the form that calls one tool as a client would, beside what came back.
type trial struct {
	shell    *shell.Shell
	pipeline *pipeline.Pipeline
	tool     tool.Tool
	fields   []field
	values   map[string]string

	running bool
	runs    int
	last    trialResult
}

type trialResult struct {
	result.Result
	took  time.Duration
	lines []ui.Line
	table *resultTable
}

func (p *Page) openTrial(chosen tool.Tool) {
	t := &trial{shell: p.shell, pipeline: p.pipeline, tool: chosen, values: map[string]string{}}
	t.fields = argumentFields(chosen.InputSchema())
	if chosen.Package == "" {
		for i := range t.fields {
			if caption, hint, ok := i18n.Argument(chosen.Name, t.fields[i].key); ok {
				t.fields[i].caption, t.fields[i].about = caption, hint
			}
		}
	}
	if spaces := p.settings.Spaces; len(spaces) > 1 {
		choice := field{key: "space", caption: i18n.T("Space"), kind: "string"}
		for _, space := range spaces {
			choice.choices = append(choice.choices, backlog.Host(space.URL))
		}
		t.fields = slices.Insert(t.fields, 0, choice)
	}
	p.shell.Fill(t.build)
}

func (t *trial) build(s *state.Scope) ui.Object {
	back := ui.NewButton(i18n.T("Tools"), func() { t.shell.Open(place.Tools.Top()) }).WithIcon(theme.NavigateBackIcon())
	title := ui.Row(14, back, ui.Grow(ui.Column(0, ui.Heading(purpose(t.tool)).OneLine(), ui.Note(t.tool.Name).OneLine())))
	warning := ui.Notice(ui.Warn, "", i18n.T("This is no dry run: the tool really changes Backlog, as far as the access levels allow."))
	type progress struct {
		running bool
		runs    int
	}
	result := shell.Live(s, func() progress { return progress{t.running, t.runs} }, func(progress) ui.Object { return t.result() })
	panes := ui.Panes(ui.Width(280, t.form(s)), ui.Width(12, ui.Layers()), ui.Grow(ui.Sheet(result)))
	return ui.Pad(16, 24, ui.Column(12, title, ui.When(t.tool.Writes, warning), ui.Grow(panes)))
}

func (t *trial) form(s *state.Scope) ui.Object {
	run := ui.NewButton(i18n.T("Run"), t.run).WithIcon(theme.MediaPlayIcon()).Primary()
	state.OnChange(s, func() bool { return !t.running }, run.SetEnabled)
	controls := []ui.Object{ui.When(len(t.fields) == 0, ui.Note(i18n.T("This tool takes no arguments.")))}
	for _, field := range t.fields {
		controls = append(controls, field.build(t.values))
	}
	fields := ui.Column(12, controls...)
	for _, object := range ui.Contents(fields) {
		if input, ok := object.(*ui.Input); ok {
			input.OnConfirmed = func() { run.Tapped(nil) } // a stray Enter must not change Backlog
		}
	}
	foot := ui.Pad(10, 14, ui.Row(10, ui.Grow(run), ui.Note(ui.ConfirmKeys())))
	return ui.Sheet(ui.Column(0, ui.Grow(container.NewVScroll(ui.Pad(12, 14, fields))), ui.Rule(), foot))
}

func (t *trial) run() {
	arguments := encodeArguments(t.fields, t.values)
	t.running = true
	t.shell.Redraw()
	state.Background(t.shell.Loop, func(ctx context.Context) (trialResult, error) {
		start := time.Now()
		answer := t.pipeline.Call(ctx, state.WindowCaller(), t.tool.Name, arguments)
		return trialResult{answer, time.Since(start), resultLines(answer), tableOf(answer.Text)}, nil
	}, func(result trialResult, _ error) {
		t.last, t.running = result, false
		t.runs++
	})
}

func resultLines(result result.Result) []ui.Line {
	text := result.Text
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(text), "", "    ") == nil {
		text = indented.String()
	}
	lines := ui.Lines(ui.PlainLine, text)
	if len(result.Console) == 0 {
		return lines
	}
	return slices.Concat(
		ui.Lines(ui.HeadingLine, i18n.T("Result")), lines,
		ui.Lines(ui.HeadingLine, i18n.T("Console")), ui.Lines(ui.PlainLine, strings.Join(result.Console, "\n")))
}

func (t *trial) result() ui.Object {
	switch {
	case t.running:
		return ui.Empty(theme.HistoryIcon(), i18n.T("Running"), "", nil)
	case t.runs == 0:
		return ui.Empty(theme.MediaPlayIcon(), i18n.T("Not run yet"), i18n.T("The result shows here, just as an AI client gets it."), nil)
	}
	last := t.last
	badge, advice := ui.Badge(ui.Good, i18n.T("Done")), ""
	if last.IsError {
		badge, advice = ui.Badge(ui.Bad, i18n.T("Failed")), words.Advice(words.ReasonOf(last.Err))
	}
	views, choice := last.views()
	cost := ui.Note(words.List([]string{words.Duration(last.took), words.Size(len(last.Text))})).OneLine()
	copyText := ui.NewButton(i18n.T("Copy"), func() { t.shell.Copy(last.Text, i18n.T("Copied.")) }).Quiet()
	status := ui.Column(2, ui.Row(10, badge, ui.Grow(cost), choice, copyText), ui.When(advice != "", ui.Note(advice)))
	return ui.Column(0, ui.Pad(6, 12, status), ui.Rule(), ui.Grow(views))
}

// views is the result as a table if it is one, with the choice of its text.
func (r trialResult) views() (shown, choice ui.Object) {
	plain := ui.NewTextView()
	plain.Set(r.lines)
	if r.table == nil || len(r.Console) > 0 {
		return plain.List, nil
	}
	facts := ui.When(len(r.table.facts) > 0, ui.Pad(6, 12, ui.Note(text.Shorten(strings.Join(r.table.facts, "   "), 400))))
	views := []ui.Object{ui.Column(0, facts, ui.Grow(ui.Pad(2, 4, ui.Grid(r.table.columns, r.table.rows)))), plain.List}
	slot := ui.NewSlot()
	slot.Set(views[0])
	return slot.Box, ui.Choice([]string{i18n.T("Table"), i18n.T("Text")}, 0, func(index int) { slot.Set(views[index]) })
}
