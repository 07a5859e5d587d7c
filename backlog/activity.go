package backlog

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"time"
)

// Activity is one event in a feed. Type says which parts of Content are set.
type Activity struct {
	ID        int64           `json:"id"`
	Type      int             `json:"type"`
	Project   Project         `json:"project"`
	Content   ActivityContent `json:"content"`
	CreatedBy User            `json:"createdUser"`
	Created   time.Time       `json:"created"`
}

// ActivityContent is the union of what the activity types carry.
type ActivityContent struct {
	ID         LooseText         `json:"id"`
	KeyID      int64             `json:"key_id"`
	IssueKey   string            `json:"issue_key"`
	Number     int64             `json:"number"`
	Summary    string            `json:"summary"`
	Name       string            `json:"name"`
	Title      string            `json:"title"`
	Folder     string            `json:"dir"`
	Ref        string            `json:"ref"`
	Comment    ActivityComment   `json:"comment"`
	Changes    []ActivityChange  `json:"changes"`
	Repository Item              `json:"repository"`
	Issue      *ActivityContent  `json:"issue"`
	Links      []ActivityContent `json:"link"`
	Documents  []ActivityContent `json:"documents"`
	Revisions  []ActivityContent `json:"revisions"`
	Commits    int               `json:"revision_count"`
	Teams      []Item            `json:"parties"`
	Users      []User            `json:"users"`
}

// ActivityComment is an event's comment, or a commit's message, which has no id.
type ActivityComment struct {
	ID   int64
	Text string
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *ActivityComment) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return (*LooseText)(&c.Text).UnmarshalJSON(data)
	}
	var comment struct {
		// A document's comment has an id of letters.
		ID      LooseText `json:"id"`
		Content LooseText `json:"content"`
	}
	err := json.Unmarshal(data, &comment)
	c.ID, _ = strconv.ParseInt(string(comment.ID), 10, 64)
	c.Text = string(comment.Content)
	return err
}

// ActivityChange is one changed field. A status or priority is its id here.
type ActivityChange struct {
	Field string    `json:"field"`
	Label string    `json:"field_text"`
	Old   LooseText `json:"old_value"`
	New   LooseText `json:"new_value"`
}

// LooseText is a value that Backlog sends as a string, a number, or an object with content.
type LooseText string

// UnmarshalJSON implements json.Unmarshaler.
func (t *LooseText) UnmarshalJSON(data []byte) (err error) {
	var comment struct {
		Content string `json:"content"`
	}
	switch data[0] {
	case '{', 'n':
		err = json.Unmarshal(data, &comment)
	case '"':
		err = json.Unmarshal(data, &comment.Content)
	default:
		comment.Content = string(data)
	}
	*t = LooseText(comment.Content)
	return err
}

func (a Activity) pageID() int64 { return a.ID }

func (a *Activity) screen(c *screen) bool {
	if a.Content.Issue != nil && !c.showsIssueKey(a.Content.Issue.IssueKey) {
		a.Content.Issue = nil
	}
	a.Content.Changes = slices.DeleteFunc(a.Content.Changes, func(change ActivityChange) bool {
		return c.namesHiddenIssue(change.Field, string(change.Old), string(change.New))
	})
	return a.Project.screen(c)
}

// SpaceActivities returns one page of the whole space's feed.
func (s *Session) SpaceActivities(ctx context.Context, query url.Values) (Page[Activity], error) {
	return getPage[Activity](ctx, s, "/space/activities", query)
}

// ProjectActivities returns one page of a project's feed.
func (s *Session) ProjectActivities(ctx context.Context, projectKey string, query url.Values) (Page[Activity], error) {
	return getPage[Activity](ctx, s, Path("/projects/%s/activities", projectKey), query)
}

// UserActivities returns one page of a person's feed.
func (s *Session) UserActivities(ctx context.Context, userID int64, query url.Values) (Page[Activity], error) {
	return getPage[Activity](ctx, s, Path("/users/%s/activities", userID), query)
}
