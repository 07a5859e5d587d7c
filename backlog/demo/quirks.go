package demo

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"time"
)

// Quirks are the ways in which a real space may differ from the usual demo space.
// Nulab's reference leaves each of them open, or they depend on the age of the host.
type Quirks struct {
	// Older on-premise hosts.
	KeyInQueryOnly  bool // the Backlog-API-Key header is unknown, so only apiKey= authenticates
	NoRelatedIssues bool
	NoDocumentCount bool
	NoDocuments     bool
	NoRateLimit     bool // no /rateLimit, no X-RateLimit headers and no limit

	// NoWikis is a space made since July 2026, whose projects cannot switch the wiki on.
	NoWikis bool

	// Lists.
	IgnoresOrder            bool // order=asc changes nothing
	InclusiveIDBounds       bool // minId and maxId include their own entry, except on comments
	InclusiveCommentBounds  bool // the same on comments, though Nulab has measured them to be exclusive
	MaxOffset               int  // a larger offset is refused; 0 allows any
	IssueListNeedsProject   bool // an issue list or count without projectId[] is refused
	IgnoresIssueIDs         bool // id[] does not filter issues
	HighPriorityLast        bool // in ascending order
	EmptyDatesLast          bool // in ascending order
	PullRequestsOldestFirst bool
	WikiListHasBodies       bool
	FeedLength              int // how many activities are kept; 0 means 30,000

	// Dates and types.
	DaysInUTC          bool // ...Since and ...Until count days in UTC, not in the space's zone
	UntilExcludesDay   bool
	LocalMidnightDates bool // calendar dates come as 15:00 UTC on the day before
	HoursAsText        bool // the first estimatedHours of each reply is a string

	// Writes.
	EditMovesUpdated    bool // an edited comment moves the issue's "updated"
	CommentKeepsUpdated bool // a comment alone does not move the issue's "updated"
	BulkOmitsOldValues  bool // the change logs of a bulk update have no originalValue
	// StaleDocuments makes a write to a document's body answer markdownIsFallback.
	// Reads then give the old text, until this is switched off.
	StaleDocuments bool
}

// SetQuirks replaces the space's quirks.
func (s *Server) SetQuirks(quirks Quirks) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.space.setQuirks(quirks)
}

func (s *space) setQuirks(quirks Quirks) {
	s.quirks = quirks
	s.lastSearch.forget()
	s.feedLength = cmp.Or(quirks.FeedLength, maxFeed)
	s.activities = newest(s.activities, s.feedLength)
	for _, d := range s.documents {
		if !quirks.StaleDocuments {
			d.Plain = d.saved
		}
	}
	for _, p := range s.projects {
		if quirks.NoWikis {
			p.UseWiki = false
		}
	}
}

// lacks reports whether the host is too old to know the path.
func (q Quirks) lacks(path string) bool {
	switch {
	case strings.Contains(path, "/relatedIssues"):
		return q.NoRelatedIssues
	case path == "/documents/count":
		return q.NoDocumentCount || q.NoDocuments
	case strings.HasPrefix(path, "/documents"):
		return q.NoDocuments
	case path == "/rateLimit":
		return q.NoRateLimit
	}
	return false
}

var (
	calendarDatePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`("(?:startDate|dueDate|releaseDueDate)":")([-0-9]{10})T00:00:00Z`)
	})
	hoursPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"estimatedHours":([0-9.]+)`) })
)

// respell applies the quirks that only change how a reply is written.
func (s *space) respell(body []byte) []byte {
	if s.quirks.LocalMidnightDates {
		body = calendarDatePattern().ReplaceAllFunc(body, func(field []byte) []byte {
			parts := calendarDatePattern().FindStringSubmatch(string(field))
			midnight, _ := time.ParseInLocation(time.DateOnly, parts[2], s.zone)
			return []byte(parts[1] + string(stampOf(midnight)))
		})
	}
	if s.quirks.HoursAsText {
		if at := hoursPattern().FindSubmatchIndex(body); at != nil {
			start, end := at[2], at[3]
			body = []byte(string(body[:start]) + `"` + string(body[start:end]) + `"` + string(body[end:]))
		}
	}
	return body
}
