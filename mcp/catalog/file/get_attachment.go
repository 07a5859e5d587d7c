package file

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/attached"
	"backlog-mcp/mcp/catalog/internal/saved"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type attachmentInput struct {
	Source   string `json:"source" arg:"required,ref" doc:"Issue, wiki page, document or pull request; a project or file URL for shared files"`
	Name     string `json:"name" doc:"File name or shared path. Omit to list"`
	Entry    string `json:"entry" doc:"A file, picture or sheet inside it"`
	Page     int    `json:"page" doc:"Show this page as an image"`
	Keyword  string `json:"keyword" doc:"Only lines with this"`
	Encoding string `json:"encoding" doc:"Only if text comes out garbled"`
	Save     bool   `json:"save" doc:"Also keep it on disk"`
	Cursor   string `json:"cursor"`
}

type attachmentResult struct {
	Name     string      `json:"name"`
	Entry    string      `json:"entry,omitempty"`
	Size     int64       `json:"size"`
	Type     string      `json:"type,omitempty"`
	Encoding string      `json:"encoding,omitempty"`
	Page     int         `json:"page,omitempty"`
	Pages    int         `json:"pages,omitempty"`
	Pixels   string      `json:"pixels,omitempty"`
	Part     string      `json:"part,omitempty"`
	SavedTo  string      `json:"saved_to,omitempty"`
	Note     string      `json:"note,omitempty"`
	Text     *string     `json:"text,omitempty"`
	Sheets   []sheetView `json:"sheets,omitempty"`
	Next     string      `json:"next,omitempty"`
}

func (r *attachmentResult) addNote(format string, args ...any) {
	r.Note = strings.TrimSpace(r.Note + " " + fmt.Sprintf(format, args...))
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
	Name:    "get_attachment",
	Purpose: "Read an attachment or a shared file",
	Description: "Read an attached or shared file of up to 100 MB: " +
		"image, text, PDF, Word, Excel, PowerPoint, mail, zip. Others are saved to disk.",
}, new(shelf).getAttachment)

func (s *shelf) getAttachment(ctx context.Context, call *tool.Call, in attachmentInput) (any, error) {
	in.Entry = strings.TrimSpace(in.Entry)
	in.Encoding = text.Tidy(in.Encoding)
	if text.Fold(in.Keyword) == "" {
		in.Keyword = ""
	}
	if in.Page < 0 {
		return nil, tool.BadInput("page counts from 1.")
	}
	// Finding the file checks access, so it is done even for one that is on the shelf.
	found, choices, err := attached.Find(ctx, call.Backlog, in.Source, strings.TrimSpace(in.Name))
	if err != nil {
		return nil, err
	}
	if found == nil {
		return listFiles(call.PageBudget(), choices, in)
	}
	file, err := s.borrow(ctx, result.Scope(call.Folders.Home, call.Backlog.URL(), found.Key()))
	if err != nil {
		return nil, err
	}
	defer s.giveBack(file)
	// A call that starts from the top always gets the file as it is now.
	isFollowUp := in.Cursor != "" || in.Entry != "" || in.Keyword != "" || in.Page != 0 || in.Save
	if !file.isDownloaded || !isFollowUp {
		if err := file.download(ctx, call, *found); err != nil {
			return nil, err
		}
	}
	return show(ctx, call, &file.keptFile, in)
}

func listFiles(budget *result.Budget, files []attached.File, in attachmentInput) (list filesResult, err error) {
	if in.Keyword != "" || in.Entry != "" || in.Save {
		return list, tool.BadInput(
			"keyword, entry and save are for one file. Pass its name too, or leave them out to list the files.")
	}
	nameOf := view.Namer(files)
	rows := slice.Map(files, func(file attached.File) fileRow {
		return fileRow{Name: nameOf(file), Size: file.Size, Folder: file.IsFolder}
	})
	list.Total = len(rows)
	list.Files, list.Next, err = result.PageList(budget, rows, result.Scope(rows), in.Cursor)
	return list, err
}

