package backlog

import (
	"context"
	"net/url"
	"strconv"
	"time"
)

// Comment is a comment on an issue or a pull request, or a record of changed fields.
type Comment struct {
	ID        int64       `json:"id"`
	Content   string      `json:"content"`
	Changes   []ChangeLog `json:"changeLog"`
	CreatedBy User        `json:"createdUser"`
	Created   time.Time   `json:"created"`
	Updated   time.Time   `json:"updated"`
	// FilePath and Position place an inline review comment.
	FilePath string    `json:"filePath"`
	Position LooseText `json:"position"`
}

func (c Comment) pageID() int64 { return c.ID }

// screen drops changes that name an issue of a hidden project, as a link's do.
func (c *Comment) screen(s *screen) bool {
	if !s.session.HidesProjects() {
		return true
	}
	var kept []ChangeLog
	for _, change := range c.Changes {
		if !s.namesHiddenIssue(change.Field, change.Old, change.New) {
			kept = append(kept, change)
		}
	}
	c.Changes = kept
	return true
}

// ChangeLog is one changed field, in display text.
type ChangeLog struct {
	Field string `json:"field"`
	Old   string `json:"originalValue"`
	New   string `json:"newValue"`
	// Custom is set when Field is a custom field's name.
	Custom *struct{} `json:"attributeInfo"`
}

// FieldName returns the changed field's name as the tools take it.
func (c ChangeLog) FieldName() string {
	if c.Custom != nil {
		return c.Field
	}
	return FieldName(c.Field)
}

// FieldName turns Backlog's internal name of a built-in field into the one that the tools take.
func FieldName(internal string) string {
	if name, differs := fieldNames[internal]; differs {
		return name
	}
	return internal
}

var fieldNames = map[string]string{
	"assigner": "assignee", "limitDate": "due_date", "component": "category", "parentIssue": "parent", "issueType": "type",
	"startDate": "start_date", "estimatedHours": "estimated_hours", "actualHours": "actual_hours",
}

// IssueComments returns one page of an issue's comments.
func (s *Session) IssueComments(ctx context.Context, ref string, query url.Values) (Page[Comment], error) {
	return getPage[Comment](ctx, s, Path("/issues/%s/comments", ref), query)
}

// CountIssueComments counts an issue's comments.
func (s *Session) CountIssueComments(ctx context.Context, ref string) (int, error) {
	return getCount(ctx, s, Path("/issues/%s/comments/count", ref), nil)
}

// IssueComment returns one comment.
func (s *Session) IssueComment(ctx context.Context, ref string, id int64) (Comment, error) {
	return getItem[Comment](ctx, s, Path("/issues/%s/comments/%s", ref, id), nil)
}

// PullRequestComments returns one page of a pull request's comments.
func (s *Session) PullRequestComments(ctx context.Context, ref PullRequestRef, query url.Values) (Page[Comment], error) {
	return getPage[Comment](ctx, s, ref.Path()+"/comments", query)
}

// CommentInList picks one comment from the list at a path, since a pull request's have no address to read.
func (s *Session) CommentInList(ctx context.Context, path string, id int64) (Comment, error) {
	around := url.Values{"minId": {strconv.FormatInt(id-1, 10)}, "maxId": {strconv.FormatInt(id+1, 10)}}
	comments, err := getList[Comment](ctx, s, path, around)
	for _, comment := range comments {
		if comment.ID == id {
			return comment, nil
		}
	}
	if err == nil {
		err = missing(NotFound, path+Path("/%s", id))
	}
	return Comment{}, err
}
