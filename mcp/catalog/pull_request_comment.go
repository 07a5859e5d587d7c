package catalog

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

var addPullRequestComment = tool.Write(tool.Spec{
	Name:        "add_pull_request_comment",
	Description: "Comment on a pull request. Notifies those in notify, and any @Full Name.",
}, func(ctx context.Context, call *tool.Call, in struct {
	PullRequest string   `json:"pull_request" arg:"required,ref"`
	Content     string   `json:"content" arg:"required"`
	Notify      []string `json:"notify"`
	Files       []string `json:"files" doc:"Local paths to attach"`
}) ([]tool.Change, error) {
	if isEmptyText(in.Content) {
		return nil, tool.BadInput("The argument content is required.")
	}
	_, pull, err := pullRequestToChange(ctx, call, in.PullRequest)
	if err != nil {
		return nil, err
	}
	people, err := findRecipients(ctx, call, pull.project.Key, in.Notify, in.Content, "")
	if err != nil {
		return nil, err
	}
	files, err := readUploads(call, in.Files)
	if err != nil {
		return nil, err
	}
	form := url.Values{"content": {in.Content}}
	change := tool.Change{
		Action: approval.Comment, Kind: "comment", Project: pull.project, Key: pull.key, Title: pull.title,
		Fields: []approval.Field{{Name: "comment", New: in.Content, Long: true}},
		Undo:   stays("The comment on %s stays: Backlog's API cannot delete a pull request's comment.", pull.key),
		Apply: func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
			if err := files.send(ctx, session, form); err != nil {
				return tool.Item{}, err
			}
			comment, err := backlog.Send[backlog.Comment](ctx, session, backlog.Write{Method: http.MethodPost, Path: pull.path + "/comments", Form: form})
			if err != nil {
				return tool.Item{}, err
			}
			noteComment(call, "pull_request_comment", comment, true)
			return tool.Item{ID: comment.ID, URL: backlog.CommentURL(pull.url, comment.ID)}, nil
		},
	}
	people.addTo(&change, form)
	files.addTo(&change)
	return []tool.Change{change}, checkComment(pull.project, in.Content, "")
})

var updatePullRequestComment = tool.Write(tool.Spec{
	Name:        "update_pull_request_comment",
	Description: "Replace the user's own comment.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	PullRequest string `json:"pull_request" arg:"required,ref"`
	CommentID   int64  `json:"comment_id" doc:"Unless pull_request is the comment's URL"`
	Content     string `json:"content" arg:"required"`
}) ([]tool.Change, error) {
	link, _ := backlog.ParseLink(call.Backlog.URL(), in.PullRequest)
	id := cmp.Or(in.CommentID, link.Comment)
	if id == 0 || link.Comment != 0 && link.Comment != id {
		return nil, tool.BadInput("Name one comment, by comment_id or by a URL that ends in #comment-ID. get_pull_request gives the ids.")
	}
	if isEmptyText(in.Content) {
		return nil, tool.BadInput("The argument content is required.")
	}
	_, target, err := pullRequestToChange(ctx, call, in.PullRequest)
	if err != nil {
		return nil, err
	}
	target.kind, target.path, target.url = "pull_request_comment", target.path+backlog.Path("/comments/%s", id), backlog.CommentURL(target.url, id)
	comment, err := pullRequestComment(ctx, call.Backlog, target.path)
	if err == nil {
		err = checkAuthor(ctx, call.Backlog, comment)
	}
	if err != nil {
		return nil, err
	}
	target.current, target.wanted = fieldValues{longValue("comment", "content", comment.Content)}, fieldValues{longValue("comment", "content", in.Content)}
	change := target.change(call)
	if change.Kind = "comment"; len(mentionsIn(in.Content)) > len(mentionsIn(comment.Content)) {
		change.Notes = []string{"Editing a comment notifies nobody. add_pull_request_comment does."}
	}
	return []tool.Change{change}, cmp.Or(checkComment(target.project, in.Content, comment.Content), target.checkReplaced(call))
})

func pullRequestComment(ctx context.Context, session *backlog.Session, commentPath string) (backlog.Comment, error) {
	id, err := strconv.ParseInt(path.Base(commentPath), 10, 64)
	if err != nil {
		return backlog.Comment{}, err
	}
	return session.CommentInList(ctx, path.Dir(commentPath), id)
}

func readPullRequestComment(ctx context.Context, session *backlog.Session, commentPath string) (fieldValues, error) {
	comment, err := pullRequestComment(ctx, session, commentPath)
	if err != nil {
		return nil, err
	}
	return commentValues(ctx, session, comment)
}
