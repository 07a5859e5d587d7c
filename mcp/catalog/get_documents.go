package catalog

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/mcp/tool"
)

type documentsResult struct {
	Total     *int          `json:"total,omitempty"`
	Documents []documentRow `json:"documents"`
	Next      string        `json:"next,omitempty"`
}

type documentsInput struct {
	Project []string `json:"project" arg:"ref" doc:"Default: all"`
	Keyword string   `json:"keyword"`
	Tree    bool     `json:"tree" doc:"All titles in outline order"`
	Cursor  string   `json:"cursor"`
}

var getDocuments = tool.Read(tool.Spec{
	Name:        "get_documents",
	Description: "List or search documents, last updated first.",
}, func(ctx context.Context, call *tool.Call, in documentsInput) (documentsResult, error) {
	if in.Keyword = search.Keyword(in.Keyword); in.Tree && in.Keyword != "" {
		return documentsResult{}, tool.BadInput("The tree cannot be filtered. Pass keyword or tree, not both.")
	}
	call.Backlog.PrefetchZone(ctx)
	projects, err := projectsUsing(ctx, call.Backlog, in.Project, documentFeature)
	if err != nil {
		return documentsResult{}, err
	}
	if in.Tree {
		return documentTree(ctx, call.Backlog, projects, in)
	}
	return searchDocuments(ctx, call.Backlog, projects, in)
})

func documentTree(ctx context.Context, session *backlog.Session, projects []backlog.Project, in documentsInput) (result documentsResult, err error) {
	rows, err := documentOutline(ctx, session, projects, in.Project)
	if err != nil {
		return result, err
	}
	result.Total = new(len(rows))
	result.Documents, result.Next, err = pageList(tool.PageBudget(), rows, scopeOf(rows), in.Cursor)
	return result, err
}

// documentsAtOnce is about one page of rows. Each comes from Backlog with its whole text.
const documentsAtOnce = 40

func searchDocuments(ctx context.Context, session *backlog.Session, projects []backlog.Project, in documentsInput) (result documentsResult, err error) {
	zone, err := session.Zone(ctx)
	if err != nil {
		return result, err
	}
	var ids []string
	if len(in.Project) > 0 {
		ids = mapped(projects, idText)
	}
	source := func(offset int) (rows []documentRow, next int, err error) {
		query := offsetQuery(offset, documentsAtOnce)
		query["projectId[]"], query["sort"], query["order"] = ids, []string{"updated"}, []string{"desc"}
		if in.Keyword != "" {
			query.Set("keyword", in.Keyword)
		}
		page, err := session.Documents(ctx, query)
		if err != nil {
			return nil, 0, err
		}
		for _, document := range page.Items {
			project, err := session.ProjectByID(ctx, document.ProjectID)
			if err != nil {
				return nil, 0, err
			}
			rows = append(rows, documentRow{
				ID: document.ID, Project: keyUnlessNamed(project, in.Project), Title: document.Title, Excerpt: matchingLine(document.Body, in.Keyword),
				UpdatedBy: document.UpdatedBy.Name, Updated: backlog.FormatTime(document.Updated, zone),
			})
		}
		return rows, offsetAfter(page, offset, documentsAtOnce), nil
	}
	var group errgroup.Group
	group.Go(func() (err error) {
		result.Documents, result.Next, err = pageSource(source, scopeOf("documents", ids, in.Keyword), in.Cursor)
		return err
	})
	// Backlog counts only one whole project.
	if len(ids) == 1 && in.Keyword == "" {
		group.Go(func() error {
			total, err := session.CountDocuments(ctx, projects[0].Key)
			result.Total = &total
			return err
		})
	}
	err = group.Wait()
	if in.Cursor == "" && result.Next == "" {
		result.Total = new(len(result.Documents))
	}
	return result, err
}

// matchingLine returns the start of the first line that has the keyword's first word.
func matchingLine(text, keyword string) string {
	word, _, _ := strings.Cut(keyword, " ")
	if word = backlog.Fold(word); word == "" {
		return ""
	}
	for line := range strings.Lines(text) {
		if strings.Contains(backlog.Fold(line), word) {
			return excerpt(line, 120)
		}
	}
	return ""
}
