package search

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
)

// parseSpan reads a period that has a name of its own, which can be one end of a range. today is a midnight in UTC.
func parseSpan(typed string, today time.Time) (span Period, ok bool) {
	for _, parse := range []func(string, time.Time) (Period, bool){nearSpan, runOfDays, weekdaySpan, numberedSpan} {
		if span, ok := parse(bare(typed), today); ok {
			return span, true
		}
	}
	for _, layout := range []string{"2006-1", "2006/1", "2006年1月", "January 2006", "Jan 2006"} {
		if month, err := time.Parse(layout, typed); err == nil {
			return Period{month, month.AddDate(0, 1, 0)}, true
		}
	}
	day, err := backlog.ParseDate(strings.ToUpper(typed), today)
	if err != nil {
		return Period{}, false
	}
	return oneDay(day), true
}

func oneDay(day time.Time) Period { return Period{day, day.AddDate(0, 0, 1)} }

// Unit is a part of the calendar that days can be grouped by.
type Unit string

// The units.
const (
	Day     Unit = "day"
	Week    Unit = "week"
	Month   Unit = "month"
	Quarter Unit = "quarter"
	Year    Unit = "year"
)

// Around returns the week, month and so on that holds a day or, with a shift, one so many before or after it.
func (u Unit) Around(day time.Time, shift int) Period {
	switch u {
	case Day:
		return oneDay(day.AddDate(0, 0, shift))
	case Week:
		monday := backlog.InWeekOf(day, time.Monday).AddDate(0, 0, 7*shift)
		return Period{monday, monday.AddDate(0, 0, 7)}
	default:
		months := map[Unit]int{Month: 1, Quarter: 3, Year: 12}[u]
		first := (int(day.Month())-1)/months*months + shift*months + 1
		start := time.Date(day.Year(), time.Month(first), 1, 0, 0, 0, 0, day.Location())
		return Period{start, start.AddDate(0, months, 0)}
	}
}

// nearWords names the span before this one, this one and the next, beside "last week" and its like.
var nearWords = map[Unit][3]string{
	Week:    {"先週", "今週", "来週"},
	Month:   {"先月", "今月", "来月"},
	Quarter: {"前四半期", "今四半期", "来四半期"},
	Year:    {"去年 昨年", "今年", "来年"},
}

func nearSpan(word string, today time.Time) (span Period, ok bool) {
	for unit, japanese := range nearWords {
		for i, english := range []string{"last previous", "this current", "next"} {
			prefix, hasUnit := strings.CutSuffix(word, string(unit))
			if hasUnit && slices.Contains(strings.Fields(english), prefix) || slices.Contains(strings.Fields(japanese[i]), word) {
				return unit.Around(today, i-1), true
			}
		}
	}
	return Period{}, false
}

// runOfDays reads "last 7 days" or "next 2 weeks", which both include today.
func runOfDays(word string, today time.Time) (span Period, ok bool) {
	for prefix, direction := range map[string]int{"last": -1, "past": -1, "過去": -1, "直近": -1, "next": 1, "今後": 1} {
		amount, found := strings.CutPrefix(strings.TrimPrefix(word, "the"), prefix)
		length, ok := backlog.ParseLength(amount)
		switch {
		case found && ok && direction < 0:
			return Period{length.From(today, -1).AddDate(0, 0, 1), today.AddDate(0, 0, 1)}, true
		case found && ok:
			return Period{today, length.From(today, 1)}, true
		}
	}
	return Period{}, false
}

// weekdaySpan reads "Friday" as this week's, and "last Friday" or "next Friday" as the nearest one that is not today.
func weekdaySpan(word string, today time.Time) (span Period, ok bool) {
	for prefix, direction := range map[string]int{"": 0, "last": -1, "前の": -1, "next": 1, "次の": 1} {
		name, found := strings.CutPrefix(word, prefix)
		weekday, ok := backlog.ParseWeekday(name)
		if !found || !ok {
			continue
		}
		day := backlog.InWeekOf(today, weekday)
		if day.Compare(today) != direction {
			day = day.AddDate(0, 0, 7*direction)
		}
		return oneDay(day), true
	}
	return Period{}, false
}

// numberedSpan reads a year, or a quarter such as "2026-Q2" or "Q2 2026".
func numberedSpan(word string, _ time.Time) (span Period, ok bool) {
	year, unit, month := strings.TrimSuffix(word, "年"), Year, 0
	for quarter := range 4 {
		if rest := strings.Replace(word, "q"+strconv.Itoa(quarter+1), "", 1); rest != word {
			year, unit, month = strings.TrimSuffix(rest, "年"), Quarter, 3*quarter
		}
	}
	january, err := time.Parse("2006", year)
	if err != nil || january.Year() < 1900 || january.Year() >= 2200 {
		return Period{}, false
	}
	return unit.Around(january.AddDate(0, month, 0), 0), true
}
