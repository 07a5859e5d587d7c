package file

import (
	"context"
	"io"
	"strings"
	"unicode/utf8"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

const (
	// onePartBytes is more text than any result can hold.
	onePartBytes = 2 * result.MaxCharacters
	// readAheadBytes is how much more of a PDF is decoded once a reader goes past its first part.
	readAheadBytes = 1 << 20
)

type sheetView struct {
	Name          string `json:"name"`
	Hidden        bool   `json:"hidden,omitempty"`
	Total         int    `json:"total_rows"`
	TotalObjects  int    `json:"total_objects,omitempty"`
	HiddenColumns string `json:"hidden_columns,omitempty"`
	Rows          string `json:"rows_csv,omitempty"`
	Objects       string `json:"objects,omitempty"`
}

// textPart fills one result from a file's sections.
type textPart struct {
	content *decoded
	budget  *result.Budget
	// window is more bytes than the budget can take.
	window int64
	search *search
	// at is where the next text comes from.
	at     position
	isFull bool

	text strings.Builder
	// taken has this part's share of each sheet section, by the section's index.
	taken map[int]string
}

func newTextPart(call *tool.Call, content *decoded, start position) *textPart {
	part := &textPart{content: content, budget: call.FullBudget(), window: onePartBytes, at: start, taken: map[int]string{}}
	if call.ForScript {
		part.window = utf8.UTFMax * result.MaxScriptCharacters
	}
	return part
}

func (p *textPart) show(ctx context.Context, about attachmentResult, in attachmentInput) (attachmentResult, error) {
	if in.Keyword != "" {
		p.search = newSearch(in.Keyword)
	}
	p.budget.Spend(about)
	isWorkbook := len(p.content.indexesOf(extract.SheetRows)) > 0
	// The first part names every sheet that it has room for, as a table of contents.
	contents := p.budget.Share(8)
	if isWorkbook {
		p.budget.Reserve(result.MaxCharacters / 8)
	}
	if err := p.fill(ctx); err != nil {
		return about, err
	}

	if isWorkbook {
		about.Sheets = p.sheets(contents, in.Cursor == "")
	} else if p.search == nil || !p.isEmpty() {
		about.Text = new(p.text.String())
	}
	switch {
	case p.isFull:
		about.Next = p.at.cursor()
	case p.content.NextPage != 0:
		about.Next = p.at.cursor()
		about.addNote("Time ran out before page %d; next goes on from there.", p.content.NextPage)
	case p.search != nil && p.isEmpty() && in.Cursor == "":
		about.addNote("No line has the literal text %q; keyword is no pattern or list of words.", text.Shorten(in.Keyword, 60))
	}
	if p.isFull && len(about.Sheets) > 1 && in.Cursor == "" && in.Entry == "" {
		about.addNote("entry picks one sheet by name.")
	}
	return about, nil
}

func (p *textPart) isEmpty() bool { return p.text.Len() == 0 && len(p.taken) == 0 }

func (p *textPart) fill(ctx context.Context) error {
	for !p.isFull {
		if int(p.at.section) < len(p.content.Sections) {
			if err := p.takeSection(ctx); err != nil {
				return err
			}
			continue
		}
		if !p.content.canReadMore(ctx) {
			return nil
		}
		enough := readAheadBytes
		if p.search != nil {
			enough = 0
		}
		if err := p.content.readMore(ctx, enough); err != nil {
			return err
		}
	}
	return nil
}

// takeSection takes what fits of the current section, and moves on if that was all of it.
func (p *textPart) takeSection(ctx context.Context) error {
	index := int(p.at.section)
	section := p.content.Sections[index]
	rest := io.NewSectionReader(p.content.section(index), p.at.offset, section.Length-p.at.offset)

	isSheet := section.Kind == extract.SheetRows || section.Kind == extract.SheetObjects
	var heading string
	if section.Label != "" && !isSheet {
		heading = "[" + section.Label + "]\n"
		if p.at.offset > 0 {
			heading = "[" + section.Label + ", continued]\n"
		}
	}
	// The heading is paid for only if something comes under it.
	budget := p.budget.Share(1)
	if isSheet {
		// This is at least as long as the sheet's own view without its texts.
		budget.Spend(sheetView{
			Name: section.Label, Hidden: true, Total: section.Rows, TotalObjects: section.Rows,
			HiddenColumns: section.HiddenColumns, Rows: " ", Objects: " ",
		})
	} else if heading != "" {
		budget.Spend(heading)
	}

	var taken string
	var err error
	switch {
	case section.Kind == extract.Original:
	case p.search != nil:
		taken, err = p.takeMatches(ctx, rest, budget)
	default:
		taken, err = p.takeText(rest, budget)
	}
	if taken != "" {
		p.budget = budget
		if isSheet {
			p.taken[index] = taken
		} else {
			p.addText(heading, taken)
		}
	}
	if !p.isFull {
		p.at = position{scope: p.at.scope, page: p.at.page, section: p.at.section + 1}
	}
	return err
}

func (p *textPart) addText(heading, taken string) {
	if p.text.Len() > 0 && !strings.HasSuffix(p.text.String(), "\n") {
		p.text.WriteByte('\n')
	}
	p.text.WriteString(heading + taken)
}

func (p *textPart) takeText(rest *io.SectionReader, budget *result.Budget) (string, error) {
	// No budget reaches the end of this window, so a character that it cuts in two is never taken.
	window, err := io.ReadAll(io.LimitReader(rest, p.window))
	taken := budget.TakeText(string(window))
	p.isFull = int64(len(taken)) < rest.Size()
	if p.isFull && !p.isEmpty() {
		// A line that would be cut can start the next part instead.
		taken = taken[:strings.LastIndexByte(taken, '\n')+1]
	}
	p.at.offset += int64(len(taken))
	return taken, err
}

func (p *textPart) sheets(contents *result.Budget, namesAll bool) []sheetView {
	var views []sheetView
	sections := p.content.Sections
	for _, index := range p.content.indexesOf(extract.SheetRows) {
		sheet := sections[index]
		view := sheetView{Name: sheet.Label, Hidden: sheet.Hidden, Total: sheet.Rows, HiddenColumns: sheet.HiddenColumns}
		if index+1 < len(sections) && sections[index+1].Kind == extract.SheetObjects {
			view.TotalObjects = sections[index+1].Rows
			view.Objects = p.taken[index+1]
		}
		view.Rows = p.taken[index]
		if view.Rows != "" || view.Objects != "" || namesAll && contents.Take(view) {
			views = append(views, view)
		}
	}
	return views
}
