package bridge

import (
	"context"

	"backlog-mcp/backlog/search"
	language "backlog-mcp/mcp/script/query"
)

type searchRequest struct {
	// ProjectID is 0 to search everywhere.
	ProjectID int64           `json:"projectId"`
	Query     string          `json:"query"`
	From      search.Position `json:"from"`
}

type searchPage struct {
	Items []issueView      `json:"items"`
	Next  *search.Position `json:"next"`
	Total *int             `json:"total"`
}

// resolvedAt is null where the issue's history does not say.
func (b *Bridge) resolvedAt(ctx context.Context, in query) (*int64, error) {
	moment, err := language.ResolvedAt(ctx, b.session, in.ID)
	if moment.IsZero() {
		return nil, err
	}
	return new(moment.UnixMilli()), nil
}

func (b *Bridge) search(ctx context.Context, in searchRequest) (searchPage, error) {
	var projects []string
	if in.ProjectID != 0 {
		project, err := b.session.ProjectByID(ctx, in.ProjectID)
		if err != nil {
			return searchPage{}, err
		}
		projects = []string{project.Key}
	}
	found, err := language.Search(ctx, b.session, projects, in.Query, in.From)
	views, err := b.viewIssues(ctx, found.Issues, err)
	return searchPage{Items: views, Next: found.Next, Total: found.Total}, err
}
