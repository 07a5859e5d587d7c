package catalog

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

func commentPath(issueID, commentID int64) string {
	return backlog.Path("/issues/%s/comments/%s", issueID, commentID)
}

func commentValues(_ context.Context, _ *backlog.Session, comment backlog.Comment) (fieldValues, error) {
	return fieldValues{longValue("comment", "content", comment.Content)}, nil
}

func checkComment(project backlog.Project, text, oldText string) error {
	return cmp.Or(checkLength("comment", text, longestComment), checkNotation(project, text, oldText))
}

// commentMayStay is the undo of a comment until Backlog's reply is in.
func commentMayStay(issueKey string) tool.Undo {
	return stays("A comment may have been added to %s; Backlog's reply was lost.", issueKey)
}

type addCommentInput struct {
	Issue   string   `json:"issue" arg:"required,ref"`
	Content string   `json:"content" arg:"required"`
	Notify  []string `json:"notify"`
	Files   []string `json:"files"`
}

var addIssueComment = tool.Write(tool.Spec{
	Name:        "add_issue_comment",
	Description: "Comment on an issue. Notifies those in notify, and any @Full Name.",
}, func(ctx context.Context, call *tool.Call, in addCommentInput) ([]tool.Change, error) {
	if isEmptyText(in.Content) {
		return nil, tool.BadInput("The argument content is required.")
	}
	issue, err := readTarget(ctx, call, in.Issue)
	if err != nil {
		return nil, err
	}
	if err := checkComment(issue.project, in.Content, ""); err != nil {
		return nil, err
	}
	people, err := findRecipients(ctx, call, issue.project.Key, in.Notify, in.Content, "")
	if err != nil {
		return nil, err
	}
	files, err := readUploads(call, in.Files)
	if err != nil {
		return nil, err
	}
	form := url.Values{"content": {in.Content}}
	change := tool.Change{
		Action: approval.Comment, Kind: "comment", Project: issue.project, Key: issue.Key, Title: issue.Summary,
		Fields: []approval.Field{{Name: "comment", New: in.Content, Long: true}}, Verify: issue.unchanged(call), Undo: commentMayStay(issue.Key),
		Apply: func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
			if err := files.send(ctx, session, form); err != nil {
				return tool.Item{}, err
			}
			comment, err := backlog.Send[backlog.Comment](ctx, session, backlog.Write{Method: http.MethodPost, Path: issuePath(issue.ID) + "/comments", Form: form})
			if err != nil {
				return tool.Item{}, err
			}
			noteComment(call, "comment", comment, true)
			step := undoStep{Kind: commentStep, ProjectID: issue.ProjectID, Key: issue.Key, IssueID: issue.ID, OtherID: comment.ID, Text: comment.Content}
			return tool.Item{
				ID: comment.ID, URL: backlog.CommentURL(session.IssueURL(issue.Key), comment.ID),
				Undo: new(joinUndo(undoSteps(step), files.undo(), people.undo())),
			}, nil
		},
	}
	people.addTo(&change, form)
	files.addTo(&change)
	return []tool.Change{change}, nil
})

type updateCommentInput struct {
	Issue     string `json:"issue" arg:"required,ref"`
	CommentID int64  `json:"comment_id" doc:"Unless issue is the comment's URL"`
	Content   string `json:"content"`
	Delete    bool   `json:"delete"`
}

var updateIssueComment = tool.Write(tool.Spec{
	Name:        "update_issue_comment",
	Description: "Replace or delete one of the user's own comments.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in updateCommentInput) ([]tool.Change, error) {
	if isEmptyText(in.Content) != in.Delete {
		return nil, tool.BadInput("Pass either content or delete.")
	}
	issue, comment, err := ownComment(ctx, call, in)
	if err != nil {
		return nil, err
	}
	path := commentPath(issue.ID, comment.ID)
	target := edit{
		kind: "comment", path: path, project: issue.project, key: issue.Key, title: issue.Summary,
		url:     backlog.CommentURL(call.Backlog.IssueURL(issue.Key), comment.ID),
		current: fieldValues{longValue("comment", "content", comment.Content)}, wanted: fieldValues{longValue("comment", "content", in.Content)},
	}
	change := target.change(call)
	if in.Delete {
		change.Action, change.Unchanged, change.Apply = approval.Delete, false, request(http.MethodDelete, path, nil)
		change.Undo = stays("A comment on %s was deleted for good.", issue.Key)
	} else if len(mentionsIn(in.Content)) > len(mentionsIn(comment.Content)) {
		change.Notes = []string{"Editing a comment notifies nobody. add_issue_comment does."}
	}
	return []tool.Change{change}, cmp.Or(checkComment(issue.project, in.Content, comment.Content), target.checkReplaced(call))
})

func ownComment(ctx context.Context, call *tool.Call, in updateCommentInput) (issue targetIssue, comment backlog.Comment, err error) {
	link, _ := backlog.ParseLink(call.Backlog.URL(), in.Issue)
	id := cmp.Or(in.CommentID, link.Comment)
	if id == 0 || link.Comment != 0 && link.Comment != id {
		return issue, comment, tool.BadInput("Name one comment, by comment_id or by a URL that ends in #comment-ID. get_issue_comments gives the ids.")
	}
	if issue, err = readTarget(ctx, call, in.Issue); err != nil {
		return issue, comment, err
	}
	if comment, err = call.Backlog.IssueComment(ctx, fmt.Sprint(issue.ID), id); err != nil {
		return issue, comment, err
	}
	return issue, comment, checkAuthor(ctx, call.Backlog, comment)
}

func checkAuthor(ctx context.Context, session *backlog.Session, comment backlog.Comment) error {
	me, err := session.Myself(ctx)
	if err == nil && comment.CreatedBy.ID != me.ID {
		err = backlog.Errorf(backlog.Forbidden, "%s wrote that comment, and Backlog lets only its author change it. Add a new comment instead.", comment.CreatedBy.Name)
	}
	return err
}
