package bridge

import (
	"context"
	"errors"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
)

type articleView struct {
	ID        int64  `json:"id"`
	ProjectID int64  `json:"projectId"`
	Name      string `json:"name"`
	auditView
	// Body is nil in a list.
	Body *articleBody `json:"body"`
}

type articleBody struct {
	Content     string           `json:"content"`
	Version     string           `json:"version"`
	Tags        []valueView      `json:"tags"`
	Attachments []attachmentView `json:"attachments"`
}

func viewArticle(wiki backlog.Wiki) articleView {
	return articleView{ID: wiki.ID, ProjectID: wiki.ProjectID, Name: wiki.Name, auditView: viewAudit(wiki.Audit)}
}

func (b *Bridge) article(ctx context.Context, in query) (*articleView, error) {
	wiki, err := b.session.FindWiki(ctx, in.Name)
	if errors.Is(err, backlog.ErrUnknownName) {
		return nil, nil
	}
	if err != nil {
		return nil, unlessMissing(err)
	}
	view := viewArticle(wiki)
	view.Body = &articleBody{
		Content:     wiki.Content,
		Version:     wiki.Version(),
		Tags:        slice.Map(wiki.Tags, viewNamed),
		Attachments: slice.Map(wiki.Attachments, viewAttachment),
	}
	return &view, nil
}

func (b *Bridge) articles(ctx context.Context, in query) ([]articleView, error) {
	project, err := b.session.ProjectByID(ctx, in.ProjectID)
	if err != nil {
		return nil, err
	}
	wikis, err := b.session.Wikis(ctx, project.Key, "")
	return slice.Map(wikis, viewArticle), err
}
