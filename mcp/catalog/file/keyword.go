package file

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/result"
)

// pieceBytes is the size of the pieces in which a longer line is searched and shown. Two always fit in a result.
const pieceBytes = 3000

// search finds a keyword in any case, width or spacing.
type search struct {
	keyword string
	// keepsMarks is set if the keyword has a ~, so that the ~~ around struck-out text is searched too.
	keepsMarks bool
}

func newSearch(keyword string) *search {
	return &search{keyword: text.Fold(keyword), keepsMarks: strings.Contains(keyword, "~")}
}

func (s *search) fold(line string) string {
	if !s.keepsMarks {
		line = strings.ReplaceAll(line, "~~", "")
	}
	// Most lines need none of Unicode's tables, which take several times as long.
	if !strings.ContainsFunc(line, needsTables) {
		return strings.Map(foldPlain, line)
	}
	return text.Fold(line)
}

// needsTables is false for ASCII, kana and the common kanji.
func needsTables(r rune) bool {
	isKana := r >= 'ぁ' && r <= 'ゖ' || r >= 'ァ' && r <= 'ー' || r == '、' || r == '。'
	return r >= utf8.RuneSelf && !isKana && (r < '一' || r > '\u9FFF')
}

func foldPlain(r rune) rune {
	switch {
	case r >= 'A' && r <= 'Z':
		return r + 'a' - 'A'
	case r <= ' ' && text.IsBlank(r):
		return -1
	}
	return r
}

// spans reports whether the keyword starts in one folded text and ends in the next.
func (s *search) spans(before, after string) bool {
	reach := len(s.keyword) - 1
	return strings.Contains(before[max(len(before)-reach, 0):]+after[:min(len(after), reach)], s.keyword)
}

// piece is a line, or some of a long one.
type piece struct {
	text, folded string
	offset       int64
	// linesBefore counts the section's lines that end before it.
	linesBefore          int64
	startsLine, endsLine bool
	isShown              bool
}

// takeMatches returns the lines with the keyword that fit the budget, each after its number.
func (p *textPart) takeMatches(ctx context.Context, rest *io.SectionReader, budget *result.Budget) (string, error) {
	section := p.content.Sections[p.at.section]
	lines := &lineSplitter{isCSV: section.Kind == extract.SheetRows}
	scanner := bufio.NewScanner(rest)
	scanner.Buffer(make([]byte, min(rest.Size()+1, 256<<10)), 1<<20)
	scanner.Split(lines.split)
	// Only a sheet's rows and a plain text's lines have numbers that a person could look up.
	isNumbered := section.Kind == extract.SheetRows || section.Kind == extract.Lines

	var found strings.Builder
	previous := piece{offset: p.at.offset, linesBefore: p.at.line, endsLine: true}
	for isFirst := true; scanner.Scan() && ctx.Err() == nil; isFirst = false {
		current := piece{
			text: scanner.Text(), offset: previous.offset + int64(len(previous.text)),
			linesBefore: previous.linesBefore, startsLine: previous.endsLine, endsLine: !lines.isCut,
		}
		if previous.endsLine && !isFirst {
			current.linesBefore++
		}
		current.folded = p.search.fold(current.text)

		var hits []piece
		mayContinue := !previous.endsLine || section.Kind == extract.PageLines
		isSplit := mayContinue && p.search.spans(previous.folded, current.folded)
		if isSplit && !previous.isShown {
			hits = append(hits, previous)
		}
		if isSplit || strings.Contains(current.folded, p.search.keyword) {
			hits = append(hits, current)
			shown := showPieces(hits, isNumbered)
			if !budget.Take(shown) {
				p.isFull = true
				p.at.offset, p.at.line = hits[0].offset, hits[0].linesBefore
				break
			}
			found.WriteString(shown)
			current.isShown = true
		}
		previous = current
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return found.String(), scanner.Err()
}

func showPieces(pieces []piece, isNumbered bool) string {
	var shown strings.Builder
	for i, piece := range pieces {
		if i == 0 && isNumbered {
			fmt.Fprintf(&shown, "%d: ", piece.linesBefore+1)
		}
		if i == 0 && !piece.startsLine {
			shown.WriteString("…")
		}
		shown.WriteString(piece.text)
		if i == len(pieces)-1 && !piece.endsLine {
			shown.WriteString("…\n")
		}
	}
	return shown.String()
}

// lineSplitter cuts a text into lines, and long lines into pieces. In CSV, a break between quotes ends no line.
type lineSplitter struct {
	isCSV, isQuoted bool
	// isCut is set if the last piece did not end its line.
	isCut bool
}

func (l *lineSplitter) split(data []byte, atEnd bool) (advance int, piece []byte, err error) {
	// A row is kept whole for longer, since its first cells say what the rest are about.
	limit := pieceBytes
	if l.isCSV {
		limit = 2 * pieceBytes
	}
	if len(data) == 0 || len(data) <= limit && !atEnd {
		return 0, nil, nil
	}
	end := min(len(data), limit)
	for end < len(data) && end > limit-utf8.UTFMax && !utf8.RuneStart(data[end]) {
		end--
	}
	length := 0
	for line := range bytes.Lines(data[:end]) {
		length += len(line)
		if l.isCSV && bytes.Count(line, []byte(`"`))%2 == 1 {
			l.isQuoted = !l.isQuoted
		}
		if !l.isQuoted {
			break
		}
	}
	l.isCut = length < len(data) && (l.isQuoted || data[length-1] != '\n')
	return length, data[:length], nil
}
