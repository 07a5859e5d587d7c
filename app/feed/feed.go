// Package feed holds the calls that the window and the tray show: the newest of
// the activity log, filtered, at a cost per call that does not grow with their number.
package feed

import (
	"maps"
	"slices"
	"strings"
	"time"

	"backlog-mcp/mcp/activity"
)

// Feed is not safe for concurrent use. Its calls are replaced, never edited, so they may be handed to other goroutines.
type Feed struct {
	limit   int
	calls   []*Call // oldest first, as is matches
	matches []*Call
	byID    map[string]*Call
	filter  matcher

	undone            map[string]bool
	clients, projects map[string]bool
	days              map[time.Time]bool
	rates             map[[2]string]activity.Rate // by space and bucket

	// glance is the last answer of Glance, until a call or the filter changes.
	glance *Glance
}

// New returns a feed that keeps the newest limit calls.
func New(limit int) *Feed {
	return &Feed{
		limit: limit, byID: map[string]*Call{}, undone: map[string]bool{}, rates: map[[2]string]activity.Rate{},
		clients: map[string]bool{}, projects: map[string]bool{}, days: map[time.Time]bool{},
	}
}

func byTime(a, b *Call) int {
	if order := a.Time.Compare(b.Time); order != 0 {
		return order
	}
	return strings.Compare(a.ID, b.ID)
}

// Add takes a new call, or the new state of a known one.
func (f *Feed) Add(call *Call) {
	if earlier := f.byID[call.ID]; earlier != nil {
		f.calls, f.matches = without(f.calls, earlier), without(f.matches, earlier)
	}
	f.calls = with(f.calls, call)
	if f.filter.wants(call) {
		f.matches = with(f.matches, call)
	}
	f.note(call)
	f.trim()
}

// AddHistory takes many calls at once, in any order. A call that is known stays as it is, since that is newer.
func (f *Feed) AddHistory(calls []*Call) {
	for _, call := range calls {
		if f.byID[call.ID] == nil {
			f.calls = append(f.calls, call)
			f.note(call)
		}
	}
	slices.SortFunc(f.calls, byTime)
	f.trim()
	f.SetFilter(f.Filter())
}

func with(calls []*Call, call *Call) []*Call {
	index, _ := slices.BinarySearchFunc(calls, call, byTime)
	return slices.Insert(calls, index, call)
}

func without(calls []*Call, call *Call) []*Call {
	if index, found := slices.BinarySearchFunc(calls, call, byTime); found {
		return slices.Delete(calls, index, index+1)
	}
	return calls
}

func (f *Feed) note(call *Call) {
	facts := call.Facts()
	f.byID[call.ID] = call
	f.glance = nil
	f.days[DayOf(call.Time)] = true
	if facts.Client != "" {
		f.clients[facts.Client] = true
	}
	for project := range strings.FieldsSeq(facts.projects) {
		f.projects[project] = true
	}
	if facts.undoes != "" {
		f.undone[facts.undoes] = true
	}
}

func (f *Feed) trim() {
	for len(f.calls) > f.limit {
		oldest := f.calls[0]
		if len(f.matches) > 0 && f.matches[0] == oldest {
			f.matches[0] = nil
			f.matches = f.matches[1:]
		}
		delete(f.byID, oldest.ID)
		f.calls[0] = nil
		f.calls = f.calls[1:]
	}
}

// SetFilter chooses the calls that Len, At, Index and Matches go by.
func (f *Feed) SetFilter(filter Filter) {
	f.filter, f.matches, f.glance = newMatcher(filter), nil, nil
	for _, call := range f.calls {
		if f.filter.wants(call) {
			f.matches = append(f.matches, call)
		}
	}
}

// Filter returns the filter in force.
func (f *Feed) Filter() Filter { return f.filter.Filter }

// Total is the number of calls, whatever the filter.
func (f *Feed) Total() int { return len(f.calls) }

// Len is the number of calls that match.
func (f *Feed) Len() int { return len(f.matches) }

// At returns a matching call; index 0 is the newest.
func (f *Feed) At(index int) *Call { return f.matches[len(f.matches)-1-index] }

// Index returns where At has the call with this id, or -1.
func (f *Feed) Index(id string) int {
	if call := f.byID[id]; call != nil {
		if index, listed := slices.BinarySearchFunc(f.matches, call, byTime); listed {
			return len(f.matches) - 1 - index
		}
	}
	return -1
}

// Find returns a call by its id, whatever the filter, or nil.
func (f *Feed) Find(id string) *Call { return f.byID[id] }

// IsUndone reports whether a later call took this one back.
func (f *Feed) IsUndone(id string) bool { return f.undone[id] }

// Newest returns up to count calls, whatever the filter, newest first.
func (f *Feed) Newest(count int) []*Call {
	calls := slices.Clone(f.calls[max(len(f.calls)-count, 0):])
	slices.Reverse(calls)
	return calls
}

// Clients returns the names of all who have called, sorted.
func (f *Feed) Clients() []string { return slices.Sorted(maps.Keys(f.clients)) }

// Projects returns the keys of all that calls were about, sorted.
func (f *Feed) Projects() []string { return slices.Sorted(maps.Keys(f.projects)) }

// Days returns those that have calls, newest first.
func (f *Feed) Days() []time.Time {
	return slices.SortedFunc(maps.Keys(f.days), func(a, b time.Time) int { return b.Compare(a) })
}

// NoteRate takes what a call learned of Backlog's rate limit.
func (f *Feed) NoteRate(entry activity.Entry) {
	if entry.Rate != nil {
		f.rates[[2]string{entry.Space, entry.Rate.Bucket}] = *entry.Rate
	}
}

// TightestRate returns, of the rate limits that have not been reset by now,
// the one with the smallest share left. It is zero if there is none.
func (f *Feed) TightestRate(now time.Time) (tightest activity.Rate) {
	for _, rate := range f.rates {
		isTighter := tightest.Limit == 0 || rate.Remaining*tightest.Limit < tightest.Remaining*rate.Limit
		if rate.Limit > 0 && rate.Reset.After(now) && isTighter {
			tightest = rate
		}
	}
	return tightest
}
