package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"backlog-mcp/backlog"
)

// These settle how lists sort, page and filter, and which endpoints the host has.

func (s *sample) testOrder(context.Context) (outcome, error) {
	if len(s.oldest) < 2 || s.oldest[0].Created.Equal(s.oldest[len(s.oldest)-1].Created) {
		return undecided, nil
	}
	descends := slices.IsSortedFunc(s.newest, func(a, b backlog.Issue) int { return b.Updated.Compare(a.Updated) })
	ascends := slices.IsSortedFunc(s.oldest, func(a, b backlog.Issue) int { return a.Created.Compare(b.Created) })
	return verdictOf(descends && ascends), nil
}

// sortsFirst reports whether ascending order by a field starts with the issues that have a quality.
func (s *sample) sortsFirst(ctx context.Context, field string, has func(backlog.Issue) bool) (outcome, error) {
	known := slices.Concat(s.newest, s.oldest)
	lacks := func(issue backlog.Issue) bool { return !has(issue) }
	if !slices.ContainsFunc(known, has) || !slices.ContainsFunc(known, lacks) {
		return undecided, nil
	}
	sorted, err := s.issues(ctx, "sort", field, "order", "asc")
	if len(sorted) == 0 {
		return undecided, err
	}
	return verdictOf(has(sorted[0])), nil
}

func (s *sample) testPriorityOrder(ctx context.Context) (outcome, error) {
	const high = 2
	return s.sortsFirst(ctx, "priority", func(issue backlog.Issue) bool { return issue.Priority.ID == high })
}

func (s *sample) testEmptyOrder(ctx context.Context) (outcome, error) {
	return s.sortsFirst(ctx, "dueDate", func(issue backlog.Issue) bool { return issue.DueDate == backlog.Day{} })
}

func (s *sample) testPullRequestOrder(context.Context) (outcome, error) {
	if len(s.pullRequests) < 2 {
		return undecided, nil
	}
	return verdictOf(slices.IsSortedFunc(s.pullRequests, func(a, b backlog.PullRequest) int { return int(b.Number - a.Number) })), nil
}

type counted struct {
	Count int `json:"count"`
}

func (s *sample) testOffset(ctx context.Context) (outcome, error) {
	if len(s.newest) < 2 {
		return undecided, nil
	}
	total, err := read[counted](ctx, s, "/issues/count", s.issueQuery())
	if err != nil {
		return undecided, err
	}
	// Two are asked for, in case somebody deletes one meanwhile.
	last, err := s.issues(ctx, "offset", max(total.Count-2, 1))
	if err != nil && backlog.KindOf(err) != backlog.Rejected {
		return undecided, err
	}
	got := verdictOf(0 < len(last) && len(last) < pageSize)
	got.count = strconv.Itoa(total.Count)
	return got, nil
}

// boundsAreExclusive asks a list for what lies between its newest and third newest entry.
func boundsAreExclusive[T any](ctx context.Context, s *sample, path string, id func(T) int64) (outcome, error) {
	entries, err := list[T](ctx, s, path, query("count", pageSize))
	if len(entries) < 3 {
		return undecided, err
	}
	high, low := id(entries[0]), id(entries[2])
	between, err := list[T](ctx, s, path, query("minId", low, "maxId", high))
	hasBound := slices.ContainsFunc(between, func(entry T) bool { return id(entry) == low || id(entry) == high })
	return verdictOf(!hasBound), err
}

func (s *sample) testCommentBounds(ctx context.Context) (outcome, error) {
	for _, issue := range s.discussed() {
		comments, err := s.thread(ctx, issue.ID)
		if err != nil {
			return undecided, err
		}
		if len(comments) >= 3 {
			path := backlog.Path("/issues/%s/comments", issue.ID)
			return boundsAreExclusive(ctx, s, path, func(comment backlog.Comment) int64 { return comment.ID })
		}
	}
	return undecided, nil
}

func (s *sample) testFeedBounds(ctx context.Context) (outcome, error) {
	return boundsAreExclusive(ctx, s, "/space/activities", func(entry backlog.Activity) int64 { return entry.ID })
}

func (s *sample) testNotificationBounds(ctx context.Context) (outcome, error) {
	return boundsAreExclusive(ctx, s, "/notifications", func(entry backlog.Notification) int64 { return entry.ID })
}

func (s *sample) testIDFilter(ctx context.Context) (outcome, error) {
	if len(s.newest) < 2 {
		return undecided, nil
	}
	wanted := s.newest[0].ID
	got, err := s.issues(ctx, "id[]", wanted)
	return verdictOf(len(got) == 1 && got[0].ID == wanted), err
}

func (s *sample) testAllProjects(ctx context.Context) (outcome, error) {
	_, err := read[counted](ctx, s, "/issues/count", nil)
	if backlog.KindOf(err) == backlog.Rejected {
		return verdictOf(false), nil
	}
	return verdictOf(true), err
}

func (s *sample) testWikiList(context.Context) (outcome, error) {
	if len(s.wikis) == 0 {
		return undecided, nil
	}
	return verdictOf(!slices.ContainsFunc(s.wikis, func(page backlog.Wiki) bool { return page.Content != "" })), nil
}

func (s *sample) testKeyHeader(context.Context) (outcome, error) {
	return verdictOf(s.client.KeyPlace() != backlog.KeyInQuery), nil
}

// exists turns the error of a request into whether the host has its endpoint.
func exists(err error) (outcome, error) {
	if errors.Is(err, backlog.ErrUnsupported) {
		return verdictOf(false), nil
	}
	return verdictOf(true), err
}

func (s *sample) testRelatedIssues(ctx context.Context) (outcome, error) {
	if len(s.newest) == 0 {
		return undecided, nil
	}
	_, err := list[backlog.Issue](ctx, s, backlog.Path("/issues/%s/relatedIssues", s.newest[0].ID), nil)
	return exists(err)
}

func (s *sample) testDocumentCount(ctx context.Context) (outcome, error) {
	projects := s.using(func(project backlog.Project) *bool { return project.UseDocuments })
	if len(projects) == 0 {
		return undecided, nil
	}
	_, err := read[counted](ctx, s, "/documents/count", query("projectIdOrKey", projects[0].Key))
	return exists(err)
}

func (s *sample) testRateLimits(ctx context.Context) (outcome, error) {
	type bucket struct{ Limit int }
	reply, err := read[struct {
		RateLimit struct{ Read, Search, Update bucket }
	}](ctx, s, "/rateLimit", nil)
	got, err := exists(err)
	limits := reply.RateLimit
	got.count = fmt.Sprintf("%d / %d / %d", limits.Read.Limit, limits.Search.Limit, limits.Update.Limit)
	return got, err
}
