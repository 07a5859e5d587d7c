package search

import (
	"fmt"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// Period is a run of whole days. From is its first moment and End the first
// after it. A zero time leaves that side open.
type Period struct{ From, End time.Time }

// Days returns the first and last day as yyyy-mm-dd, or "" for an open side.
func (p Period) Days() (first, last string) {
	if !p.From.IsZero() {
		first = p.From.Format(time.DateOnly)
	}
	if !p.End.IsZero() {
		last = p.End.Add(-time.Second).Format(time.DateOnly)
	}
	return first, last
}

// ParsePeriod reads a day, a month, "this week" and its like, or a range of
// these as A..B, in which either side may be left out.
func ParsePeriod(typed string, now time.Time) (period Period, err error) {
	low, high, ok := splitRange(typed)
	if !ok {
		return period, backlog.Errorf(backlog.BadInput, "%q is not a period. Give a date, or a range such as 2026-04-01..2026-04-30; either end can be left out.", text.Shorten(typed, 40))
	}
	// Days are counted in UTC, where each has a midnight.
	zone := now.Location()
	now = time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	var first, last Period
	if low != "" {
		if first, err = parseSpan(low, now); err != nil {
			return period, err
		}
	}
	if high != "" {
		if last, err = parseSpan(high, now); err != nil {
			return period, err
		}
	}
	if high != "" && !first.From.Before(last.End) {
		return period, backlog.Errorf(backlog.BadInput, "The period %q ends before it starts. Give the earlier date first.", text.Shorten(typed, 40))
	}
	return Period{From: backlog.StartOfDay(first.From, zone), End: backlog.StartOfDay(last.End, zone)}, nil
}

// splitRange returns the two ends of a range, which are the same for a single value.
func splitRange(typed string) (low, high string, ok bool) {
	typed = text.Tidy(typed)
	low, high = typed, typed
	if rest, found := strings.CutPrefix(typed, ">="); found {
		low, high = rest, ""
	} else if rest, found := strings.CutPrefix(typed, "<="); found {
		low, high = "", rest
	}
	for _, separator := range []string{"...", "..", "~", "〜", " to ", " - "} {
		if before, after, found := strings.Cut(typed, separator); found {
			low, high = before, after
			break
		}
	}
	low, high = strings.TrimSpace(low), strings.TrimSpace(high)
	return low, high, low+high != "" && !strings.ContainsAny(low+high, "<>")
}

// parseSpan reads one day, week, month or year, or the last or next so many days, today included. Weeks start on Monday.
func parseSpan(typed string, now time.Time) (Period, error) {
	day := func(month time.Month, day int) time.Time {
		return time.Date(now.Year(), month, day, 0, 0, 0, 0, now.Location())
	}
	monday := now.Day() - (int(now.Weekday())+6)%7
	for i, words := range [][3]string{{"last", "先", "去年"}, {"this", "今", "今年"}, {"next", "来", "来年"}} {
		if shift := i - 1; isOneOf(typed, words[0]+" week", words[1]+"週") {
			return Period{day(now.Month(), monday+7*shift), day(now.Month(), monday+7*shift+7)}, nil
		} else if month := now.Month() + time.Month(shift); isOneOf(typed, words[0]+" month", words[1]+"月") {
			return Period{day(month, 1), day(month+1, 1)}, nil
		} else if january := time.Month(1 + 12*shift); isOneOf(typed, words[0]+" year", words[2]) {
			return Period{day(january, 1), day(january+12, 1)}, nil
		}
	}
	for format, unit := range map[string]int{
		"last%ddays": -1, "past%ddays": -1, "過去%d日間": -1, "過去%d日": -1, "直近%d日間": -1, "直近%d日": -1, "next%ddays": 1, "今後%d日間": 1, "今後%d日": 1,
		"last%dweeks": -7, "past%dweeks": -7, "過去%d週間": -7, "直近%d週間": -7, "next%dweeks": 7, "今後%d週間": 7,
	} {
		var count int
		if _, err := fmt.Sscanf(text.Fold(typed), format, &count); err == nil && count > 0 && count < 100_000 && fmt.Sprintf(format, count) == text.Fold(typed) {
			days := count * unit
			return Period{day(now.Month(), now.Day()+min(days+1, 0)), day(now.Month(), now.Day()+max(days, 1))}, nil
		}
	}
	if year, err := time.Parse("2006", strings.TrimSuffix(typed, "年")); err == nil && year.Year() >= 1900 && year.Year() < 2200 {
		return Period{year, year.AddDate(1, 0, 0)}, nil
	}
	for _, layout := range []string{"2006-1", "2006/1", "2006年1月", "January 2006", "Jan 2006"} {
		if month, err := time.ParseInLocation(layout, typed, now.Location()); err == nil {
			return Period{month, month.AddDate(0, 1, 0)}, nil
		}
	}
	date, err := backlog.ParseDate(typed, now)
	return Period{date, date.AddDate(0, 0, 1)}, err
}
