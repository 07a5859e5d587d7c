package catalog

import (
	"context"

	"backlog-mcp/mcp/tool"
)

var addPullRequestComment = tool.Write(tool.Spec{
	Name:        "add_pull_request_comment",
	Purpose:     "Comment on a pull request",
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
	return newComment{
		kind: "pull_request_comment", on: pull, content: in.Content, notify: in.Notify, files: in.Files,
		undo: stays("The comment on %s stays: Backlog's API cannot delete a pull request's comment.", pull.key),
	}.plan(ctx, call)
})