// position is where a part starts. A file whose pages come as pictures has a page.
type position struct {
	scope                       string
	page, section, offset, line int64
}

func (p position) cursor() string {
	return result.Cursor(p.scope, p.page, p.section, p.offset, p.line)
}

func show(ctx context.Context, call *tool.Call, file *keptFile, in attachmentInput) (any, error) {
	start := position{scope: result.Scope(file.checksum, in.Entry, in.Page, in.Encoding, text.Fold(in.Keyword))}
	if err := result.ReadCursor(in.Cursor, start.scope, &start.page, &start.section, &start.offset, &start.line); err != nil {
		return nil, err
	}
	content, err := decodeFor(ctx, file, in, start)
	if err != nil && in.Save && in.Entry == "" && ctx.Err() == nil {
		about := attachmentResult{Name: file.Name, Size: file.original.size, Note: err.Error()}
		about.SavedTo, err = save(call, file, nil)
		return about, err
	}
	if err != nil {
		return nil, err
	}

	about := describe(file, content, in)
	if in.Save || content.Unread != "" {
		about.SavedTo, err = save(call, file, content)
		if err != nil {
			return nil, err
		}
	}
	switch {
	case content.Unread != "":
		return about, nil
	case len(content.indexesOf(extract.Picture)) > 0:
		return showPicture(content, about, in, start)
	}
	return newTextPart(call, content, start).show(ctx, about, in)
}

func decodeFor(ctx context.Context, file *keptFile, in attachmentInput, start position) (*decoded, error) {
	request := extract.Request{Encoding: in.Encoding, Entry: in.Entry, Original: in.Save && in.Entry != ""}
	if in.Keyword == "" {
		request.Page = max(in.Page, int(start.page))
		request.Enough = onePartBytes
	}
	content, err := file.decode(ctx, request)
	switch {
	case err != nil || in.Keyword == "":
		return content, err
	case content.HoldsFiles && content.HasEntries:
		request.Inside = true
		return file.decode(ctx, request)
	case content.canReadMore(ctx):
		// The notes on a search must cover the pages that no earlier part reached.
		return content, content.readMore(ctx, 0)
	}
	return content, nil
}

func describe(file *keptFile, content *decoded, in attachmentInput) attachmentResult {
	about := attachmentResult{
		Name: file.Name, Size: content.Size, Type: content.MIMEType, Encoding: content.Encoding,
		Page: content.Page, Pages: content.Pages,
	}
	if content.Name != file.Name {
		about.Entry = content.Name
	}
	if content.Unread != "" {
		about.addNote("It %s.", content.Unread)
		return about
	}
	if in.Cursor != "" {
		// The notes came with the first part.
		return about
	}
	about.Note = strings.Join(content.Notes, " ")
	switch {
	case content.HasEntries && about.Entry != "":
		about.addNote("To open a file or picture in it, add a slash and its name to entry.")
	case content.HasEntries:
		about.addNote("entry opens a file or picture in it.")
	}
	switch {
	case in.Page > 0 && in.Keyword != "":
		about.addNote("page is ignored with keyword.")
	case in.Page > 1 && content.Pages == 0:
		about.addNote("page is ignored, since this kind of file has no fixed pages.")
	}
	return about
}

// save keeps the entry that content was read from, or else the whole file.
func save(call *tool.Call, file *keptFile, content *decoded) (string, error) {
	name, data := file.Name, file.original.all()
	if content != nil {
		for _, index := range content.indexesOf(extract.Original) {
			name, data = content.Name, content.section(index)
		}
	}
	var savedTo string
	folder, err := filepath.Abs(call.Folders.Downloads)
	if err == nil {
		savedTo, err = extract.Save(folder, path.Base(name), data)
	}
	if err == nil {
		err = saved.NoteOrigin(call, savedTo, []int64{file.ProjectID})
	}
	if err != nil {
		return "", fmt.Errorf("%s could not be saved: %w. The user can free some disk space or mend the folder's permissions",
			name, err)
	}
	return savedTo, nil
}
