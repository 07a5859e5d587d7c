package doctor

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
)

// These settle how Backlog treats dates, and what moves an issue's "updated".

const (
	// Two timestamps of one change may differ by this much.
	sameMoment = 2 * time.Second
	// Each thread costs a request, so only this many are read.
	mostThreads = 6

	activityIssueCommented = 3
	activityBulkUpdate     = 14
)

// discussed returns a few issues that have changed since they were opened.
func (s *sample) discussed() []backlog.Issue {
	issues := slices.DeleteFunc(slices.Clone(s.newest), func(issue backlog.Issue) bool { return issue.Updated.Equal(issue.Created) })
	return issues[:min(len(issues), mostThreads)]
}

func (s *sample) days(issue backlog.Issue) (local, utc string) {
	return issue.Updated.In(s.zone).Format(time.DateOnly), issue.Updated.UTC().Format(time.DateOnly)
}

// updatedOnOneDay finds an issue whose last change has the same date in UTC as in the space's zone, or else one where it has not.
func (s *sample) updatedOnOneDay(same bool) (backlog.Issue, bool) {
	for _, issue := range slices.Concat(s.newest, s.oldest) {
		if local, utc := s.days(issue); (local == utc) == same {
			return issue, true
		}
	}
	return backlog.Issue{}, false
}

// finds reports whether a search has an issue. A full page without it says nothing.
func (s *sample) finds(ctx context.Context, issue backlog.Issue, filter ...any) (outcome, error) {
	issues, err := s.issues(ctx, append(filter, "id[]", issue.ID)...)
	listed := slices.ContainsFunc(issues, func(other backlog.Issue) bool { return other.ID == issue.ID })
	if !listed && len(issues) == pageSize {
		return undecided, err
	}
	return verdictOf(listed), err
}

func (s *sample) testDayZone(ctx context.Context) (outcome, error) {
	issue, ok := s.updatedOnOneDay(false)
	if !ok {
		return undecided, nil
	}
	// A search from the later of its two dates finds the issue only if that is the date by which Backlog goes.
	local, utc := s.days(issue)
	got, err := s.finds(ctx, issue, "updatedSince", max(local, utc))
	if got == undecided || local > utc {
		return got, err
	}
	return verdictOf(got.verdict == fails), err
}

func (s *sample) testLastDay(ctx context.Context) (outcome, error) {
	issue, ok := s.updatedOnOneDay(true)
	if !ok {
		return undecided, nil
	}
	day, _ := s.days(issue)
	return s.finds(ctx, issue, "updatedSince", day, "updatedUntil", day)
}

func (s *sample) testCalendarDates(ctx context.Context) (outcome, error) {
	issues := slices.Concat(s.newest, s.oldest)
	at := slices.IndexFunc(issues, func(issue backlog.Issue) bool { return issue.DueDate != backlog.Day{} })
	if at < 0 {
		return undecided, nil
	}
	sent, err := read[struct{ DueDate string }](ctx, s, backlog.Path("/issues/%s", issues[at].ID), nil)
	return verdictOf(strings.HasSuffix(sent.DueDate, "T00:00:00Z")), err
}

// updatedNow reads an issue's "updated" again, so that it is no older than what it is compared with.
func (s *sample) updatedNow(ctx context.Context, issueID any) (time.Time, error) {
	issue, err := read[struct{ Updated time.Time }](ctx, s, backlog.Path("/issues/%s", issueID), nil)
	return issue.Updated, err
}

// movedAt tells whether an event moved "updated". A later change hides that.
func movedAt(updated, event time.Time) outcome {
	if updated.Sub(event) > sameMoment {
		return undecided
	}
	return verdictOf(event.Sub(updated) <= sameMoment)
}

func (s *sample) testCommentUpdates(ctx context.Context) (outcome, error) {
	feed, err := s.activities(ctx, activityIssueCommented)
	tried := map[backlog.LooseText]bool{}
	for _, entry := range feed {
		issueID := entry.Content.ID
		if tried[issueID] || len(tried) == mostThreads {
			continue
		}
		tried[issueID] = true
		updated, err := s.updatedNow(ctx, issueID)
		if backlog.IsMissing(err) {
			continue // deleted since
		}
		if got := movedAt(updated, entry.Created); got != undecided || err != nil {
			return got, err
		}
	}
	return undecided, err
}

func (s *sample) testEditIsSilent(ctx context.Context) (outcome, error) {
	for _, issue := range s.discussed() {
		comments, err := s.thread(ctx, issue.ID)
		if err != nil {
			return undecided, err
		}
		for _, comment := range comments {
			// Only an edit after the newest comment can be what last moved "updated".
			if comment.Updated.Sub(comments[0].Created) <= sameMoment {
				continue
			}
			updated, err := s.updatedNow(ctx, issue.ID)
			if moved := movedAt(updated, comment.Updated); moved != undecided || err != nil {
				return verdictOf(moved.verdict == fails), err
			}
		}
	}
	return undecided, nil
}

func (s *sample) testBulkOldValues(ctx context.Context) (outcome, error) {
	feed, err := s.activities(ctx, activityBulkUpdate)
	for _, entry := range feed[:min(len(feed), mostThreads/2)] {
		if len(entry.Content.Links) == 0 {
			continue
		}
		issueID, _ := strconv.ParseInt(string(entry.Content.Links[0].ID), 10, 64)
		comments, err := s.thread(ctx, issueID)
		if err != nil && !backlog.IsMissing(err) {
			return undecided, err
		}
		for _, comment := range comments {
			// An issue always has a status, so its earlier one cannot be rightly empty.
			at := slices.IndexFunc(comment.Changes, func(change backlog.ChangeLog) bool { return change.Field == "status" })
			if at >= 0 && comment.Created.Sub(entry.Created).Abs() <= sameMoment {
				return verdictOf(comment.Changes[at].Old != ""), nil
			}
		}
	}
	return undecided, err
}

func (s *sample) testFeedReach(ctx context.Context) (outcome, error) {
	const day = 24 * time.Hour
	if ordered, _ := s.testOrder(ctx); ordered.verdict != holds {
		return undecided, nil
	}
	first, err := list[backlog.Activity](ctx, s, "/space/activities", query("order", "asc", "count", 1))
	if len(first) == 0 {
		return undecided, err
	}
	got := verdictOf(first[0].Created.Sub(s.oldest[0].Created) < day)
	got.count = strconv.Itoa(int(time.Since(first[0].Created) / day))
	return got, nil
}
