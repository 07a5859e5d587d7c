package page

import (
	"cmp"
	"context"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type wikiRow struct {
	ID        int64    `json:"id"`
	Project   string   `json:"project,omitempty"`
	Name      string   `json:"name"`
	Tags      []string `json:"tags,omitempty"`
	UpdatedBy string   `json:"updated_by,omitempty"`
	Updated   string   `json:"updated,omitempty"`
}

type wikiPagesResult struct {
	Total int       `json:"total"`
	Pages []wikiRow `json:"pages"`
	Note  string    `json:"note,omitempty"`
	Next  string    `json:"next,omitempty"`
}

var getWikiPages = tool.Read(tool.Spec{
	Name:        "get_wiki_pages",
	Purpose:     "Search the wiki",
	Description: "List wiki pages, or search their names and text.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project []string `json:"project" arg:"ref" doc:"Default: all"`
	Keyword string   `json:"keyword"`
	Cursor  string   `json:"cursor"`
}) (answer wikiPagesResult, err error) {
	call.Backlog.PrefetchZone(ctx)
	projects, err := resolve.ProjectsUsing(ctx, call.Backlog, in.Project, resolve.WikiFeature)
	if err != nil {
		return answer, err
	}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return answer, err
	}
	var rows []wikiRow
	for _, keyword := range search.Spellings(in.Keyword) {
		rows, err = resolve.Gather(ctx, projects, func(ctx context.Context, project backlog.Project) ([]wikiRow, error) {
			pages, err := call.Backlog.Wikis(ctx, project.Key, keyword)
			return wikiRows(pages, resolve.KeyUnlessNamed(project, in.Project), zone), err
		})
		if err != nil {
			return answer, err
		}
		if len(rows) > 0 {
			break
		}
	}
	answer.Total = len(rows)
	if len(rows) == 0 && search.Keyword(in.Keyword) != "" {
		answer.Note = view.NoHitsNote
	}
	// With the ids in its scope, a cursor notices that the rows have shifted.
	scope := result.Scope(slice.Map(rows, func(row wikiRow) int64 { return row.ID }))
	answer.Pages, answer.Next, err = result.PageList(result.PageBudget(), rows, scope, in.Cursor)
	return answer, err
})

func wikiRows(pages []backlog.Wiki, projectKey string, zone *time.Location) []wikiRow {
	slices.SortFunc(pages, func(a, b backlog.Wiki) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return slice.Map(pages, func(page backlog.Wiki) wikiRow {
		updated := backlog.FormatTime(page.Updated, zone)
		return wikiRow{page.ID, projectKey, page.Name, backlog.Names(page.Tags), page.UpdatedBy.Name, updated}
	})
}
