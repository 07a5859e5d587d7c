package index

import (
	"context"
	"path"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

const (
	// MaxFileBytes is the largest attachment whose text is read.
	MaxFileBytes = 10 << 20
	// maxFileCharacters is how much of one attachment's text is kept.
	maxFileCharacters = 200_000
)

// saveAttachments replaces the attachments of an item, which is at ownerPath in the API.
func (s *store) saveAttachments(ownerID int64, owner item, ownerPath string, attachments []backlog.Attachment) {
	var kept []int64
	for _, attachment := range attachments {
		file := item{
			project: owner.project, kind: File, ref: ownerPath + backlog.Path("/attachments/%s", attachment.ID),
			owner: ownerID, title: attachment.Name, updated: owner.updated, size: attachment.Size, stamp: hashOf(attachment.Name),
		}
		id, isNew := s.saveItem(file)
		kept = append(kept, id)
		if isNew {
			s.resetFileText(id, file)
		}
	}
	if s.Int("SELECT count(*) FROM items WHERE owner = ?", ownerID) > int64(len(kept)) {
		s.Exec("DELETE FROM items WHERE owner = ? AND id NOT IN (SELECT value FROM json_each(?))", ownerID, kept)
	}
}

// resetFileText leaves only a file's name searchable, and queues the reading of its text where that is wanted.
func (s *store) resetFileText(id int64, file item) {
	s.saveText(id, 0, file.title, "")
	if s.readsFiles() && file.size <= MaxFileBytes && mayHoldText(file.title) {
		updated := backlog.FormatTime(file.updated, s.zone)
		s.queue(task{project: file.project, job: readFile, kind: File, ref: file.ref, need: extra, updated: updated})
	}
}

// mayHoldText spares the download of pictures, sound and film, which most attachments are.
func mayHoldText(name string) bool {
	media := []string{".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".heic", ".tif", ".tiff", ".mp3", ".m4a", ".wav", ".mp4", ".mov"}
	return !slices.Contains(media, strings.ToLower(path.Ext(name)))
}

func (s *store) readsFiles() bool { return s.Int("SELECT reads_files FROM state") == 1 }

func (s *store) setReadsFiles(reads bool) {
	if reads == s.readsFiles() {
		return
	}
	s.Exec("UPDATE state SET reads_files = ?", reads)
	s.Exec("DELETE FROM tasks WHERE job = ?", int(readFile))
	for row := range s.Rows("SELECT id, project, ref, title, size FROM items WHERE kind = ?", string(File)) {
		file := item{project: row.ColumnInt64(1), ref: row.ColumnText(2), title: row.ColumnText(3), size: row.ColumnInt64(4)}
		s.resetFileText(row.ColumnInt64(0), file)
	}
}

// file reads an attachment's text. One that is gone, forbidden or unreadable is found by its name alone.
func (f fetcher) file(ctx context.Context) (outcome, error) {
	nothing := func(*store) {}
	if f.source.FileText == nil {
		return nothing, nil
	}
	file, err := f.session.Download(ctx, f.ref, MaxFileBytes)
	if IsUnavailable(err) || backlog.KindOf(err) == backlog.BadReply {
		return nothing, nil
	}
	if err != nil {
		return nil, err
	}
	content, err := f.source.FileText(ctx, file.Name, file.Data)
	if err != nil {
		return nothing, ctx.Err()
	}
	return func(s *store) {
		id := s.itemID(f.project, File, f.ref)
		for _, name := range s.Texts("SELECT title FROM items WHERE id = ?", id) {
			s.saveText(id, 0, name, text.Shorten(content, maxFileCharacters))
		}
	}, nil
}
