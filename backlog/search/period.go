package search

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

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

const periodForms = "a date with year, month and day in that order; 2026-04, 2026-Q2 or 2026; today, yesterday; " +
	"this, last or next week, month, quarter or year; last 7 days, next 2 weeks; 14 days ago; last Friday; " +
	"since, until, before or after any of these; or A..B, where either end can be left out"

// ParsePeriod reads a day, a month, "this week" and the like, or a range of these. Weeks start on Monday.
func ParsePeriod(typed string, now time.Time) (Period, error) {
	today := backlog.CalendarDay(now)
	period, ok := splitPeriod(typed).resolve(today)
	if !ok {
		return Period{}, backlog.Errorf(backlog.BadInput, "%q is ambiguous or not a period. Give %s. Today is %s.",
			text.Shorten(typed, 40), periodForms, today.Format("2006-01-02 (Mon)"))
	}
	if !period.End.IsZero() && !period.From.Before(period.End) {
		return Period{}, backlog.Errorf(backlog.BadInput,
			"The period %q ends before it starts. Give the earlier date first.", text.Shorten(typed, 40))
	}
	return Period{From: backlog.StartOfDay(period.From, now.Location()), End: backlog.StartOfDay(period.End, now.Location())}, nil
}

// bounds are the two ends of a period as they were typed. An open end is "".
type bounds struct {
	low, high string
	// exclusive leaves out the one end that is given, as "before" and "after" do.
	exclusive bool
}

func splitPeriod(typed string) bounds {
	typed = strings.ToLower(text.Tidy(typed))
	if both, found := cutWord(typed, "between "); found {
		low, high, _ := strings.Cut(both, " and ")
		return bounds{low: low, high: cmp.Or(high, low)}
	}
	if rest, found := cutWord(typed, "after ", ">", "より後"); found {
		return bounds{low: rest, exclusive: true}
	}
	if rest, found := cutWord(typed, "before ", "<", "より前"); found {
		return bounds{high: rest, exclusive: true}
	}
	typed, isStart := cutWord(typed, "since ", "from ", "以降", "以後", "から")
	typed, isEnd := cutWord(typed, "until ", "till ", "by ", "through ", "up to ", "以前", "までに", "まで")
	low, high, _ := splitRange(strings.NewReplacer("から", "..", " until ", "..", " through ", "..").Replace(typed))
	switch {
	case low == high && isStart:
		return bounds{low: low}
	case low == high && isEnd:
		return bounds{high: high}
	}
	return bounds{low: low, high: high}
}

// cutWord removes one of the words: an English one from the start, a Japanese one from the end.
func cutWord(typed string, words ...string) (rest string, found bool) {
	for _, word := range words {
		cut := strings.CutPrefix
		if word[0] >= utf8.RuneSelf {
			cut = strings.CutSuffix
		}
		if rest, found := cut(typed, word); found && !strings.HasPrefix(rest, "=") {
			return strings.TrimSpace(rest), true
		}
	}
	return typed, false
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

func (b bounds) resolve(today time.Time) (period Period, ok bool) {
	first, lowOK := parseSpan(b.low, today)
	last, highOK := parseSpan(b.high, today)
	// A weekday alone is this week's. But "since Friday" has begun, and "until Monday" is not over.
	if _, isWeekday := backlog.ParseWeekday(b.low); isWeekday && b.high == "" && first.From.After(today) {
		first = oneDay(first.From.AddDate(0, 0, -7))
	}
	if _, isWeekday := backlog.ParseWeekday(b.high); isWeekday && b.low == "" && last.From.Before(today) {
		last = oneDay(last.From.AddDate(0, 0, 7))
	}
	period = Period{From: first.From, End: last.End}
	if b.exclusive {
		period = Period{From: first.End, End: last.From}
	}
	return period, (lowOK || b.low == "") && (highOK || b.high == "") && period != Period{}
}

// namesWeekday reports whether a period rests on a weekday's name, which people count in different ways.
func namesWeekday(typed string) bool {
	return strings.Contains(typed, "曜") || slices.ContainsFunc(strings.FieldsFunc(typed, isNoLetter), func(word string) bool {
		_, isWeekday := backlog.ParseWeekday(word)
		return isWeekday
	})
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

// describeDays words a range of days, either end of which may be empty.
func describeDays(first, last string) string {
	switch {
	case first == last:
		return first
	case last == "":
		return "from " + first + " on"
	case first == "":
		return "up to " + last
	}
	return first + " to " + last
}
