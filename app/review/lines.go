//go:build !headless

package review

import (
	"cmp"
	"slices"
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/ui"
	"backlog-mcp/mcp/change"
)

// Text is changes in full. Brief leaves out only text that stays as it is. It may be made off the UI thread.
type Text struct {
	Brief, Whole []ui.Line
	// Condensed is whether the two differ.
	Condensed bool
}

// Add appends lines to both forms.
func (t *Text) Add(lines ...ui.Line) {
	t.Brief = append(t.Brief, lines...)
	t.Whole = append(t.Whole, lines...)
}

// AddLine appends one line. A line break in it cannot pose as further lines.
func (t *Text) AddLine(kind ui.LineKind, text string) { t.Add(oneLine(kind, text)) }

func oneLine(kind ui.LineKind, text string) ui.Line {
	return ui.Line{Kind: kind, Text: strings.ReplaceAll(ui.Reveal(text), "\n", " ")}
}

// AddChanges appends every change with its old and new values. A text that all share is given once.
func (t *Text) AddChanges(changes []change.Change) {
	shared := slices.DeleteFunc(sharedRows(changes), func(row change.Row) bool { return !row.Long })
	t.addShared(changes, shared)
	for _, c := range changes {
		t.addChange(c, withoutRows(c.Rows(), shared))
	}
}

func (t *Text) addShared(changes []change.Change, shared []change.Row) {
	if len(shared) == 0 {
		return
	}
	t.AddLine(ui.HeadingLine, i18n.T("The same for all %s", i18n.Number(len(changes))))
	for _, row := range shared {
		switch {
		case isLong(row) && row.Long:
			t.addDiff(row)
		case row.How != "":
			t.addMarked(row.Name, "", sentence.Relative(row))
		case row.New == "" && row.Name == change.RelatedRow:
			t.addValue(change.Update, row)
		default:
			t.addMarked(row.Name, "", valueOf(row.Name, row.New))
		}
	}
}

func (t *Text) addChange(c change.Change, rows []change.Row) {
	t.AddLine(ui.HeadingLine, sentence.Heading(c))
	for _, duplicate := range c.Duplicates {
		t.AddLine(ui.LabelLine, i18n.T("May duplicate %s", duplicate))
	}
	// Short values go first, so that a long text cannot bury them.
	for _, row := range rows {
		if !isLong(row) {
			t.addValue(c.Action, row)
		}
	}
	for _, row := range rows {
		if isLong(row) {
			t.addDiff(row)
		}
	}
}

func isLong(row change.Row) bool {
	const longestInline = 240 // bytes
	both := row.Old + row.New
	return row.Long || len(both) > longestInline || strings.Contains(both, "\n")
}

func (t *Text) addDiff(row change.Row) {
	label := sentence.FieldName(row.Name)
	if row.Relative {
		label = i18n.T("%s (%s)", label, sentence.Relative(row))
	}
	t.AddLine(ui.LabelLine, label)
	whole := ui.Diff(row.Old, row.New)
	brief, condensed := ui.Condense(whole, func(count int) string { return i18n.T("… unchanged lines: %d …", count) })
	t.Whole = append(t.Whole, whole...)
	t.Brief = append(t.Brief, brief...)
	t.Condensed = t.Condensed || condensed
}

func (t *Text) addValue(action change.Action, row change.Row) {
	was, now := valueOf(row.Name, row.Old), valueOf(row.Name, row.New)
	switch {
	case action == change.Delete:
		t.AddLine(ui.RemovedLine, i18n.T("%s: %s", sentence.FieldName(row.Name), valueOf(row.Name, cmp.Or(row.Old, row.New))))
	case row.How != "":
		t.addMarked(row.Name, "", sentence.Relative(row))
		t.AddLine(ui.PlainLine, "    "+i18n.T("As things stood when it was proposed: %s", was+"  →  "+now))
	case row.Old == "" && action == change.Create, sentence.IsAddition(row):
		t.addMarked(row.Name, "", now)
	default:
		t.addMarked(row.Name, was+"  →  ", now)
	}
}

func (t *Text) addMarked(field, before, marked string) {
	line := oneLine(ui.PlainLine, i18n.T("%s: %s", sentence.FieldName(field), before))
	line.MarkFrom = len(line.Text)
	line.Text += oneLine(ui.PlainLine, marked).Text
	line.MarkTo = len(line.Text)
	t.Add(line)
}

func valueOf(field, raw string) string { return cmp.Or(sentence.Value(field, raw), i18n.T("(none)")) }

// sharedRows returns what each of several changes does alike.
func sharedRows(changes []change.Change) []change.Row {
	if len(changes) < 2 || changes[0].Action == change.Delete {
		return nil
	}
	shared := changes[0].Rows()
	for _, c := range changes[1:] {
		rows := c.Rows()
		shared = slices.DeleteFunc(shared, func(row change.Row) bool { return c.Action == change.Delete || !hasRow(rows, row) })
	}
	return shared
}

func hasRow(rows []change.Row, row change.Row) bool {
	return slices.ContainsFunc(rows, func(other change.Row) bool { return sentence.SameResult(row, other) })
}

func withoutRows(rows, unwanted []change.Row) []change.Row {
	return slices.DeleteFunc(rows, func(row change.Row) bool { return hasRow(unwanted, row) })
}
