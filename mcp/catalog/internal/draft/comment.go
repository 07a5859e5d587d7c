package draft

import (
	"cmp"
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// NewComment is the arguments that add a comment to an issue or a pull request.
type NewComment struct {
	Content string   `json:"content" arg:"required"`
	Notify  []string `json:"notify"`
	Files   []string `json:"files" doc:"Full local paths"`
	tool.Repeatable
}

// On returns the change that adds the comment. item is any change of what it is on.
func (in NewComment) On(ctx context.Context, call *tool.Call, item change.Change, project backlog.Project) ([]change.Change, error) {
	if IsBlank(in.Content) {
		return nil, tool.BadInput("The argument content is required.")
	}
	item.Action, item.Target = change.Create, item.Target.Comment(0)
	item.Edits = change.Edits(nil, record.Values{Text(record.CommentText, in.Content)})
	if err := CheckComment(call, project, "", in.Content); err != nil {
		return nil, err
	}
	if err := AddRecipients(ctx, call, &item, in.Notify, in.Content, ""); err != nil {
		return nil, err
	}
	uploads, err := ReadUploads(call, in.Files)
	uploads.AddTo(&item)
	return []change.Change{item}, err
}

// CheckComment fails for a comment's text that Backlog would refuse or show wrongly.
func CheckComment(call *tool.Call, project backlog.Project, old, written string) error {
	if err := CheckLength("comment", written, LongestComment); err != nil {
		return err
	}
	return CheckWriting(call, project.TextFormat, change.Edit{Field: record.CommentText, Before: record.Text(old), After: record.Text(written)})
}

// CommentID returns the one comment that an id and the URL in ref agree on. reader is the tool that lists the ids.
func CommentID(call *tool.Call, ref string, given int64, reader string) (int64, error) {
	link, _ := backlog.ParseLink(call.Backlog.URL(), ref)
	id := cmp.Or(given, link.Comment)
	if id == 0 || link.Comment != 0 && link.Comment != id {
		return 0, tool.BadInput("Name one comment, by comment_id or by a URL that ends in #comment-ID. %s gives the ids.", reader)
	}
	return id, nil
}

// OwnComment reads one of the user's comments, and returns a change of it that does nothing yet.
// item is any change of what it is on.
func OwnComment(ctx context.Context, call *tool.Call, item change.Change, id int64) (change.Change, record.Record, error) {
	item.Action = change.Update
	item.Target = item.Target.Comment(id)
	item.URL = backlog.CommentURL(item.URL, id)
	comment, err := record.Read(ctx, call.Backlog, item.Target)
	if err != nil {
		return item, comment, err
	}
	me, err := call.Backlog.Myself(ctx)
	if err == nil && comment.CreatedBy.ID != me.ID {
		err = backlog.Errorf(backlog.Forbidden,
			"%s wrote that comment, and Backlog lets only its author change it. Add a new comment instead.", comment.CreatedBy.Name)
	}
	return item, comment, err
}

// CommentEdit is the arguments that replace a comment's text.
type CommentEdit struct {
	Content, TextVersion string
	// Reader is the tool that reads the comment, and Adder the one that adds another.
	Reader, Adder string
}

// Apply completes a change from OwnComment.
func (e CommentEdit) Apply(call *tool.Call, c change.Change, comment record.Record, project backlog.Project) ([]change.Change, error) {
	old := comment.Values.Get(record.CommentText).Text
	c.Edits = change.Edits(comment.Values, record.Values{Text(record.CommentText, e.Content)})
	if len(mentionsIn(e.Content)) > len(mentionsIn(old)) || len(newTags(e.Content, old)) > 0 {
		c.Notes = []string{"Editing a comment notifies nobody. " + e.Adder + " does."}
	}
	if err := CheckComment(call, project, old, e.Content); err != nil {
		return nil, err
	}
	return []change.Change{c}, CheckTextVersion(comment, c.Edits, e.TextVersion, e.Reader)
}
