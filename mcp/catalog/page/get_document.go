package page

import (
	"context"
	"fmt"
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
	view.Found
	Content  *string               `json:"content,omitempty"`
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
	Keyword  string `json:"keyword" doc:"Only lines with this"`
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
	answer = documentResult{ID: document.ID, Project: project.Key, Title: document.Title}
	answer.URL = call.Backlog.DocumentURL(project.Key, document.ID)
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

	comments := documentComments(threads, false, zone)
	if text.Tidy(in.Keyword) != "" {
		err = answer.addMatches(document.Body, comments, in.Keyword, in.Cursor)
		return answer, err
	}
	if err := answer.addTexts(call.FullBudget(), document.Body, comments, in.Cursor); err != nil {
		return answer, err
	}
	if answer.Next == "" && !document.BodyIsStale {
		answer.Version = backlog.PageVersion(document.Body)
	}
	return answer, nil
})

// addTexts adds the part of the body and the comments that starts at cursor.
func (r *documentResult) addTexts(budget *result.Budget, body string, comments []documentCommentView, cursor string) error {
	budget.Spend(r)
	pager, err := result.NewPager(budget, body, cursor)
	if err != nil {
		return err
	}
	r.Content = new(pager.Text(body))
	for _, comment := range comments {
		whole := comment.Content
		comment.Content = ""
		if part := pager.Text(whole); part != "" {
			budget.Spend(comment)
			comment.Content = part
			r.Comments = append(r.Comments, comment)
		}
	}
	r.Next = pager.Next
	return nil
}

func (r *documentResult) addMatches(body string, comments []documentCommentView, keyword, cursor string) (err error) {
	lines := view.LinesWith(body, keyword)
	for _, comment := range comments {
		for _, line := range view.LinesWith(comment.Content, keyword) {
			lines = append(lines, fmt.Sprintf("Comment by %s at %s, line %s", comment.By, comment.At, line))
		}
	}
	r.Found, r.Next, err = view.PageLines(lines, cursor)
	return err
}

func documentComments(comments []backlog.DocumentComment, areReplies bool, zone *time.Location) (views []documentCommentView) {
	for _, comment := range comments {
		at := backlog.FormatTime(comment.Created, zone)
		views = append(views, documentCommentView{areReplies, comment.CreatedBy.Name, at, comment.Text})
		views = append(views, documentComments(comment.Replies, true, zone)...)
	}
	return views
}
