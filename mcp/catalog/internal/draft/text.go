package draft

import (
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// Backlog's own limits, in characters.
const (
	LongestSummary     = 255
	LongestDescription = 100_000
	LongestComment     = 50_000
)

// CheckLength fails for a text that Backlog would not take.
func CheckLength(name, written string, limit int) error {
	if length := utf8.RuneCountInString(written); length > limit {
		return tool.BadInput("The %s has %d characters, and Backlog takes %d.", name, length, limit)
	}
	return nil
}

// CheckNotNone keeps a word such as "none" from replacing a text that it was meant to empty.
func CheckNotNone(field record.Field, old, written string) error {
	if old == "" || search.IsNone(old) || !search.IsNone(written) {
		return nil
	}
	return tool.BadInput("%q would be saved as the text of %s. To empty the field, name it in clear. "+
		"If the word itself is meant, clear the field first.", written, field.Name)
}

// CheckWriting fails for the two slips that models make in a long text: escaped line
// ends, and Markdown in a project that uses Backlog's notation. A script's or a sheet's text is sent as written.
func CheckWriting(call *tool.Call, textFormat string, edit change.Edit) error {
	if call.ForScript || call.FromSheet || !edit.Changes() {
		return nil
	}
	pieces := []string{edit.After.Text}
	if edit.Adjust != nil {
		pieces = []string{edit.Adjust.Append}
		for _, replacement := range edit.Adjust.Replacements {
			if !strings.Contains(replacement.Find, `\n`) {
				pieces = append(pieces, replacement.Replace)
			}
		}
	}
	for _, piece := range pieces {
		if !strings.Contains(piece, "\n") && strings.Count(windowsPath().ReplaceAllString(piece, ""), `\n`) > 1 {
			return tool.BadInput(`Nothing was written: the %s has no line ends, only a backslash and an n where they would be, `+
				`so it was escaped twice. Send real line ends. If the backslashes are meant, end the text with a real one.`, edit.Field.Name)
		}
	}
	if textFormat != "backlog" {
		return nil
	}
	return checkNotation(edit.After.Text, edit.Before.Text)
}

var windowsPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\b[A-Za-z]:|\\)\\\S+`) })

// markdown matches the marks that Backlog's notation would show as they are.
var markdown = sync.OnceValue(func() *regexp.Regexp {
	const (
		heading   = "^#+ "
		codeFence = "^```"
		tableRule = `^\|?( *:?-{3,}:? *\|)+( *:?-{3,}:? *)?$`
		bold      = `\*\*[^\s*/]([^*]*[^\s*/])?\*\*`
		link      = `\[[^\[\]]+\]\((https?://|mailto:)[^\s)]+\)`
	)
	return regexp.MustCompile(strings.Join([]string{heading, codeFence, tableRule, bold, link}, "|"))
})

// checkNotation refuses Markdown that the project would show as it is. Lines that the old text has are the user's own.
func checkNotation(written, old string) error {
	had := map[string]bool{}
	for line := range proseLines(old) {
		had[line] = true
	}
	for line := range proseLines(written) {
		if !had[line] && !strings.HasPrefix(line, " ") && markdown().MatchString(line) {
			return backlog.Errorf(backlog.BadInput,
				"Nothing was written: the project uses Backlog notation, and the line %q is Markdown. %s. To keep the line as it is, start it with a space.",
				text.Shorten(line, 60), view.BacklogNotation)
		}
	}
	return nil
}

// proseLines returns the lines that are outside code and quotation blocks of either notation.
// The line that opens a block is among them.
func proseLines(written string) iter.Seq[string] {
	blocks := []struct{ opener, closer string }{{"```", "```"}, {"{code", "{/code}"}, {"{quote}", "{/quote}"}}
	return func(yield func(string) bool) {
		closer := ""
		for line := range strings.Lines(written) {
			if closer != "" {
				if strings.Contains(line, closer) {
					closer = ""
				}
				continue
			}
			for _, block := range blocks {
				if _, rest, opens := strings.Cut(line, block.opener); opens && !strings.Contains(rest, block.closer) {
					closer = block.closer
				}
			}
			if !yield(strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}
