package query

import (
	"context"
	"slices"
	"sync"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
)

const (
	// smallPage keeps a script that wants only the first match from reading a hundred issues' comments.
	smallPage = 20
	// maxRequestsInPage bounds how far a search reads ahead of its script.
	maxRequestsInPage = 5
)

// Page is a part of a search's matches. It can be empty although more follow.
type Page struct {
	Issues []backlog.Issue
	// Next is nil after the last page.
	Next *search.Position
	// Total is nil where only reading every page can tell.
	Total *int
}

// Search returns the matches of a query from a position on. With no projects it searches all.
func Search(ctx context.Context, session *backlog.Session, projects []string, query string, from search.Position) (Page, error) {
	p, err := newPlan(ctx, session, projects, query)
	if err != nil || p.isEmpty {
		return Page{}, err
	}
	resolved, err := search.Build(ctx, session, p.filter)
	if err != nil {
		return Page{}, err
	}
	var page Page
	outcome, err := resolved.List(ctx, from, p.pageSize(from), 0, func(issue backlog.Issue) bool {
		page.Issues = append(page.Issues, issue)
		return true
	})
	switch {
	case err != nil:
		return Page{}, err
	case outcome.Stopped != nil && len(page.Issues) == 0:
		return Page{}, outcome.Stopped
	case outcome.Shifted:
		return Page{}, mistake("The matches changed while they were read, so some could be missed. " +
			"Leave the sort out, or read them all before changing any.")
	case outcome.More:
		page.Next = &outcome.Next
	}
	checks := slices.Concat(p.checks, p.commentChecks)
	if len(checks) > 0 {
		page.Issues, err = passing(ctx, session, page.Issues, checks)
	} else if !outcome.AtLeast {
		page.Total = &outcome.Total
	}
	return page, err
}

// pageSize grows as a script reads on, because each page also costs a count.
func (p *plan) pageSize(from search.Position) int {
	switch {
	case len(p.commentChecks) > 0:
		return smallPage
	case from.Offset == 0:
		return backlog.MaxPageSize
	}
	requests := min(int(from.Offset)/backlog.MaxPageSize+1, maxRequestsInPage)
	// Each request also fetches the last issue of the one before, to find its place.
	return requests * (backlog.MaxPageSize - 1)
}

func passing(ctx context.Context, session *backlog.Session, issues []backlog.Issue, checks []check) ([]backlog.Issue, error) {
	verdicts, err := backlog.Each(ctx, issues, func(ctx context.Context, issue backlog.Issue) (bool, error) {
		var readErr error
		read := func() (texts []string) {
			texts, readErr = commentTexts(ctx, session, issue)
			return texts
		}
		passes := (&candidate{Issue: issue, comments: sync.OnceValue(read)}).passes(checks)
		return passes, readErr
	})
	if err != nil {
		return nil, err
	}
	var kept []backlog.Issue
	for i, passes := range verdicts {
		if passes {
			kept = append(kept, issues[i])
		}
	}
	return kept, nil
}

// candidate is an issue that is being checked. Its comments are read only if a check asks for them.
type candidate struct {
	backlog.Issue
	comments func() []string
}

func (c *candidate) passes(checks []check) bool {
	return !slices.ContainsFunc(checks, func(holds check) bool { return !holds(c) })
}

// commentTexts leaves out the entries that only record a change.
func commentTexts(ctx context.Context, session *backlog.Session, issue backlog.Issue) ([]string, error) {
	var texts []string
	var after int64
	for {
		page, err := session.IssueComments(ctx, issue.Key, backlog.After(after))
		for _, comment := range page.Items {
			if comment.Content != "" {
				texts = append(texts, comment.Content)
			}
		}
		if err != nil || page.Fetched < backlog.MaxPageSize {
			return texts, err
		}
		after = page.LastID
	}
}
