package view

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/result"
)

// LinesWith returns the lines that have a keyword in any case, width or spacing, each after its number.
// Of a long line it gives the parts around the matches.
func LinesWith(content, keyword string) (found []string) {
	wanted := text.Fold(keyword)
	number := 0
	for line := range strings.Lines(content) {
		number++
		if wanted == "" || !strings.Contains(text.Fold(line), wanted) {
			continue
		}
		for _, part := range partsWith([]rune(strings.TrimSpace(line)), wanted) {
			found = append(found, strconv.Itoa(number)+": "+part)
		}
	}
	return found
}

func partsWith(line []rune, wanted string) (parts []string) {
	const step = 300
	// Parts overlap, so that a match at the edge of one is whole in it.
	overlap := 2 * utf8.RuneCountInString(wanted)
	if len(line) <= 2*step {
		return []string{string(line)}
	}
	for start := 0; start < len(line); start += step {
		end := min(start+step+overlap, len(line))
		inNext := start+step < end && strings.Contains(text.Fold(string(line[start+step:end])), wanted)
		count := strings.Count(text.Fold(string(line[start:end])), wanted)
		if count > 1 || count == 1 && !inNext {
			parts = append(parts, "…"+string(line[start:end])+"…")
		}
	}
	if len(parts) == 0 {
		return []string{text.Shorten(string(line), step)}
	}
	return parts
}

// Found is the part of a result that answers keyword.
type Found struct {
	// Matches counts the lines that have the keyword. It is nil if none was asked for.
	Matches *int     `json:"matches,omitempty"`
	Lines   []string `json:"lines,omitempty"`
}

// PageLines returns one page of the lines that were found.
func PageLines(lines []string, cursor string) (found Found, next string, err error) {
	found.Matches = new(len(lines))
	found.Lines, next, err = result.PageList(result.PageBudget(), lines, result.Scope(lines), cursor)
	return found, next, err
}

// NoHitsNote points from a search of Backlog's own, which wants every word exactly, to the one that ranks.
const NoHitsNote = "Nothing has all of these words exactly. The search tool also finds other wordings."
