package page

import (
	"context"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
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
	view.Audit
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

var getDocument = tool.Read(tool.Spec{
	Name:        "get_document",
	Purpose:     "Read a document",
	Description: "A document's Markdown and comments, in parts if long. Documents are separate from the wiki.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Document string `json:"document" arg:"required,ref" doc:"Id, URL or PROJECT/title"`
	Cursor   string `json:"cursor"`
}) (answer documentResult, err error) {
	call.Backlog.PrefetchZone(ctx)
	id, err := resolve.DocumentID(ctx, call.Backlog, in.Document)
	if err != nil {
		return answer, err
	}
	awaitComments := safe.Start(func() ([]backlog.DocumentComment, error) { return call.Backlog.DocumentComments(ctx, id) })
	document, project, err := resolve.Document(ctx, call.Backlog, id)
	if err != nil {
		return answer, err
	}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return answer, err
	}
	answer = documentResult{ID: document.ID, Project: project.Key, Title: document.Title, URL: call.Backlog.DocumentURL(project.Key, document.ID)}
	if in.Cursor == "" {
		answer.Emoji, answer.Audit = document.Emoji, view.NewAudit(document.Audit, zone)
		answer.Tags, answer.Attachments = backlog.Names(document.Tags), view.DistinctNames(document.Attachments)
	}
	if document.BodyIsStale {
		answer.Warnings = append(answer.Warnings, resolve.StaleBody)
	}
	threads, err := awaitComments()
	if err != nil {
		answer.Warnings = append(answer.Warnings, "The comments could not be read: "+text.Shorten(err.Error(), 200))
	}

	budget := result.FullBudget()
	budget.Spend(answer)
	page, err := result.NewPager(budget, document.Body, in.Cursor)
	if err != nil {
		return answer, err
	}
	answer.Content = page.Text(document.Body)
	for _, comment := range documentComments(threads, false, zone) {
		text := comment.Content
		comment.Content = ""
		if part := page.Text(text); part != "" {
			budget.Spend(comment)
			comment.Content = part
			answer.Comments = append(answer.Comments, comment)
		}
	}
	if answer.Next = page.Next; page.Next == "" && !document.BodyIsStale {
		answer.Version = backlog.PageVersion(document.Body)
	}
	return answer, nil
})

func documentComments(comments []backlog.DocumentComment, areReplies bool, zone *time.Location) (views []documentCommentView) {
	for _, comment := range comments {
		views = append(views, documentCommentView{areReplies, comment.CreatedBy.Name, backlog.FormatTime(comment.Created, zone), comment.Text})
		views = append(views, documentComments(comment.Replies, true, zone)...)
	}
	return views
}
