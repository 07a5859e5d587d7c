package query

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
)

const openEnd = "*"

// span is a stretch of time. Unless it has clock times, it is whole days.
type span struct {
	search.Period
	hasClockTimes bool
}

func (s span) contains(moment time.Time) bool {
	return !moment.Before(s.From) && (s.End.IsZero() || moment.Before(s.End))
}

// days words the span as get_issues takes a period.
func (s span) days() string {
	first, last := s.Days()
	return first + ".." + last
}

// spanOf reads a date or a range of dates.
func spanOf(given value, now time.Time) (span, error) {
	if given.end == "" {
		// A lone offset is the day that it falls on.
		single, err := parseDate(given.text, now)
		if err != nil || !single.hasClockTimes {
			return single, err
		}
		return dayOf(single.From), nil
	}
	var ends [2]span
	for i, typed := range []string{given.text, given.end} {
		if text.Tidy(typed) == openEnd {
			continue
		}
		var err error
		if ends[i], err = parseDate(typed, now); err != nil {
			return span{}, err
		}
	}
	whole := span{search.Period{From: ends[0].From, End: ends[1].End}, ends[0].hasClockTimes || ends[1].hasClockTimes}
	if !whole.End.IsZero() && !whole.From.Before(whole.End) {
		return span{}, mistake("The range %s ends before it starts.", quoted(given.text+" .. "+given.end))
	}
	return whole, nil
}

func dayOf(moment time.Time) span {
	// Days are counted in UTC, where each has a midnight.
	day := time.Date(moment.Year(), moment.Month(), moment.Day(), 0, 0, 0, 0, time.UTC)
	zone := moment.Location()
	return span{Period: search.Period{From: backlog.StartOfDay(day, zone), End: backlog.StartOfDay(day.AddDate(0, 0, 1), zone)}}
}

func momentOf(moment time.Time, length time.Duration) span {
	return span{search.Period{From: moment, End: moment.Add(length)}, true}
}

func parseDate(typed string, now time.Time) (span, error) {
	tidy := text.Tidy(typed)
	if isAnyOf(tidy, "now", "今") {
		return dayOf(now), nil
	}
	for layout, length := range map[string]time.Duration{"2006-01-02T15:04": time.Minute, "2006-01-02T15:04:05": time.Second} {
		if moment, err := time.ParseInLocation(layout, tidy, now.Location()); err == nil {
			return momentOf(moment, length), nil
		}
	}
	direction, offset, _ := strings.Cut(tidy, " ")
	switch strings.ToLower(direction) {
	case "minus":
		return shifted(now, -1, offset)
	case "plus":
		return shifted(now, 1, offset)
	}
	period, err := search.ParsePeriod(tidy, now)
	if err != nil {
		return span{}, mistake("%s is not a date. Use YYYY-MM-DD, YYYY-MM, Today, Yesterday, Tomorrow, {This week}, "+
			"{Last month}, {minus 7d} or {plus 2w}.", quoted(typed))
	}
	return span{Period: period}, nil
}

var offsetPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d{1,4})\s*([yYMwWdDhH])\s*`) })

// shifted reads an offset such as "1w 2d". With hours in it, the result is a moment and not a day.
func shifted(now time.Time, sign int, offset string) (span, error) {
	if offset == "" || strings.TrimSpace(offsetPart().ReplaceAllString(offset, "")) != "" {
		return span{}, mistake("%s is not an offset. Use numbers with the units y, M, w, d and h, as in {minus 1w 2d}.", quoted(offset))
	}
	hasHours := false
	for _, part := range offsetPart().FindAllStringSubmatch(offset, -1) {
		count, _ := strconv.Atoi(part[1])
		count *= sign
		switch strings.ToLower(part[2]) {
		case "y":
			now = addMonths(now, 12*count)
		case "m":
			now = addMonths(now, count)
		case "w":
			now = now.AddDate(0, 0, 7*count)
		case "d":
			now = now.AddDate(0, 0, count)
		case "h":
			now = now.Add(time.Duration(count) * time.Hour)
			hasHours = true
		}
	}
	if hasHours {
		return momentOf(now, time.Second), nil
	}
	return dayOf(now), nil
}

// addMonths stops at the end of a shorter month, where AddDate would run into the next.
func addMonths(moment time.Time, months int) time.Time {
	moved := moment.AddDate(0, months, 0)
	if moved.Day() != moment.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

// timeOf returns an issue's time for a date attribute, or the zero time.
func timeOf(issue backlog.Issue, field attribute, zone *time.Location) time.Time {
	day := issue.StartDate
	switch field {
	case "created":
		return issue.Created
	case "updated":
		return issue.Updated
	case dueAttribute:
		day = issue.DueDate
	}
	noon, _ := time.ParseInLocation(time.DateTime, day.In(zone)+" 12:00:00", zone)
	return noon
}
