package catalog

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/mcp/tool"
)

type documentResult struct {
	ID          string   `json:"id"`
	Project     string   `json:"project"`
	Title       string   `json:"title"`
	Emoji       string   `json:"emoji,omitempty"`
	URL         string   `json:"url"`
	Tags        []string `json:"tags,omitempty"`
	Attachments []string `json:"attachments,omitempty"`
	auditView
	Content  string                `json:"content"`
	Comments []documentCommentView `json:"comments,omitempty"`
	Warnings []string              `json:"warnings,omitempty"`
	Version  string                `json:"version,omitempty"`
	Next     string                `json:"next,omitempty"`
}

type documentCommentView struct {
	// Reply marks an answer in the thread of the last comment that is not one.
	Reply   bool   `json:"reply,omitempty"`
	By      string `json:"by,omitempty"`
	At      string `json:"at,omitempty"`
	Content string `json:"content"`
}

const staleBody = "Backlog could not give this document's current text, so what it gave may be out of date and cannot be edited from here."

var getDocument = tool.Read(tool.Spec{
	Name:        "get_document",
	Description: "A document's Markdown and comments, in parts if long. Documents are separate from the wiki.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Document string `json:"document" arg:"required,ref" doc:"Id, URL or PROJECT/title"`
	Cursor   string `json:"cursor"`
}) (result documentResult, err error) {
	call.Backlog.PrefetchZone(ctx)
	id, err := documentID(ctx, call.Backlog, in.Document)
	if err != nil {
		return result, err
	}
	awaitComments := startNow(func() ([]backlog.DocumentComment, error) { return call.Backlog.DocumentComments(ctx, id) })
	document, project, err := findDocument(ctx, call.Backlog, id)
	if err != nil {
		return result, err
	}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return result, err
	}
	result = documentResult{ID: document.ID, Project: project.Key, Title: document.Title, URL: call.Backlog.DocumentURL(project.Key, document.ID)}
	if in.Cursor == "" {
		result.Emoji, result.auditView = document.Emoji, newAuditView(document.Audit, zone)
		result.Tags, result.Attachments = backlog.Names(document.Tags), distinctNames(document.Attachments)
	}
	if document.BodyIsStale {
		result.Warnings = append(result.Warnings, staleBody)
	}
	threads, err := awaitComments()
	if err != nil {
		result.Warnings = append(result.Warnings, "The comments could not be read: "+backlog.Shorten(err.Error(), 200))
	}

	budget := tool.FullBudget()
	budget.Spend(result)
	page, err := newPager(budget, document.Body, in.Cursor)
	if err != nil {
		return result, err
	}
	result.Content = page.text(document.Body)
	for _, comment := range documentComments(threads, false, zone) {
		text := comment.Content
		comment.Content = ""
		if part := page.text(text); part != "" {
			budget.Spend(comment)
			comment.Content = part
			result.Comments = append(result.Comments, comment)
		}
	}
	if result.Next = page.next; page.next == "" && !document.BodyIsStale {
		result.Version = pageVersion(document.Body)
	}
	return result, nil
})

func documentComments(comments []backlog.DocumentComment, areReplies bool, zone *time.Location) (views []documentCommentView) {
	for _, comment := range comments {
		views = append(views, documentCommentView{areReplies, comment.CreatedBy.Name, backlog.FormatTime(comment.Created, zone), comment.Text})
		views = append(views, documentComments(comment.Replies, true, zone)...)
	}
	return views
}

// documentID reads an id or a URL, or finds the one document that is PROJECT/title.
func documentID(ctx context.Context, session *backlog.Session, ref string) (string, error) {
	project, title, byTitle := strings.Cut(backlog.Tidy(ref), "/")
	if !byTitle || backlog.IsURL(ref) {
		return session.DocumentRef(ref)
	}
	projects, err := projectsUsing(ctx, session, []string{project}, documentFeature)
	if err != nil {
		return "", err
	}
	rows, err := documentOutline(ctx, session, projects, nil)
	if err != nil {
		return "", err
	}
	var titles []backlog.Item
	var ids []string
	for _, row := range slices.DeleteFunc(rows, func(row documentRow) bool { return row.InTrash }) {
		if titles = append(titles, backlog.Item{Name: row.Title}); backlog.Fold(row.Title) == backlog.Fold(title) {
			ids = append(ids, row.ID)
		}
	}
	switch len(ids) {
	case 0:
		return "", backlog.UnknownName(titles, title, "document in "+projects[0].Key)
	case 1:
		return ids[0], nil
	}
	return "", tool.BadInput("%d documents have that title. Pass one's id: %s.", len(ids), backlog.Shorten(strings.Join(ids, ", "), 1000))
}

func findDocument(ctx context.Context, session *backlog.Session, ref string) (document backlog.Document, project backlog.Project, err error) {
	id, err := documentID(ctx, session, ref)
	if err != nil {
		return document, project, err
	}
	session.Projects().Prefetch(ctx)
	if document, err = session.Document(ctx, id); err != nil {
		return document, project, err
	}
	project, err = session.ProjectByID(ctx, document.ProjectID)
	return document, project, err
}

type documentRow struct {
	ID      string `json:"id"`
	Project string `json:"project,omitempty"`
	Title   string `json:"title"`
	// Depth places a row of the tree under the last row with a smaller one.
	Depth     int    `json:"depth,omitempty"`
	InTrash   bool   `json:"in_trash,omitempty"`
	UpdatedBy string `json:"updated_by,omitempty"`
	Updated   string `json:"updated,omitempty"`
	Excerpt   string `json:"excerpt,omitempty"`
}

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

func documentOutline(ctx context.Context, session *backlog.Session, projects []backlog.Project, named []string) ([]documentRow, error) {
	return gather(ctx, projects, func(ctx context.Context, project backlog.Project) (rows []documentRow, err error) {
		var add func(nodes []backlog.DocumentNode, row documentRow)
		add = func(nodes []backlog.DocumentNode, row documentRow) {
			for _, node := range nodes {
				row.ID, row.Title = node.ID, node.Title
				rows = append(rows, row)
				add(node.Children, documentRow{Project: row.Project, InTrash: row.InTrash, Depth: row.Depth + 1})
			}
		}
		tree, err := session.DocumentTree(ctx, project.Key)
		add(tree.Active.Children, documentRow{Project: keyUnlessNamed(project, named)})
		add(tree.Trash.Children, documentRow{Project: keyUnlessNamed(project, named), InTrash: true})
		return rows, err
	})
}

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
