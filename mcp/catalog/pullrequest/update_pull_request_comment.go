package pullrequest

import (
	"context"

	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var updatePullRequestComment = tool.Write(tool.Spec{
	Name:        "update_pull_request_comment",
	Description: "Replace the user's own comment.",
	Purpose:     "Edit your own comment on a pull request",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	PullRequest string `json:"pull_request" arg:"required,ref"`
	CommentID   int64  `json:"comment_id" doc:"Unless pull_request is the comment's URL"`
	Content     string `json:"content" arg:"required"`
	TextVersion string `json:"text_version"`
}) ([]change.Change, error) {
	id, err := draft.CommentID(call, in.PullRequest, in.CommentID, "get_pull_request")
	if err != nil {
		return nil, err
	}
	if draft.IsBlank(in.Content) {
		return nil, tool.BadInput("The argument content is required.")
	}
	pull, err := findTarget(ctx, call, in.PullRequest)
	if err != nil {
		return nil, err
	}
	c, comment, err := draft.OwnComment(ctx, call, pull.change, id)
	if err != nil {
		return nil, err
	}
	edit := draft.CommentEdit{Content: in.Content, TextVersion: in.TextVersion, Reader: "get_pull_request", Adder: "add_pull_request_comment"}
	return edit.Apply(call, c, comment, pull.project)
})
