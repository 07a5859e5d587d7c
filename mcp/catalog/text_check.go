package catalog

import (
	"iter"
	"strings"
	"unicode/utf8"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

// Backlog's own limits, in characters.
const (
	longestSummary     = 255
	longestDescription = 100_000
	longestComment     = 50_000
)

func checkLength(name, text string, limit int) error {
	if length := utf8.RuneCountInString(text); length > limit {
		return tool.BadInput("The %s has %d characters, and Backlog takes %d.", name, length, limit)
	}
	return nil
}

func isEmptyText(text string) bool { return strings.TrimSpace(text) == "" }

// proseLines returns the lines that are outside code and quotation blocks of either notation.
// The line that opens a block is among them.
func proseLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		closer := ""
		for line := range strings.Lines(text) {
			if closer != "" {
				if strings.Contains(line, closer) {
					closer = ""
				}
				continue
			}
			for _, block := range [][2]string{{"```", "```"}, {"{code", "{/code}"}, {"{quote}", "{/quote}"}} {
				if _, rest, opens := strings.Cut(line, block[0]); opens && !strings.Contains(rest, block[1]) {
					closer = block[1]
				}
			}
			if !yield(strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

// checkNotation refuses Markdown that a project in Backlog's notation would
// show as it is. Lines that oldText already has are the user's own.
func checkNotation(project backlog.Project, typed, oldText string) error {
	if project.TextFormat != "backlog" {
		return nil
	}
	old := map[string]bool{}
	for line := range proseLines(oldText) {
		old[line] = true
	}
	for line := range proseLines(typed) {
		rest := strings.TrimLeft(line, "#")
		if heading := rest != line && strings.HasPrefix(rest, " "); (heading || strings.HasPrefix(line, "```")) && !old[line] {
			return tool.BadInput("Nothing was written: %s uses Backlog notation, and the line %q is Markdown. %s. To keep the line as it is, start it with a space.",
				project.Key, text.Shorten(line, 60), view.BacklogNotation)
		}
	}
	return nil
}

// checkNotNone keeps a word such as "none" from replacing a text that it was meant to empty.
func checkNotNone(old fieldValue, text string) error {
	if held := old.text(); held == "" || search.IsNone(held) || !search.IsNone(text) {
		return nil
	}
	return tool.BadInput("%q would be saved as the text of %s. To empty the field, name it in clear. If the word itself is meant, clear the field first.", text, old.Name)
}
