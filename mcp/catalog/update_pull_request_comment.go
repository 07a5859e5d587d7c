package catalog

import (
	"context"
	"path"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

var updatePullRequestComment = tool.Write(tool.Spec{
	Name:        "update_pull_request_comment",
	Purpose:     "Edit your own comment on a pull request",
	Description: "Replace the user's own comment.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	PullRequest string `json:"pull_request" arg:"required,ref"`
	CommentID   int64  `json:"comment_id" doc:"Unless pull_request is the comment's URL"`
	Content     string `json:"content" arg:"required"`
}) ([]tool.Change, error) {
	id, err := commentID(call, in.PullRequest, in.CommentID, "get_pull_request")
	if err != nil {
		return nil, err
	}
	if isEmptyText(in.Content) {
		return nil, tool.BadInput("The argument content is required.")
	}
	_, target, err := pullRequestToChange(ctx, call, in.PullRequest)
	if err != nil {
		return nil, err
	}
	target.kind, target.path = "pull_request_comment", target.path+backlog.Path("/comments/%s", id)
	comment, err := pullRequestComment(ctx, call.Backlog, target.path)
	if err != nil {
		return nil, err
	}
	change, err := replaceComment(ctx, call, target, comment, in.Content, "add_pull_request_comment")
	return []tool.Change{change}, err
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
