package file

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/attachment"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type attachmentInput struct {
	Source   string `json:"source" arg:"required,ref" doc:"Issue, wiki page, document or pull request; a project or file URL for shared files"`
	Name     string `json:"name" doc:"File name or shared path. Omit to list"`
	Keyword  string `json:"keyword" doc:"Only lines with this"`
	Encoding string `json:"encoding" doc:"Only if text comes out garbled"`
	Cursor   string `json:"cursor"`
}

type attachmentResult struct {
	Name     string      `json:"name"`
	Size     int64       `json:"size"`
	Type     string      `json:"type"`
	Encoding string      `json:"encoding,omitempty"`
	Pixels   string      `json:"pixels,omitempty"`
	Part     string      `json:"part,omitempty"`
	SavedTo  string      `json:"saved_to,omitempty"`
	Note     string      `json:"note,omitempty"`
	Text     *string     `json:"text,omitempty"`
	Sheets   []sheetView `json:"sheets,omitempty"`
	Next     string      `json:"next,omitempty"`
}

type sheetView struct {
	Name   string `json:"name"`
	Hidden bool   `json:"hidden,omitempty"`
	Total  int    `json:"total_rows"`
	Rows   string `json:"rows_csv,omitempty"`
}

type fileRow struct {
	Name   string `json:"name"`
	Size   int64  `json:"size,omitempty"`
	Folder bool   `json:"folder,omitempty"`
}

type filesResult struct {
	Total int       `json:"total"`
	Files []fileRow `json:"files"`
	Next  string    `json:"next,omitempty"`
}

var getAttachment = tool.Read(tool.Spec{
	Name:        "get_attachment",
	Purpose:     "Read an attachment or a shared file",
	Description: "Read an attached or shared file of up to 100 MB: images as images, text as text, .xlsx as rows. Other kinds are saved to disk.",
}, func(ctx context.Context, call *tool.Call, in attachmentInput) (any, error) {
	file, choices, err := findFiles(ctx, call.Backlog, in.Source, strings.TrimSpace(in.Name))
	if err != nil {
		return nil, err
	}
	if file == nil {
		return listFiles(choices, in)
	}
	opened, err := openFile(ctx, call, *file, in)
	if err != nil {
		return nil, err
	}
	result := opened.about
	if opened.Text == nil && opened.Sheets == nil && in.Keyword != "" {
		result.Note = strings.TrimSpace(result.Note + " keyword does not apply to this kind of file.")
	}
	switch {
	case opened.Picture != nil:
		return showPicture(opened, result, in.Cursor)
	case opened.Text != nil || opened.Sheets != nil:
		return showText(opened, in)
	}
	return result, nil
})

func listFiles(files []remoteFile, in attachmentInput) (answer filesResult, err error) {
	if in.Keyword != "" {
		return answer, tool.BadInput("keyword searches inside one file. Pass its name too, or leave keyword out to list the files.")
	}
	nameOf := view.Namer(files)
	rows := slice.Map(files, func(file remoteFile) fileRow { return fileRow{nameOf(file), file.size, file.isFolder} })
	answer.Total = len(rows)
	answer.Files, answer.Next, err = result.PageList(result.PageBudget(), rows, result.Scope(rows), in.Cursor)
	return answer, err
}

// openedFile is a file's decoded content, or where it was saved.
type openedFile struct {
	attachment.Content
	about attachmentResult
	// key is where it came from, and scope what a cursor into it fits.
	key, scope string
}

