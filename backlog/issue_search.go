package backlog

import (
	"context"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// MaxIDsInQuery is how many ids one parameter may list. Servers refuse an address of more than about 8 KB.
const MaxIDsInQuery = 120

// Issues returns one page of a search.
func (s *Session) Issues(ctx context.Context, query url.Values) (Page[Issue], error) {
	return getPage[Issue](ctx, s, "/issues", query)
}

// CountIssues counts the matches of a search, without those of hidden projects.
func (s *Session) CountIssues(ctx context.Context, query url.Values) (total int, err error) {
	hasGaps, err := s.SearchHasGaps(ctx, query)
	if err != nil {
		return 0, err
	}
	if !hasGaps {
		return s.CountIssuePlaces(ctx, query)
	}
	projects, err := s.Projects().All(ctx)
	if err != nil {
		return 0, err
	}
	parts := slices.Collect(slices.Chunk(projects, MaxIDsInQuery))
	counts, err := Each(ctx, parts, func(ctx context.Context, part []Project) (int, error) {
		return s.CountIssuePlaces(ctx, withProjects(query, part))
	})
	for _, count := range counts {
		total += count
	}
	return total, err
}

// SearchHasGaps reports whether hidden issues take up offsets in a search.
// They do when the projects that are shown are too many to name in its address.
func (s *Session) SearchHasGaps(ctx context.Context, query url.Values) (bool, error) {
	if !s.HidesProjects() || len(query["projectId[]"]) > 0 {
		return false, nil
	}
	projects, err := s.Projects().All(ctx)
	return len(projects) > MaxIDsInQuery, err
}

// CountIssuePlaces returns how many offsets a search has, gaps included. It is for paging, not for showing.
func (s *Session) CountIssuePlaces(ctx context.Context, query url.Values) (int, error) {
	return getCount(ctx, s, "/issues/count", query)
}

// IssuesWithGaps is Issues for a caller that goes by offsets: a gap keeps the place of each hidden issue.
func (s *Session) IssuesWithGaps(ctx context.Context, query url.Values) ([]Issue, error) {
	issues, err := get[[]Issue](ctx, s, "/issues", query)
	if err != nil {
		return nil, err
	}
	screen, err := s.newScreen(ctx)
	if err != nil {
		return nil, err
	}
	for i := range issues {
		if issue := &issues[i]; !issue.screen(screen) {
			*issue = Issue{ID: issue.ID, Audit: Audit{Created: issue.Created}}
		}
	}
	return issues, nil
}

// IsGap reports whether the issue only keeps the place of a hidden one.
func (i Issue) IsGap() bool { return i.Key == "" }

func withProjects(query url.Values, projects []Project) url.Values {
	confined := url.Values{}
	maps.Copy(confined, query)
	for _, project := range projects {
		confined.Add("projectId[]", strconv.FormatInt(project.ID, 10))
	}
	return confined
}

// SearchesLeft returns how many more searches the rate limit allows this minute, which is any number until Backlog has told it.
func (s *Session) SearchesLeft() int {
	switch rate := s.client.limiter.search.current(); {
	case rate.Limit == 0:
		return math.MaxInt32
	case time.Now().After(rate.Reset):
		return rate.Limit
	default:
		return rate.Remaining
	}
}

// Now returns the time on Backlog's clock.
func (s *Session) Now() time.Time { return s.client.Now() }

// HasSearchesToSpare reports whether a search that may prove needless is affordable. On a free plan it never is.
func (s *Session) HasSearchesToSpare() bool { return s.SearchesLeft() >= 100 }
