// Package feed holds the calls that the window shows: the newest of the
// activity log, filtered, at a cost per call that does not grow with their number.
package feed

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"backlog-mcp/mcp/activity"
)

// Kind narrows the calls by what they did.
type Kind int

// The kinds, in the order that the window offers them.
const (
	All Kind = iota
	Changes
	Problems
)

// Filter says which calls to show. The zero value shows all.
type Filter struct {
	Kind   Kind
	Client string
	// Search is words that must all occur, in any case or width.
	Search string
}

// Call is one entry of the log.
type Call struct {
	activity.Entry
	// Undone marks a call that a later one took back.
	Undone   bool
	position int
	words    string
}

// Feed is not safe for concurrent use.
type Feed struct {
	limit    int
	describe func(activity.Entry) string
	calls    []*Call // oldest first, as is matches
	matches  []*Call
	byID     map[string]*Call
	added    int
	filter   Filter
	search   []string
	clients  map[string]bool
	rates    map[[2]string]activity.Rate // by space and bucket
}

// New returns a feed that keeps the newest limit calls. describe gives the
// words that are shown for a call beyond its own fields, so that a search finds them.
func New(limit int, describe func(activity.Entry) string) *Feed {
	return &Feed{limit: limit, describe: describe, byID: map[string]*Call{}, clients: map[string]bool{}, rates: map[[2]string]activity.Rate{}}
}

// Add takes new calls and the outcomes of known ones.
func (f *Feed) Add(batch []activity.Entry) {
	for _, entry := range batch {
		call := f.byID[entry.ID]
		if call == nil {
			call = &Call{position: f.added}
			f.added++
			f.calls, f.byID[entry.ID] = append(f.calls, call), call
		}
		call.Entry, call.words = entry, ""
		f.match(call)
		f.clients[entry.Client] = true
		if entry.Rate != nil {
			f.rates[[2]string{entry.Space, entry.Rate.Bucket}] = *entry.Rate
		}
		if undone := f.byID[entry.Undoes]; undone != nil && entry.Outcome == activity.OK {
			undone.Undone = true
		}
		if len(f.calls) > f.limit {
			f.dropOldest()
		}
	}
}

func (f *Feed) dropOldest() {
	if len(f.matches) > 0 && f.matches[0] == f.calls[0] {
		f.matches[0], f.matches = nil, f.matches[1:]
	}
	delete(f.byID, f.calls[0].ID)
	f.calls[0], f.calls = nil, f.calls[1:]
}

func (f *Feed) match(call *Call) {
	index, listed := f.locate(call)
	switch wanted := f.wants(call); {
	case wanted && !listed:
		f.matches = slices.Insert(f.matches, index, call)
	case listed && !wanted:
		f.matches = slices.Delete(f.matches, index, index+1)
	}
}

func (f *Feed) locate(call *Call) (index int, listed bool) {
	return slices.BinarySearchFunc(f.matches, call, func(a, b *Call) int { return cmp.Compare(a.position, b.position) })
}

func (f *Feed) wants(call *Call) bool {
	switch {
	case f.filter.Client != "" && call.Client != f.filter.Client,
		f.filter.Kind == Changes && call.Writes == 0,
		f.filter.Kind == Problems && (call.Outcome == activity.OK || call.Outcome == activity.Running):
		return false
	case len(f.search) > 0 && call.words == "":
		call.words = fold(strings.Join([]string{call.Client, call.Tool, call.Space, call.AllTargets(),
			string(call.Outcome), call.Reason, f.describe(call.Entry)}, " "))
	}
	// An id counts only whole, since a part of one matches by chance.
	return !slices.ContainsFunc(f.search, func(word string) bool { return word != call.ID && !strings.Contains(call.words, word) })
}

func fold(text string) string { return strings.ToLower(norm.NFKC.String(text)) }

// SetFilter chooses the calls that Len, At and Index go by.
func (f *Feed) SetFilter(filter Filter) {
	f.filter, f.search, f.matches = filter, strings.Fields(fold(filter.Search)), nil
	for _, call := range f.calls {
		if f.wants(call) {
			f.matches = append(f.matches, call)
		}
	}
}

// Filter returns the filter in force.
func (f *Feed) Filter() Filter { return f.filter }

// Redescribe forgets what describe said, as after a change of language.
func (f *Feed) Redescribe() {
	for _, call := range f.calls {
		call.words = ""
	}
	f.SetFilter(f.filter)
}

// Total is the number of calls, whatever the filter.
func (f *Feed) Total() int { return len(f.calls) }

// Len is the number of calls that match.
func (f *Feed) Len() int { return len(f.matches) }

// At returns a matching call; index 0 is the newest.
func (f *Feed) At(index int) Call { return *f.matches[len(f.matches)-1-index] }

// Index returns where At has the call with this id, or -1.
func (f *Feed) Index(id string) int {
	if call := f.byID[id]; call != nil {
		if index, listed := f.locate(call); listed {
			return len(f.matches) - 1 - index
		}
	}
	return -1
}

// Find returns a call by its id, whatever the filter, or the zero Call.
func (f *Feed) Find(id string) Call {
	if call := f.byID[id]; call != nil {
		return *call
	}
	return Call{}
}

// Newest returns up to count calls, whatever the filter, newest first.
func (f *Feed) Newest(count int) (calls []Call) {
	for _, call := range slices.Backward(f.calls[max(len(f.calls)-count, 0):]) {
		calls = append(calls, *call)
	}
	return calls
}

// Clients returns the names of all who have called, sorted.
func (f *Feed) Clients() []string { return slices.Sorted(maps.Keys(f.clients)) }

// TightestRate returns, of the rate limits that have not been reset by now,
// the one with the smallest share left.
func (f *Feed) TightestRate(now time.Time) (tightest activity.Rate, ok bool) {
	for _, rate := range f.rates {
		if rate.Limit > 0 && rate.Reset.After(now) && (!ok || rate.Remaining*tightest.Limit < tightest.Remaining*rate.Limit) {
			tightest, ok = rate, true
		}
	}
	return tightest, ok
}
