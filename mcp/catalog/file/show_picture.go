package file

import (
	"fmt"
	"io"

	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/result"
)

// showPicture gives one picture. next leads down a tall one, and on through the pages of a scan.
func showPicture(content *decoded, about attachmentResult, in attachmentInput, start position) (result.Image, error) {
	parts := content.indexesOf(extract.Picture)
	part := min(int(start.section), len(parts)-1)
	if size := content.Pixels; size.X > 0 {
		about.Pixels = fmt.Sprintf("%dx%d", size.X, size.Y)
	}
	if len(parts) > 1 {
		about.Part = fmt.Sprintf("%d of %d, from the top", part+1, len(parts))
	}
	switch {
	case in.Keyword != "":
		about.addNote("keyword does not apply to a picture.")
	case part+1 < len(parts):
		about.Next = position{scope: start.scope, page: start.page, section: int64(part + 1)}.cursor()
	case in.Page == 0 && content.Page < content.Pages:
		about.Next = position{scope: start.scope, page: int64(content.Page + 1)}.cursor()
	}

	// A slide, or a page whose font is missing, comes with its words.
	for _, index := range content.indexesOf(extract.Lines, extract.PageLines) {
		words, err := io.ReadAll(io.LimitReader(content.section(index), onePartBytes))
		if err != nil {
			return result.Image{}, err
		}
		budget := result.FullBudget()
		budget.Spend(about)
		about.Text = new(budget.TakeText(string(words)))
		if len(*about.Text) < len(words) {
			about.addNote("text is cut; without page it comes whole.")
		}
	}
	data, err := io.ReadAll(content.section(parts[part]))
	return result.Image{About: about, MIMEType: content.Sections[parts[part]].MIMEType, Data: data}, err
}
