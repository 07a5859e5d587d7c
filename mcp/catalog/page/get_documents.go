package page

import (
	"context"
	"errors"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type documentsResult struct {
	Total     *int                  `json:"total,omitempty"`
	Documents []resolve.DocumentRow `json:"documents"`
	Note      string                `json:"note,omitempty"`
	Next      string                `json:"next,omitempty"`
}

type documentsInput struct {
	Project []string `json:"project" arg:"ref" doc:"Default: all"`
	Keyword string   `json:"keyword"`
	Tree    bool     `json:"tree" doc:"All titles in outline order"`
	Cursor  string   `json:"cursor"`
}

var getDocuments = tool.Read(tool.Spec{
	Name:        "get_documents",
	Purpose:     "Search the documents",
	Description: "List or search documents, last updated first.",
}, func(ctx context.Context, call *tool.Call, in documentsInput) (documentsResult, error) {
	if in.Tree && search.Keyword(in.Keyword) != "" {
		return documentsResult{}, tool.BadInput("The tree cannot be filtered. Pass keyword or tree, not both.")
	}
	call.Backlog.PrefetchZone(ctx)
	projects, err := resolve.ProjectsUsing(ctx, call.Backlog, in.Project, resolve.DocumentFeature)
	if err != nil {
		return documentsResult{}, err
	}
	if in.Tree {
		return documentTree(ctx, call.Backlog, projects, in)
	}
	var answer documentsResult
	for _, in.Keyword = range search.Spellings(in.Keyword) {
		answer, err = searchDocuments(ctx, call.Backlog, projects, in)
		if err != nil || len(answer.Documents) > 0 || in.Keyword == "" {
			return answer, err
		}
	}
	answer.Note = view.NoHitsNote
	return answer, nil
})

func documentTree(
	ctx context.Context, session *backlog.Session, projects []backlog.Project, in documentsInput,
) (answer documentsResult, err error) {
	rows, err := resolve.DocumentOutline(ctx, session, projects, in.Project)
	if err != nil {
		return answer, err
	}
	answer.Total = new(len(rows))
	answer.Documents, answer.Next, err = result.PageList(result.PageBudget(), rows, result.Scope(rows), in.Cursor)
	return answer, err
}

// documentsAtOnce is about one page of rows. Each comes from Backlog with its whole text.
const documentsAtOnce = 40

func searchDocuments(
	ctx context.Context, session *backlog.Session, projects []backlog.Project, in documentsInput,
) (answer documentsResult, err error) {
	zone, err := session.Zone(ctx)
	if err != nil {
		return answer, err
	}
	var ids []string
	if len(in.Project) > 0 {
		ids = slice.Map(projects, view.IDText)
	}
	source := func(offset int) (rows []resolve.DocumentRow, next int, err error) {
		query := result.OffsetQuery(offset, documentsAtOnce)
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
			rows = append(rows, resolve.DocumentRow{
				ID: document.ID, Project: resolve.KeyUnlessNamed(project, in.Project), Title: document.Title,
				Excerpt:   matchingLine(document.Body, in.Keyword),
				UpdatedBy: document.UpdatedBy.Name, Updated: backlog.FormatTime(document.Updated, zone),
			})
		}
		return rows, result.OffsetAfter(page, offset, documentsAtOnce), nil
	}
	var group safe.Group
	group.Go(func() (err error) {
		answer.Documents, answer.Next, err = result.PageSource(source, result.TypedScope("documents", ids, in.Keyword), in.Cursor)
		return err
	})
	// Backlog counts only one whole project.
	if len(ids) == 1 && in.Keyword == "" {
		group.Go(func() error {
			total, err := session.CountDocuments(ctx, projects[0].Key)
			if errors.Is(err, backlog.ErrUnsupported) {
				return nil // an older host cannot count them
			}
			answer.Total = &total
			return err
		})
	}
	err = group.Wait()
	if in.Cursor == "" && answer.Next == "" {
		answer.Total = new(len(answer.Documents))
	}
	return answer, err
}

// matchingLine returns the start of the first line that has the keyword's first word.
func matchingLine(typed, keyword string) string {
	word, _, _ := strings.Cut(keyword, " ")
	word = text.Fold(word)
	if word == "" {
		return ""
	}
	for line := range strings.Lines(typed) {
		if strings.Contains(text.Fold(line), word) {
			return view.Excerpt(line, 120)
		}
	}
	return ""
}
