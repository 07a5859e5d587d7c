package sheet

import (
	"bufio"
	"io"
	"strings"
	"unicode/utf8"

	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
)

// csvWriter quotes every text, which encoding/csv cannot. A spreadsheet that
// splits at semicolons would otherwise find a formula in the middle of one.
type csvWriter struct{ out *bufio.Writer }

func newCSVWriter(out io.Writer, headers []string) *csvWriter {
	w := &csvWriter{out: bufio.NewWriter(out)}
	// Without the byte order mark, Japanese Excel reads the file as Shift_JIS.
	// The buffer keeps any error, and returns it from later writes.
	_, _ = w.out.WriteString("\uFEFF")
	_ = w.Add(slice.Map(headers, Text))
	return w
}

func (w *csvWriter) Add(row []Value) error {
	_, err := w.out.WriteString(strings.Join(slice.Map(row, csvField), ",") + "\r\n")
	return err
}

func (w *csvWriter) Finish(Origin) ([]string, error) { return nil, w.out.Flush() }

func csvField(value Value) string {
	if value.kind != textValue || value.text == "" {
		return value.text
	}
	content := strings.ToValidUTF8(value.text, "\uFFFD")
	if looksLikeFormula(content) {
		content = "'" + content
	}
	return `"` + strings.ReplaceAll(content, `"`, `""`) + `"`
}

// looksLikeFormula sees past apostrophes, so that withoutFormulaGuard gives back exactly what was written.
func looksLikeFormula(content string) bool {
	content = strings.TrimLeft(content, "'")
	if strings.HasPrefix(content, "\t") || strings.HasPrefix(content, "\r") {
		return true
	}
	content = strings.TrimLeftFunc(content, func(r rune) bool { return r < ' ' || text.IsBlank(r) })
	first, _ := utf8.DecodeRuneInString(content)
	return strings.ContainsRune("=+-@＝＋－＠", first)
}

// withoutFormulaGuard drops the apostrophe that keeps a text in a CSV file from being run.
func withoutFormulaGuard(content string) string {
	if rest, found := strings.CutPrefix(content, "'"); found && looksLikeFormula(rest) {
		return rest
	}
	return content
}
