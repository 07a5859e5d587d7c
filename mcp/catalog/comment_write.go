package catalog

import (
	"cmp"
	"context"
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
	return commentText(comment.Content), nil
}

func commentText(text string) fieldValues { return fieldValues{longValue("comment", "content", text)} }

func checkComment(project backlog.Project, text, oldText string) error {
	return cmp.Or(checkLength("comment", text, longestComment), checkNotation(project, text, oldText))
}

// commentMayStay is the undo of a comment until Backlog's reply is in.
func commentMayStay(issueKey string) tool.Undo {
	return stays("A comment may have been added to %s; Backlog's reply was lost.", issueKey)
}

// newComment is a comment that is to be added to an issue or a pull request.
type newComment struct {
	// kind is "comment" or "pull_request_comment".
	kind          string
	on            edit
	content       string
	notify, files []string
	verify        func(context.Context) error
	// undo holds until Backlog's reply is in, and afterwards too without undoSaved.
	undo      tool.Undo
	undoSaved func(backlog.Comment) tool.Undo
}

func (c newComment) plan(ctx context.Context, call *tool.Call) ([]tool.Change, error) {
	if err := checkComment(c.on.project, c.content, ""); err != nil {
		return nil, err
	}
	people, err := findRecipients(ctx, call, c.on.project.Key, c.notify, c.content, "")
	if err != nil {
		return nil, err
	}
	files, err := readUploads(call, c.files)
	if err != nil {
		return nil, err
	}
	form := url.Values{"content": {c.content}}
	change := tool.Change{
		Action: approval.Comment, Kind: "comment", Project: c.on.project, Key: c.on.key, Title: c.on.title,
		Fields: []approval.Field{{Name: "comment", New: c.content, Long: true}}, Verify: c.verify, Undo: c.undo,
		Apply: func(ctx context.Context, session *backlog.Session) (item tool.Item, err error) {
			if err := files.send(ctx, session, form); err != nil {
				return item, err
			}
			saved, err := backlog.Send[backlog.Comment](ctx, session, backlog.Write{Method: http.MethodPost, Path: c.on.path + "/comments", Form: form})
			if err != nil {
				return item, err
			}
			item = tool.Item{ID: saved.ID, URL: backlog.CommentURL(c.on.url, saved.ID)}
			if c.undoSaved != nil {
				item.Undo = new(joinUndo(c.undoSaved(saved), files.undo(), people.undo()))
			}
			return item, nil
		},
	}
	people.addTo(&change, form)
	files.addTo(&change)
	return []tool.Change{change}, nil
}

// commentID returns the one comment that given and the URL in ref agree on. reader is the tool that lists the ids.
func commentID(call *tool.Call, ref string, given int64, reader string) (int64, error) {
	link, _ := backlog.ParseLink(call.Backlog.URL(), ref)
	id := cmp.Or(given, link.Comment)
	if id == 0 || link.Comment != 0 && link.Comment != id {
		return 0, tool.BadInput("Name one comment, by comment_id or by a URL that ends in #comment-ID. %s gives the ids.", reader)
	}
	return id, nil
}

// replaceComment plans a new text for the user's own comment. target has the
// comment's path and its page's URL, and adder is the tool that adds a comment there.
func replaceComment(ctx context.Context, call *tool.Call, target edit, old backlog.Comment, content, adder string) (tool.Change, error) {
	me, err := call.Backlog.Myself(ctx)
	if err != nil {
		return tool.Change{}, err
	}
	if old.CreatedBy.ID != me.ID {
		return tool.Change{}, backlog.Errorf(backlog.Forbidden, "%s wrote that comment, and Backlog lets only its author change it. Add a new comment instead.", old.CreatedBy.Name)
	}
	target.url = backlog.CommentURL(target.url, old.ID)
	target.current, target.wanted = commentText(old.Content), commentText(content)
	change := target.change(call)
	change.Kind = "comment"
	if len(mentionsIn(content)) > len(mentionsIn(old.Content)) {
		change.Notes = []string{"Editing a comment notifies nobody. " + adder + " does."}
	}
	return change, cmp.Or(checkComment(target.project, content, old.Content), target.checkReplaced())
}
