package index

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"backlog-mcp/backlog"
)

// hints names the slips that let a statement run and count too little.
func (s *store) hints(sql string, projects []int64) []string {
	hints := s.spellingHints(sql, projects)
	const day = `'\d{4}-\d\d-\d\d'`
	timeAgainstDay := regexp.MustCompile(`(?i)\b(at|created|updated|closed|merged|since|until)\s*(<=|=|BETWEEN\s+` + day + `\s+AND)\s*` + day)
	if match := timeAgainstDay.FindStringSubmatch(sql); match != nil {
		hints = append(hints, fmt.Sprintf("%[1]s has a time of day, so that day itself is left out. Compare date(%[1]s).", match[1]))
	}
	return hints
}

// spellingHints finds the quoted values that name a status or a person in another spelling than the data has.
func (s *store) spellingHints(sql string, projects []int64) (hints []string) {
	literals := regexp.MustCompile(`'([^']*\pL[^']*)'|'[^']*'`).FindAllStringSubmatch(sql, -1)
	if len(literals) == 0 {
		return nil
	}
	statuses := s.statuses(projects)
	var people []backlog.User
	for _, member := range s.members(projects) {
		people = append(people, backlog.User{ID: member.ID, Name: member.Name})
	}
	for _, literal := range literals {
		value := literal[1]
		if value == "" {
			continue
		}
		names := slices.Concat(sameStatuses(statuses, value), backlog.Names(backlog.Matches(people, value)))
		names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(sql, "'"+name+"'") })
		if len(names) == 0 {
			continue
		}
		hint := fmt.Sprintf("'%s' does not match '%s', as it is also written here.", value, strings.Join(slices.Compact(names), "', '"))
		if !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return hints
}

// sameStatuses returns every project's name for the status that text names.
func sameStatuses(statuses []backlog.Status, text string) (names []string) {
	for _, status := range statuses {
		if len(backlog.Matches([]backlog.Status{status}, text)) > 0 {
			names = append(names, status.Name)
		}
	}
	return names
}
