package catalog

import (
	"context"
	"fmt"
	"net/http"

	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

type updateCommentInput struct {
	Issue     string `json:"issue" arg:"required,ref"`
	CommentID int64  `json:"comment_id" doc:"Unless issue is the comment's URL"`
	Content   string `json:"content"`
	Delete    bool   `json:"delete"`
}

var updateIssueComment = tool.Write(tool.Spec{
	Name:        "update_issue_comment",
	Purpose:     "Edit or delete your own comment",
	Description: "Replace or delete one of the user's own comments.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in updateCommentInput) ([]tool.Change, error) {
	if isEmptyText(in.Content) != in.Delete {
		return nil, tool.BadInput("Pass either content or delete.")
	}
	id, err := commentID(call, in.Issue, in.CommentID, "get_issue_comments")
	if err != nil {
		return nil, err
	}
	issue, err := readTarget(ctx, call, in.Issue)
	if err != nil {
		return nil, err
	}
	comment, err := call.Backlog.IssueComment(ctx, fmt.Sprint(issue.ID), id)
	if err != nil {
		return nil, err
	}
	target := edit{kind: "comment", path: commentPath(issue.ID, id), project: issue.project, key: issue.Key, title: issue.Summary, url: call.Backlog.IssueURL(issue.Key)}
	change, err := replaceComment(ctx, call, target, comment, in.Content, "add_issue_comment")
	if in.Delete {
		change.Action, change.Unchanged, change.Apply = approval.Delete, false, request(http.MethodDelete, target.path, nil)
		change.Undo = stays("A comment on %s was deleted for good.", issue.Key)
	}
	return []tool.Change{change}, err
})
