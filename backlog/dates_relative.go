package backlog

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog/text"
)

var daysFromToday = map[string]int{
	"today": 0, "今日": 0, "本日": 0, "yesterday": -1, "昨日": -1, "一昨日": -2, "おととい": -2,
	"tomorrow": 1, "明日": 1, "明後日": 2, "あさって": 2,
}

var weeksFromNow = map[string]int{
	"lastweek": -1, "thisweek": 0, "nextweek": 1, "this": 0,
	"先々週": -2, "先週": -1, "今週": 0, "来週": 1, "再来週": 2,
}

// relativeDay reads a day that is given from today, such as "3 days ago" or 来週金曜. today is a midnight in UTC.
func relativeDay(typed string, today time.Time) (day time.Time, ok bool) {
	folded := text.Fold(typed)
	if days, ok := daysFromToday[folded]; ok {
		return today.AddDate(0, 0, days), true
	}
	for word, weeks := range weeksFromNow {
		name, hasWeek := strings.CutPrefix(folded, word)
		if !hasWeek {
			name, hasWeek = strings.CutSuffix(folded, word)
		}
		if weekday, ok := ParseWeekday(strings.TrimPrefix(name, "の")); ok && hasWeek {
			return InWeekOf(today, weekday).AddDate(0, 0, 7*weeks), true
		}
	}
	for _, form := range []struct {
		prefix, suffix string
		direction      int
	}{{"", "ago", -1}, {"", "前", -1}, {"in", "", 1}, {"", "fromnow", 1}, {"", "後", 1}} {
		amount, hasPrefix := strings.CutPrefix(folded, form.prefix)
		amount, hasSuffix := strings.CutSuffix(amount, form.suffix)
		if length, ok := ParseLength(amount); ok && hasPrefix && hasSuffix {
			return length.From(today, form.direction), true
		}
	}
	return time.Time{}, false
}

// Length is a stretch of the calendar.
type Length struct{ Days, Months int }

var lengthUnits = map[string]Length{
	"day": {Days: 1}, "日": {Days: 1}, "week": {Days: 7}, "週": {Days: 7},
	"month": {Months: 1}, "か月": {Months: 1}, "ヶ月": {Months: 1}, "ケ月": {Months: 1}, "カ月": {Months: 1}, "ヵ月": {Months: 1},
	"year": {Months: 12}, "年": {Months: 12},
}

// ParseLength reads a number and a unit, such as "14days" or 3か月間, in folded text.
func ParseLength(folded string) (length Length, ok bool) {
	const most = 1000
	name := strings.TrimLeft(folded, "0123456789")
	count, err := strconv.Atoi(strings.TrimSuffix(folded, name))
	unit, known := lengthUnits[strings.TrimSuffix(strings.TrimSuffix(name, "s"), "間")]
	length = Length{Days: count * unit.Days, Months: count * unit.Months}
	return length, err == nil && known && count > 0 && count < 100*most && length.Days < 100*most && length.Months < most
}

// From returns the day that is this long after another or, with direction -1, before it.
// A month before 31 March is the last day of February.
func (l Length) From(day time.Time, direction int) time.Time {
	month := time.Date(day.Year(), day.Month()+time.Month(direction*l.Months), 1, 0, 0, 0, 0, day.Location())
	lastDay := month.AddDate(0, 1, -1).Day()
	return month.AddDate(0, 0, min(day.Day(), lastDay)-1+direction*l.Days)
}

// ParseWeekday reads the name of a day of the week, in English or Japanese.
func ParseWeekday(typed string) (weekday time.Weekday, ok bool) {
	folded := text.Fold(typed)
	for weekday, kanji := range []string{"日", "月", "火", "水", "木", "金", "土"} {
		english := strings.ToLower(time.Weekday(weekday).String())
		if slices.Contains([]string{english, english[:3], kanji + "曜", kanji + "曜日"}, folded) {
			return time.Weekday(weekday), true
		}
	}
	return 0, false
}

// InWeekOf returns a weekday in the same week as day. Weeks start on Monday.
func InWeekOf(day time.Time, weekday time.Weekday) time.Time {
	sinceMonday := func(weekday time.Weekday) int { return (int(weekday) + 6) % 7 }
	return day.AddDate(0, 0, sinceMonday(weekday)-sinceMonday(day.Weekday()))
}

// CalendarDay returns the date of a moment as a midnight in UTC, where every day has one.
func CalendarDay(moment time.Time) time.Time {
	return time.Date(moment.Year(), moment.Month(), moment.Day(), 0, 0, 0, 0, time.UTC)
}
