package issue

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/attached"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/catalog/internal/saved"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/sheet"
	"backlog-mcp/mcp/tool"
)

// rowsFile is the table that rows_from names.
type rowsFile struct {
	call  *tool.Call
	table *sheet.Table
	// exported is nil unless the file is one of our workbooks.
	exported *sheet.Record
	// private is set for a local file outside the allowed folders. The model sees none of it until the user agrees.
	private  bool
	problems sheet.Problems

	// columns are those that set a field, with the type first, since it decides the custom fields.
	columns []fieldColumn
	skipped []*sheet.Column
	remarks []string
}

// openRows reads the file. Its table must have a column for the needed field.
func openRows(ctx context.Context, call *tool.Call, source, needed string) (*rowsFile, error) {
	call.FromSheet = true
	file := &rowsFile{call: call}
	source, sheetName := cutSheetName(source)
	name, data, err := file.read(ctx, source)
	if err != nil {
		return nil, err
	}
	file.problems.Private = file.private
	sheets, err := extract.NewDecoder(call.Folders.Home).Sheets(ctx, name, data, "")
	if err != nil {
		return nil, file.cannotDecode(ctx, name, err)
	}
	if file.exported, err = sheet.FindRecord(sheets); err != nil {
		return nil, cannotUse(name, err.Error())
	}
	if file.exported != nil {
		if err := saved.CheckOrigin(ctx, call, file.exported.Origin); err != nil {
			return nil, err
		}
	}
	if file.table, err = sheet.FindTable(sheets, sheetName, needed); err != nil {
		return nil, cannotUse(name, file.whyNoTable(err, needed))
	}
	if len(file.table.Rows) == 0 {
		return nil, cannotUse(name, fmt.Sprintf("has nothing under its header in row %d", file.table.HeaderRow))
	}
	if len(file.table.Footers) > 0 {
		file.remark("Skipped as totals or footnotes: %s.", sheet.Rows(file.table.Footers))
	}
	return file, nil
}

// cutSheetName splits "plan.xlsx#March".
func cutSheetName(source string) (file, sheetName string) {
	source = strings.Trim(strings.TrimSpace(source), `"`)
	at := strings.LastIndex(source, "#")
	if at < 0 || !strings.HasPrefix(strings.ToLower(filepath.Ext(source[:at])), ".xls") {
		return source, ""
	}
	return source[:at], source[at+1:]
}

func (f *rowsFile) read(ctx context.Context, source string) (name string, data []byte, err error) {
	if backlog.IsURL(source) && !strings.HasPrefix(source, "file:") {
		origin, data, err := attached.Fetch(ctx, f.call.Backlog, source)
		return origin.Name, data, err
	}
	// A bare name is that of a file that save_as or get_attachment saved.
	if download, err := filepath.Abs(filepath.Join(f.call.Folders.Downloads, source)); err == nil && filepath.IsLocal(source) {
		if _, err := os.Lstat(download); err == nil {
			source = download
		}
	}
	local, inUploadFolder, err := draft.ReadLocalFile(f.call, source)
	if err != nil {
		return "", nil, err
	}
	if draft.IsDownload(f.call, local) {
		return local.Name, local.Data, saved.CheckDownload(ctx, f.call, local.Path)
	}
	f.private = !inUploadFolder
	return local.Name, local.Data, nil
}

func cannotUse(name, reason string) error {
	return tool.BadInput("Nothing was changed: %s %s.", text.Shorten(name, 100), strings.TrimSuffix(reason, "."))
}

func (f *rowsFile) cannotDecode(ctx context.Context, name string, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case f.private:
		// A decoder's error may quote the file.
		return cannotUse(name, "cannot be read as a workbook or CSV. It may be damaged, or have a password or a quote that does not close")
	}
	return cannotUse(name, err.Error())
}

func (f *rowsFile) whyNoTable(err error, needed string) string {
	if several, ok := errors.AsType[*sheet.SeveralTablesError](err); ok {
		if f.private {
			return err.Error() + ". Ask the user which, and add # and its name to the path"
		}
		return fmt.Sprintf("%v. Add # and one of these to the path: %s", err, text.Shorten(strings.Join(several.Names, ", "), 1000))
	}
	if errors.Is(err, sheet.ErrNoHeader) {
		return fmt.Sprintf("%v with a column called %s or %s", err, needed, sheet.Label(needed, true))
	}
	return err.Error()
}

func (f *rowsFile) remark(format string, values ...any) {
	f.remarks = append(f.remarks, fmt.Sprintf(format, values...))
}

// note keeps an error that is about one cell or row, and returns any other.
func (f *rowsFile) note(cell sheet.Cell, err error) error {
	if _, isCellError := errors.AsType[sheet.CellError](err); err != nil && !isCellError && !change.IsAboutItem(err) {
		return err
	}
	f.problems.Add(cell, err)
	return nil
}

// finish returns the changes of all rows, or an error that names every problem.
func (f *rowsFile) finish(changes []change.Change) ([]change.Change, error) {
	if f.problems.Count() > 0 {
		message := "Nothing was changed. Mend these and call again:\n" + f.problems.String()
		if f.private {
			message += "\nThe file is outside the folders that the user allowed in the app, so its content is not shown."
		}
		return nil, tool.BadInput("%s", message)
	}
	if len(f.skipped) > 0 {
		f.remark("Skipped columns that set nothing here: %s.", f.skippedColumns(!f.private))
	}
	if len(f.remarks) > 0 {
		f.call.SetRemark(strings.Join(f.remarks, " "))
	}
	for i := range changes {
		changes[i].Private = f.private
		changes[i].AlwaysAsk = changes[i].AlwaysAsk || f.private
		if f.private && len(f.skipped) > 0 {
			changes[i].Notes = append(changes[i].Notes, "Skipped columns: "+f.skippedColumns(true)+".")
		}
	}
	return changes, nil
}

func (f *rowsFile) skippedColumns(byName bool) string {
	names := make([]string, len(f.skipped))
	for i, column := range f.skipped {
		names[i] = fmt.Sprint(column.Number)
		if byName {
			names[i] = column.Header
		}
	}
	return text.Shorten(strings.Join(names, ", "), 1000)
}
