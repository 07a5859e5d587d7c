// Package saved puts tables in the downloads folder, and remembers where each file there came from.
package saved

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/sheet"
	"backlog-mcp/mcp/tool"
)

// maxBytes keeps one careless statement from filling the disk.
const maxBytes = 500 << 20

// Result is all that the model is told of a saved table.
type Result struct {
	SavedTo string   `json:"saved_to"`
	Count   int      `json:"count"`
	Columns []string `json:"columns"`
	Notes   []string `json:"notes,omitempty"`
}

// Table is a file that is being written. It gets its name only when it is complete.
type Table struct {
	call   *tool.Call
	name   string
	draft  *os.File
	size   int64
	writer sheet.Writer
	result Result
}

// CheckName fails unless save_as names a kind of file that can be written.
func CheckName(saveAs string) error {
	if _, known := sheet.FormatOf(saveAs); !known {
		return tool.BadInput("save_as takes a file name that ends in .xlsx or .csv, not %q.", text.Shorten(saveAs, 100))
	}
	return nil
}

// StartTable begins the file that save_as names. Any folder in that is ignored. The caller defers Discard.
func StartTable(call *tool.Call, saveAs, title string, headers []string) (*Table, error) {
	if err := CheckName(saveAs); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(call.Folders.Downloads, 0o700); err != nil {
		return nil, cannotSave(err)
	}
	draft, err := os.CreateTemp(call.Folders.Downloads, ".saving-*")
	if err != nil {
		return nil, cannotSave(err)
	}
	name := text.Tidy(saveAs)
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	format, _ := sheet.FormatOf(name)
	table := &Table{call: call, name: name, draft: draft, result: Result{Columns: headers}}
	table.writer = sheet.NewWriter(table, format, title, headers)
	return table, nil
}

// Write takes the file's bytes from the sheet writer.
func (t *Table) Write(data []byte) (int, error) {
	t.size += int64(len(data))
	if t.size > maxBytes {
		return 0, fmt.Errorf("it would be over the limit of %d MB", maxBytes>>20)
	}
	return t.draft.Write(data)
}

// Add writes a row.
func (t *Table) Add(row []sheet.Value) error {
	if t.result.Count == sheet.MaxRows {
		return tool.BadInput("Nothing was saved: a sheet holds at most %d rows.", sheet.MaxRows)
	}
	t.result.Count++
	return cannotSave(t.writer.Add(row))
}

// MarkIncomplete puts in the file's name that rows are missing, so that it is not passed on as the whole.
func (t *Table) MarkIncomplete() {
	extension := filepath.Ext(t.name)
	t.name = strings.TrimSuffix(t.name, extension) + "-incomplete" + extension
}

// Finish completes the file. projects are the ids of the projects that its rows may come from.
func (t *Table) Finish(projects []int64) (Result, error) {
	notes, err := t.writer.Finish(originIn(t.call, projects))
	if err := errors.Join(err, t.draft.Close()); err != nil {
		return Result{}, cannotSave(err)
	}
	// An empty file reserves a free name, which the draft then takes over.
	reserved, err := extract.Create(t.call.Folders.Downloads, t.name)
	if err != nil {
		return Result{}, cannotSave(err)
	}
	path := reserved.Name()
	err = cmp.Or(reserved.Close(), NoteOrigin(t.call, path, projects))
	if err == nil {
		err = os.Rename(t.draft.Name(), path)
	}
	if err != nil {
		_ = os.Remove(path)
		return Result{}, cannotSave(err)
	}
	t.result.Notes = notes
	t.result.SavedTo, err = filepath.Abs(path)
	return t.result, err
}

// Discard removes what was written, unless Finish has kept it.
func (t *Table) Discard() {
	_ = t.draft.Close()
	_ = os.Remove(t.draft.Name())
}

func cannotSave(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("The file could not be saved: %w", err)
}
