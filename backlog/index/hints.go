package index

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// hints names the slips that let a statement run and count too little. The views must be defined.
func (s *store) hints(sql string, used words) []string {
	hints := dateHints(sql)
	for _, compared := range comparedNames(sql) {
		hint := s.nameHint(sql, used, compared.column, compared.name)
		if hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return hints
}

func dateHints(sql string) (hints []string) {
	const (
		timeColumn = `\b(at|created|updated|closed|merged|since|until)`
		day        = `(?:'\d{4}-\d\d-\d\d'|today\(\)|current_date|date\()`
	)
	timeAgainstDay := regexp.MustCompile(`(?i)` + timeColumn + `\s*(?:<=|=|BETWEEN\s[^\n]{1,80}?\sAND)\s*` + day)
	if match := timeAgainstDay.FindStringSubmatch(sql); match != nil {
		hints = append(hints, fmt.Sprintf("%[1]s has a time of day, so that day itself is left out. Compare date(%[1]s).", match[1]))
	}
	otherSpelling := regexp.MustCompile(`[<>=]\s*'` + misspeltDate + `|(?i:BETWEEN|LIKE)\s+'` + misspeltDate)
	if otherSpelling.MatchString(sql) {
		hints = append(hints, "Dates are compared as text, so write them as 'YYYY-MM-DD HH:MM' or the start of that.")
	}
	return hints
}

// misspeltDate matches 2026/04, 2026年, 2026-4-01, 2026-04-1 and 2026-04-01T09:00.
const misspeltDate = `\d{4}(?:[/年]|-\d\b|-\d\d-\d\b|-\d\d-\d\dT)`

// comparison is a column that holds names, and a name that a statement expects in it.
type comparison struct{ column, name string }

func comparedNames(sql string) (comparisons []comparison) {
	const (
		column = `project|type|status|priority|resolution|assignee|created_by|updated_by|author|person|kind|field|value|old_value|new_value`
		quoted = `'(?:[^']|'')+'`
		// Each one takes a pass over a view.
		most = 20
	)
	compares := regexp.MustCompile(`(?i)\b(` + column + `)(?:\s*(?:==?|!=|<>)\s*(` + quoted + `)|\s+WHEN\s*(` + quoted + `)|` +
		`\s+(?:NOT\s+)?IN\s*\(((?:\s*` + quoted + `\s*,?)+))`)
	names := regexp.MustCompile(quoted)
	for _, match := range compares.FindAllStringSubmatch(sql, -1) {
		for _, name := range names.FindAllString(strings.Join(match[2:], ""), -1) {
			next := comparison{strings.ToLower(match[1]), strings.ReplaceAll(name[1:len(name)-1], "''", "'")}
			if len(comparisons) < most && !slices.Contains(comparisons, next) {
				comparisons = append(comparisons, next)
			}
		}
	}
	return comparisons
}

// nameHint speaks up if the data also has a name in another language, or does not have it at all.
func (s *store) nameHint(sql string, used words, column, name string) string {
	var sources []string
	for _, view := range used.views() {
		if slices.Contains(view.Columns(), column) {
			sources = append(sources, "SELECT "+column+" AS name FROM "+view.Name)
		}
	}
	if len(sources) == 0 {
		return ""
	}
	names := "SELECT DISTINCT name FROM (" + strings.Join(sources, " UNION ALL ") + ") WHERE "

	spellings := backlog.StandardSpellings(name)
	others := s.Texts(names+"name IN ("+quotedList(spellings)+") LIMIT ?", len(spellings))
	if len(others) > 0 {
		others = slices.DeleteFunc(others, func(other string) bool { return strings.Contains(sql, quotedList([]string{other})) })
		if len(others) == 0 {
			return ""
		}
		return fmt.Sprintf("'%s' does not match %s, as it is also written here.", name, quotedList(others))
	}

	held := s.Texts(names + "typeof(name) = 'text' AND length(name) <= 100 LIMIT 5000")
	alike := slices.DeleteFunc(slices.Clone(held), func(other string) bool { return !strings.Contains(text.Fold(other), text.Fold(name)) })
	if len(alike) > 0 {
		held = alike
	}
	if len(held) == 0 {
		return ""
	}
	return fmt.Sprintf("No %s is '%s'. Some that are: %s.", column, text.Shorten(name, 60), text.Shorten(quotedList(held), 400))
}

// quotedList writes names as SQL does.
func quotedList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = "'" + strings.ReplaceAll(name, "'", "''") + "'"
	}
	return strings.Join(quoted, ", ")
}
