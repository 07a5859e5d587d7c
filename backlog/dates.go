package backlog

import (
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files.

	"backlog-mcp/backlog/text"
)

// Day is a calendar date, which Backlog sends as a timestamp. The zero Day is no date.
type Day struct{ at time.Time }

// UnmarshalText reads a timestamp or a bare date.
func (d *Day) UnmarshalText(text []byte) (err error) {
	switch len(text) {
	case 0:
	case len(time.DateOnly):
		d.at, err = time.Parse(time.DateOnly, string(text))
	default:
		d.at, err = time.Parse(time.RFC3339, string(text))
	}
	return err
}

// In returns the date as yyyy-mm-dd, or "". Midnight UTC is the date as
// written; older spaces send midnight in their own zone.
func (d Day) In(zone *time.Location) string {
	switch {
	case d.at.IsZero():
		return ""
	case d.at.Unix()%(24*60*60) == 0:
		return d.at.UTC().Format(time.DateOnly)
	}
	return d.at.In(zone).Format(time.DateOnly)
}

// LooseTime is a timestamp that old replies give as a number of no known unit, which reads as zero.
type LooseTime struct{ time.Time }

// UnmarshalJSON implements json.Unmarshaler.
func (t *LooseTime) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return nil
	}
	return t.Time.UnmarshalJSON(data)
}

// FormatTime returns a moment to the minute in the space's zone, or "".
func FormatTime(moment time.Time, zone *time.Location) string {
	if moment.IsZero() {
		return ""
	}
	return moment.In(zone).Format("2006-01-02 15:04")
}

// StartOfDay returns the first moment of a date in a zone. The zero time stays.
func StartOfDay(date time.Time, zone *time.Location) time.Time {
	if date.IsZero() {
		return date
	}
	start := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, zone)
	if start.Day() != date.Day() {
		// Summer time starts at midnight there.
		_, start = start.ZoneBounds()
	}
	return start
}

// ParseDate reads a date as people write it, and returns its first moment in
// the zone of now. A date without its year, or with the year last, is refused.
func ParseDate(typed string, now time.Time) (time.Time, error) {
	tidy := text.Tidy(typed)
	if day, ok := relativeDay(tidy, CalendarDay(now)); ok {
		return StartOfDay(day, now.Location()), nil
	}
	if date, weekday, found := strings.Cut(tidy, "("); found && strings.HasSuffix(weekday, ")") {
		tidy = strings.TrimSpace(date)
	}
	// Models add a midnight to a date; it is still the date as written.
	for _, midnight := range []string{"T00:00:00.000Z", "T00:00:00Z", "T00:00:00"} {
		tidy = strings.TrimSuffix(tidy, midnight)
	}
	compact := strings.NewReplacer(" ", "", "ー", "-", "−", "-", "‐", "-", "–", "-").Replace(tidy)
	layouts := []string{"2006-1-2", "2006/1/2", "2006.1.2", "2006年1月2日", "Jan2,2006", "January2,2006", "2Jan2006", "2January2006"}
	for _, layout := range layouts {
		if date, err := time.Parse(layout, compact); err == nil {
			return StartOfDay(date, now.Location()), nil
		}
	}
	if date, err := time.Parse("20060102", tidy); err == nil && date.Year() >= 1900 && date.Year() < 2200 {
		return StartOfDay(date, now.Location()), nil
	}
	return time.Time{}, Errorf(BadInput,
		"%q is ambiguous or not a calendar date. Give year, month and day in that order; today is %s.",
		text.Shorten(typed, 40), now.Format(time.DateOnly))
}
