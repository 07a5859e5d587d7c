package search

import (
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog"
)

func TestPeriodsAsPeopleWriteThem(t *testing.T) {
	// A Sunday in Tokyo, while it is still Saturday in UTC.
	now := time.Date(2026, 3, 1, 0, 30, 0, 0, time.FixedZone("Tokyo", 9*60*60))
	for want, texts := range map[string][]string{
		"2026-03-01 2026-03-01": {"today", " Today ", "今日", "2026/3/1", "２０２６－０３－０１", "2026年3月1日(日)"},
		"2026-02-23 2026-03-01": {"this week", "this_week", "今週", "last 7 days", "過去７日間"},
		"2026-02-16 2026-02-22": {"Last Week", "先週"},
		"2026-02-01 2026-02-28": {"last month", "先月", "2026-02", "2026年2月", "February 2026", "2026/2/1～2026/2/28", "2026-02-01 to yesterday"},
		"2025-01-01 2025-12-31": {"last year", "去年", "2025", "２０２５年"},
		"2026-03-01 2026-03-07": {"next 7 days", "今後7日間"},
		"2026-02-16 2026-03-01": {"last 2 weeks"},
		"2026-01-01 2026-04-30": {"2026-01..next month"},
		"2026-02-28 ":           {"yesterday..", ">=2026-02-28", ">2026-02-27", "since Saturday", "after last Friday", "昨日以降", "土曜日から"},
		"2026-02-23 ":           {"since Monday", "Since mon", "from this week", "今週月曜から"},
		"2026-02-27 2026-02-27": {"last friday", "Friday", "this Friday", "2 days ago", "２日前", "今週の金曜日", "一昨日"},
		"2026-03-06 2026-03-06": {"来週金曜", "next Friday", "friday next week", "in 5 days", "5日後"},
		"2026-02-22 2026-02-22": {"last Sunday", "1 week ago", "先週日曜"},
		" 2026-02-15":           {"..14 days ago", "until 2 weeks ago", "before 2026-02-16", "<2026/2/16", "2週間前まで", "14日前以前"},
		" 2026-03-02":           {"until Monday", "by tomorrow"},
		"2026-01-01 2026-03-31": {"this quarter", "今四半期", "2026-Q1", "Q1 2026"},
		"2025-10-01 2025-12-31": {"last quarter", "previous quarter"},
		"2025-12-02 2026-03-01": {"last 3 months", "the past 3 months", "過去3か月間"},
		"2026-02-23 2026-02-27": {"Monday..Friday", "from Monday to Friday", "between monday and friday", "月曜から金曜まで"},
		" 2026-03-08":           {"..next week", "〜来週", "<=2026-03-08"},
	} {
		for _, text := range texts {
			period, err := ParsePeriod(text, now)
			if first, last := period.Days(); err != nil || first+" "+last != want {
				t.Errorf("%q is %q to %q (%v), want %q", text, first, last, err, want)
			}
		}
	}
	for _, text := range []string{"..", "3/4", "03/04/2026", "2026-02-30", "since", "before soon", "since Monday of May", "today..yesterday", "last 0 days", "last 7 days of May", "soon"} {
		if period, err := ParsePeriod(text, now); backlog.KindOf(err) != backlog.BadInput || !strings.Contains(err.Error(), "before") {
			t.Errorf("%q gave %v, %v", text, period, err)
		}
	}
}

func TestEveryDayIsItselfWhereClocksChange(t *testing.T) {
	for _, name := range []string{"Asia/Tokyo", "America/New_York", "Europe/London", "America/Santiago", "America/Havana", "Asia/Beirut"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		for day := range 366 {
			date := time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			period, err := ParsePeriod(date, time.Now().In(zone))
			if first, last := period.Days(); err != nil || first != date || last != date {
				t.Fatalf("in %s, %s became %s..%s (%v)", name, date, first, last, err)
			}
		}
	}
}

func FuzzParsePeriod(f *testing.F) {
	for _, seed := range []string{"2026-04-01..2026-04-30", "last 7 days", "〜来週", ">=2026/4"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		period, err := ParsePeriod(text, time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC))
		if err == nil && !period.End.IsZero() && !period.From.Before(period.End) {
			t.Errorf("%q is the empty period %v", text, period)
		}
	})
}
