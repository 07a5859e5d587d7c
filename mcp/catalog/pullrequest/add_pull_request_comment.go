package pullrequest

import (
	"context"

	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

var addPullRequestComment = tool.Write(tool.Spec{
	Name:        "add_pull_request_comment",
	Description: "Comment on a pull request. Notifies those in notify, and any @Name.",
	Purpose:     "Comment on a pull request",
}, func(ctx context.Context, call *tool.Call, in struct {
	PullRequest string `json:"pull_request" arg:"required,ref"`
	draft.NewComment
}) ([]change.Change, error) {
	pull, err := findTarget(ctx, call, in.PullRequest)
	if err != nil {
		return nil, err
	}
	return in.On(ctx, call, pull.change, pull.project)
})
