package backlog

import (
	"context"
	"net/url"
	"strings"
	"time"

	"backlog-mcp/backlog/text"
)

// Document is a page of the Documents feature, which is separate from the wiki.
type Document struct {
	ID        string `json:"id"`
	ProjectID int64  `json:"projectId"`
	Title     string `json:"title"`
	Emoji     string `json:"emoji"`
	// Body is Markdown, whatever the project's text format is.
	Body string `json:"plain"`
	// BodyIsStale marks a Body that is unsafe to edit from.
	BodyIsStale bool         `json:"markdownIsFallback"`
	Tags        []Item       `json:"tags"`
	Attachments []Attachment `json:"attachments"`
	Audit
}

func (d *Document) screen(c *screen) bool {
	return c.showsItem(Path("/documents/%s", d.ID), d.ProjectID)
}

// DocumentNode is a document's place in the tree.
type DocumentNode struct {
	ID       string         `json:"id"`
	Title    string         `json:"name"`
	Children []DocumentNode `json:"children"`
}

// DocumentTree is a project's documents, titles only.
type DocumentTree struct {
	Active DocumentNode `json:"activeTree"`
	Trash  DocumentNode `json:"trashTree"`
}

// DocumentComment is a comment on a document, or a reply to one.
type DocumentComment struct {
	Text      string            `json:"plain"`
	CreatedBy User              `json:"createdUser"`
	Created   time.Time         `json:"created"`
	Replies   []DocumentComment `json:"replies"`
}

// DocumentRef turns a document's id or URL into its id.
func (s *Session) DocumentRef(typed string) (string, error) {
	id := strings.ToLower(text.Tidy(typed))
	if IsURL(typed) {
		link, err := s.Link(typed, DocumentLink)
		if err != nil {
			return "", err
		}
		id = link.ID
	}
	if !IsDocumentID(id) {
		return "", Errorf(BadInput, "That names no single document. Pass its URL or its id of 32 hex digits, or PROJECT/title.")
	}
	return id, nil
}

// Document returns a document with its body.
func (s *Session) Document(ctx context.Context, id string) (Document, error) {
	return getItem[Document](ctx, s, Path("/documents/%s", id), nil)
}

// Documents returns one page of a search. Backlog requires an offset, even 0.
func (s *Session) Documents(ctx context.Context, query url.Values) (Page[Document], error) {
	return getPage[Document](ctx, s, "/documents", query)
}

// DocumentTree returns a project's tree.
func (s *Session) DocumentTree(ctx context.Context, projectKey string) (DocumentTree, error) {
	return getItem[DocumentTree](ctx, s, "/documents/tree", url.Values{"projectIdOrKey": {projectKey}})
}

// DocumentComments returns all of a document's comments.
func (s *Session) DocumentComments(ctx context.Context, id string) ([]DocumentComment, error) {
	return getList[DocumentComment](ctx, s, Path("/documents/%s/comments", id), nil)
}

// CountDocuments counts a project's documents.
func (s *Session) CountDocuments(ctx context.Context, projectKey string) (int, error) {
	return getCount(ctx, s, "/documents/count", url.Values{"projectIdOrKey": {projectKey}})
}
