//go:build !headless

package app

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
	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// trial is the form that calls one tool as a client would, beside what came back.
type trial struct {
	*app
	tool    tool.Tool
	fields  []valueField
	values  map[string]string
	running bool
	last    trialResult
	runs    int
}

type trialResult struct {
	result.Result
	took  time.Duration
	lines []ui.Line
}

func (a *app) openTrial(chosen tool.Tool) {
	from := a.window.page
	background(a, func(ctx context.Context) (tool.Tool, error) {
		// As listed, it has the argument that picks one of several spaces.
		listed := a.host.Pipeline.List(ctx, pipeline.Filter{Packages: strings.Fields(chosen.Package), Only: []string{chosen.Name}})
		return append(listed, chosen)[0], nil
	}, func(listed tool.Tool, _ error) {
		if a.window.page == from {
			t := &trial{app: a, tool: listed, fields: argumentFields(listed.InputSchema()), values: map[string]string{}}
			a.window.fill(t.build)
			a.window.focusPage()
		}
	})
}

func (t *trial) build(s *scope) ui.Object {
	run := ui.NewButton(i18n.T("Run"), t.run).WithIcon(theme.MediaPlayIcon()).Primary()
	onChange(s, func() bool { return !t.running }, run.SetEnabled)
	var fields []ui.Object
	for _, field := range t.fields {
		if caption, hint, ok := i18n.Argument(t.tool.Name, field.label); ok && t.tool.Package == "" {
			field.caption, field.about = caption, hint
		}
		fields = append(fields, field.build(t.values, field.label, func() { run.Tapped(nil) }))
	}
	if len(fields) == 0 {
		fields = append(fields, ui.Note(i18n.T("This tool takes no arguments.")))
	}
	form := ui.Sheet(ui.Column(0, ui.Grow(container.NewVScroll(ui.Pad(12, 14, ui.Column(12, fields...)))), ui.Rule(), ui.Pad(10, 14, run)))
	back := ui.NewButton(i18n.T("Tools"), func() { t.window.open(toolsPage) }).WithIcon(theme.NavigateBackIcon())
	title := ui.Row(14, back, ui.Grow(ui.Column(0, ui.Heading(t.tool.Name).OneLine(), ui.Note(toolPurpose(t.tool)).OneLine())))
	warning := ui.Notice(ui.Warn, "", i18n.T("This is no dry run: the tool really changes Backlog, as far as the access levels allow."))
	type progress struct {
		running bool
		runs    int
	}
	result := live(s, func() progress { return progress{t.running, t.runs} }, func(progress) ui.Object { return t.result() })
	return ui.Pad(16, 24, ui.Column(12, title, ui.When(t.tool.Writes, warning),
		ui.Grow(ui.Panes(ui.Width(300, form), ui.Width(12, ui.Layers()), ui.Grow(ui.Sheet(result))))))
}

func (t *trial) run() {
	arguments := encodeArguments(t.fields, t.values)
	t.running = true
	t.redraw()
	background(t.app, func(ctx context.Context) (trialResult, error) {
		start := time.Now()
		result := t.host.Pipeline.Call(ctx, windowCaller(), t.tool.Name, arguments)
		return trialResult{result, time.Since(start), resultLines(result)}, nil
	}, func(result trialResult, _ error) { t.last, t.running, t.runs = result, false, t.runs+1 })
}

func resultLines(result result.Result) []ui.Line {
	text := result.Text
	if indented := (&bytes.Buffer{}); json.Indent(indented, []byte(text), "", "    ") == nil {
		text = indented.String()
	}
	lines := ui.Lines(ui.PlainLine, text)
	if len(result.Console) == 0 {
		return lines
	}
	return slices.Concat(ui.Lines(ui.HeadingLine, i18n.T("Result")), lines,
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
		badge, advice = ui.Badge(ui.Bad, i18n.T("Failed")), reasonAdvice(reasonOf(last.Err))
	}
	view := ui.NewTextView()
	view.Set(last.lines)
	status := ui.Row(10, badge, ui.Grow(ui.Note(durationText(last.took)+",  "+sizeText(len(last.Text))).OneLine()),
		ui.NewButton(i18n.T("Copy"), func() { t.copyText(last.Text, i18n.T("Copied.")) }).Quiet().WithIcon(theme.ContentCopyIcon()))
	return ui.Column(0, ui.Pad(6, 12, ui.Column(2, status, ui.When(advice != "", ui.Note(advice)))), ui.Rule(), ui.Grow(view.List))
}