func openFile(ctx context.Context, call *tool.Call, file remoteFile, in attachmentInput) (*openedFile, error) {
	if file.size > attachment.MaxBytes {
		return nil, tool.BadInput("%s is %d MB, over the limit of %d MB, so it was not downloaded. Open it in Backlog.", file.Name, (file.size-1)>>20+1, attachment.MaxBytes>>20)
	}
	key := result.Scope(call.Backlog.URL(), file.apiPath, file.size, in.Encoding)
	if opened := beingRead.get(key); opened != nil && in.Cursor != "" {
		return opened, nil
	}
	data := file.fetched
	if data == nil {
		got, err := call.Backlog.Download(ctx, file.apiPath, attachment.MaxBytes)
		if data = got.Data; err != nil {
			return nil, err
		}
	}
	content, err := attachment.Read(ctx, file.Name, data, text.Tidy(in.Encoding))
	opened := &openedFile{Content: content, about: attachmentResult{Name: file.Name, Size: int64(len(data)), Type: content.MIMEType}}
	switch {
	case errors.Is(err, attachment.ErrEncoding):
		return nil, tool.BadInput("%s %v. Pass its encoding, such as windows-1252.", file.Name, err)
	case errors.Is(err, attachment.ErrDamaged):
		opened.about.Note = fmt.Sprintf("It %v.", err)
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s was not read in time: %w", file.Name, ctx.Err())
	case err != nil:
		return nil, tool.BadInput("%s %v. The user can open it in Backlog.", file.Name, err)
	}
	if content.Text != nil || content.Sheets != nil || content.Picture != nil {
		opened.key, opened.scope = key, fmt.Sprint(key, crc32.ChecksumIEEE(data))
		return opened, nil
	}
	opened.about.Note = cmp.Or(opened.about.Note, "This kind of file is not read here. If it is text, pass its encoding.")
	folder, err := filepath.Abs(call.Folders.Downloads)
	if err == nil {
		opened.about.SavedTo, err = attachment.Save(folder, path.Base(file.Name), data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s could not be saved: %w. The user can free some disk space or mend the folder's permissions", file.Name, err)
	}
	return opened, nil
}

func showPicture(opened *openedFile, about attachmentResult, cursor string) (result.Image, error) {
	var part int64
	if err := result.ReadCursor(cursor, opened.scope, &part); err != nil {
		return result.Image{}, err
	}
	size, parts := opened.Picture.Size(), int64(opened.Picture.Parts())
	part = min(part, parts-1)
	if about.Pixels = fmt.Sprintf("%dx%d", size.X, size.Y); parts > 1 {
		about.Part = fmt.Sprintf("%d of %d, from the top", part+1, parts)
	}
	if part+1 < parts {
		about.Next = result.Cursor(opened.scope, part+1)
		beingRead.keep(opened)
	}
	data, mimeType, err := opened.Picture.Encode(int(part))
	return result.Image{About: about, MIMEType: mimeType, Data: data}, err
}

func showText(opened *openedFile, in attachmentInput) (attachmentResult, error) {
	answer, budget := opened.about, result.FullBudget()
	page, err := result.NewPager(budget, opened.scope+in.Keyword, in.Cursor)
	if err != nil {
		return answer, err
	}
	budget.Spend(answer)
	var found bool
	if opened.Text != nil {
		text := opened.Text.Body
		if in.Keyword != "" {
			text = linesWith(strings.Lines(text), in.Keyword)
			found = text != ""
		}
		answer.Encoding, answer.Text = opened.Text.Encoding, new(page.Text(text))
		if opened.Text.Unsure {
			answer.Note = "The file has too few clues to be sure of its encoding. If it looks garbled, pass encoding, such as windows-1252."
		} else if strings.ContainsRune(*answer.Text, utf8.RuneError) {
			answer.Note = "Each \uFFFD stands for bytes that are not valid in this encoding."
		}
	}
	// The first part names every sheet that it has room for, as a table of contents.
	contents := budget.Share(8)
	if opened.Sheets != nil {
		budget.Reserve(result.MaxCharacters / 8)
	}
	for _, sheet := range opened.Sheets {
		view, rows := sheetView{Name: sheet.Name, Hidden: sheet.Hidden, Total: len(sheet.Rows)}, strings.Join(sheet.Rows, "")
		if in.Keyword != "" {
			rows = linesWith(slices.Values(sheet.Rows), in.Keyword)
			found = found || rows != ""
		}
		part := page.Text(rows)
		if part != "" {
			budget.Spend(view)
		}
		if part != "" || in.Cursor == "" && contents.Take(view) {
			view.Rows = part
			answer.Sheets = append(answer.Sheets, view)
		}
	}
	if in.Keyword != "" && !found {
		answer.Text = nil
		answer.Note = strings.TrimSpace(fmt.Sprintf("No line has the literal text %q; keyword is no pattern or list of words. %s", text.Shorten(in.Keyword, 60), answer.Note))
	}
	if answer.Next = page.Next; page.Next != "" {
		beingRead.keep(opened)
	}
	return answer, nil
}

// linesWith returns the lines that have keyword in any case or width, each after its number.
func linesWith(lines iter.Seq[string], keyword string) string {
	var found strings.Builder
	keyword, number := text.Fold(keyword), 0
	for line := range lines {
		if number++; strings.Contains(text.Fold(line), keyword) {
			fmt.Fprintf(&found, "%d: %s", number, line)
		}
	}
	return found.String()
}
