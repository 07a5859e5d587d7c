package extract

import "strings"

// tagged sets apart something that is not running text, as in [comment: Why?]. Nothing gives nothing.
func tagged(tag, text string) string {
	if text == "" {
		return ""
	}
	return "[" + tag + ": " + text + "]"
}

// by adds an author, if there is one, to a tag.
func by(tag, author string) string {
	if author == "" {
		return tag
	}
	return tag + " by " + author
}

// look is the formatting of a run of text that changes its meaning.
type look struct {
	struck, hidden bool
	// raised keeps 10³ from reading as 103.
	raised bool
}

// markedText joins runs of text, with one pair of marks around neighbours that look alike.
type markedText struct {
	done      strings.Builder
	run       strings.Builder
	look      look
	hasStruck bool
}

func (m *markedText) add(text string, style look) {
	if text == "" {
		return
	}
	if style != m.look {
		m.endRun()
		m.look = style
	}
	m.run.WriteString(text)
}

func (m *markedText) endRun() {
	text := m.run.String()
	m.run.Reset()
	if strings.TrimSpace(text) != "" {
		if m.look.raised && strings.ContainsAny(text[:1], "0123456789-") {
			text = "^" + text
		}
		if m.look.struck {
			text = struckOut(text)
			m.hasStruck = true
		}
		if m.look.hidden {
			text = tagged("hidden", text)
		}
	}
	m.done.WriteString(text)
}

func (m *markedText) String() string {
	m.endRun()
	return m.done.String()
}

func struckOut(text string) string { return "~~" + text + "~~" }

// tableRow writes cells as a row of a Markdown table.
func tableRow(cells []string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + strings.ReplaceAll(oneLine(cell), "|", `\|`) + " ")
	}
	return row.String() + "|"
}

// appendFilled appends the lines that are not blank.
func appendFilled(lines []string, more ...string) []string {
	for _, line := range more {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
