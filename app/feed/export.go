package feed

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/sentence"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/sheet"
)

// longestCell, in characters, is a little under what Excel holds.
const longestCell = 30_000

// Export is the calls that matched at one moment. It may be written on any goroutine.
type Export struct{ calls map[string]*Call }

// Export returns the calls that match the filter.
func (f *Feed) Export() Export {
	calls := make(map[string]*Call, len(f.matches))
	for _, call := range f.matches {
		calls[call.ID] = call
	}
	return Export{calls}
}

// WriteCSV writes the calls, newest first, with a row for each item that one changed. It returns how many it wrote.
func (e Export) WriteCSV(ctx context.Context, out io.Writer, log *activity.Log, proposals *proposal.Store) (count int, err error) {
	table := sheet.NewWriter(out, sheet.CSV, "", []string{
		i18n.T("Time"), i18n.T("Client"), i18n.T("What happened"), i18n.T("Outcome"), i18n.T("Item"), i18n.T("Changes"),
		i18n.T("What was asked"), i18n.T("What was returned"), i18n.T("Project"), i18n.T("Space"), i18n.T("Tool"), i18n.T("Call ID"),
	})
	for entry, err := range log.Backward() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return count, err
		}
		if count == len(e.calls) {
			break
		}
		call := e.calls[entry.ID]
		if call == nil {
			continue
		}
		count++
		for _, row := range exportRows(call, entry, proposals) {
			if err := table.Add(row); err != nil {
				return count, err
			}
		}
	}
	_, err = table.Finish(sheet.Origin{})
	return count, err
}

func exportRows(call *Call, entry activity.Entry, proposals *proposal.Store) (rows [][]sheet.Value) {
	facts := call.Facts()
	add := func(outcome, item, changes string) {
		var row []sheet.Value
		for _, cell := range []string{
			entry.Time.Local().Format(time.DateTime), facts.Client, call.Sentence, outcome, item, changes,
			askedCell(entry), strings.Join(entry.Returned, ", "), facts.projects, entry.Space, entry.Tool, entry.ID,
		} {
			row = append(row, sheet.Text(text.Shorten(cell, longestCell)))
		}
		rows = append(rows, row)
	}
	if sentence.HasRecord(entry) {
		parts, _ := proposals.OfCall(entry.ID) // without its record, a write has the one row below
		for _, part := range parts {
			for _, made := range sentence.Made(part) {
				add(i18n.T("Changed"), made.Label(), changesCell(made))
			}
		}
	}
	if len(rows) == 0 || facts.Outcome != activity.OK {
		var access []string
		for _, changed := range entry.Access {
			access = append(access, sentence.Access(changed))
		}
		add(words.Outcome(facts.Outcome, facts.Reason), entry.AllTargets(), strings.Join(access, "\n"))
	}
	return rows
}

func askedCell(entry activity.Entry) string {
	asked := entry.Asked()
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(asked)) {
		lines = append(lines, i18n.T("%s: %s", sentence.FieldName(name), asked.One(name)))
	}
	return strings.Join(lines, "\n")
}

// changesCell only names long texts, as the log itself holds none.
func changesCell(made change.Change) string {
	var lines []string
	for _, row := range made.Rows() {
		line := sentence.FieldName(row.Name)
		if !row.Long {
			line = i18n.T("%s: %s", line, strings.TrimSpace(row.Old+" → "+row.New))
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
