package resolve

import (
	"context"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/tool"
)

const StaleBody = "Backlog could not give this document's current text, so what it gave may be out of date and cannot be " +
	"edited from here."

// DocumentID reads an id or a URL, or finds the one document that is PROJECT/title.
func DocumentID(ctx context.Context, session *backlog.Session, ref string) (string, error) {
	project, title, byTitle := strings.Cut(text.Tidy(ref), "/")
	if !byTitle || backlog.IsURL(ref) {
		return session.DocumentRef(ref)
	}
	projects, err := ProjectsUsing(ctx, session, []string{project}, DocumentFeature)
	if err != nil {
		return "", err
	}
	rows, err := DocumentOutline(ctx, session, projects, nil)
	if err != nil {
		return "", err
	}
	var titles []backlog.Item
	var ids []string
	for _, row := range slices.DeleteFunc(rows, func(row DocumentRow) bool { return row.InTrash }) {
		titles = append(titles, backlog.Item{Name: row.Title})
		if text.Fold(row.Title) == text.Fold(title) {
			ids = append(ids, row.ID)
		}
	}
	switch len(ids) {
	case 0:
		return "", backlog.UnknownName(titles, title, "document in "+projects[0].Key)
	case 1:
		return ids[0], nil
	}
	return "", tool.BadInput(
		"%d documents have that title. Pass one's id: %s.", len(ids), text.Shorten(strings.Join(ids, ", "), 1000))
}

func Document(ctx context.Context, session *backlog.Session, ref string) (document backlog.Document, project backlog.Project, err error) {
	id, err := DocumentID(ctx, session, ref)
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

type DocumentRow struct {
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

func DocumentOutline(ctx context.Context, session *backlog.Session, projects []backlog.Project, named []string) ([]DocumentRow, error) {
	return Gather(ctx, projects, func(ctx context.Context, project backlog.Project) (rows []DocumentRow, err error) {
		var add func(nodes []backlog.DocumentNode, row DocumentRow)
		add = func(nodes []backlog.DocumentNode, row DocumentRow) {
			for _, node := range nodes {
				row.ID, row.Title = node.ID, node.Title
				rows = append(rows, row)
				add(node.Children, DocumentRow{Project: row.Project, InTrash: row.InTrash, Depth: row.Depth + 1})
			}
		}
		tree, err := session.DocumentTree(ctx, project.Key)
		key := KeyUnlessNamed(project, named)
		add(tree.Active.Children, DocumentRow{Project: key})
		add(tree.Trash.Children, DocumentRow{Project: key, InTrash: true})
		return rows, err
	})
}
