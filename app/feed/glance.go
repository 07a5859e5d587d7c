package feed

import (
	"slices"
	"time"
)

// Counts is a number of calls for each Kind.
type Counts [Other + 1]int

// Glance sums up one day.
type Glance struct {
	Day    time.Time
	Counts Counts
	Hours  [24]Counts
}

// Glance counts the calls of the filter's day, or else of today, for the filter's client and project.
func (f *Feed) Glance(now time.Time) Glance {
	day := f.filter.Day
	if day.IsZero() {
		day = DayOf(now)
	}
	if f.glance != nil && f.glance.Day.Equal(day) {
		return *f.glance
	}
	glance := Glance{Day: day}
	for _, call := range f.calls[f.firstFrom(day):f.firstFrom(day.AddDate(0, 0, 1))] {
		if facts := call.Facts(); f.filter.wantsOrigin(facts) {
			glance.Counts[facts.Kind]++
			glance.Hours[call.Time.Local().Hour()][facts.Kind]++
		}
	}
	f.glance = &glance
	return glance
}

func (f *Feed) firstFrom(moment time.Time) int {
	index, _ := slices.BinarySearchFunc(f.calls, &Call{Time: moment}, byTime)
	return index
}
