package demo

import "slices"

const maxComment = 50_000

// comment belongs to an issue or a pull request.
type comment struct {
	ident
	ProjectID     int64      `json:"projectId,omitempty"`
	IssueID       int64      `json:"issueId,omitempty"`
	Content       nullable   `json:"content"`
	ChangeLog     changeLog  `json:"changeLog"`
	CreatedUser   *user      `json:"createdUser"`
	Created       stamp      `json:"created"`
	Updated       stamp      `json:"updated"`
	Stars         []*star    `json:"stars"`
	Notifications []*receipt `json:"notifications"`
	*codeLocation
}

// codeLocation is what an inline comment of a pull request points at.
type codeLocation struct {
	FilePath  string `json:"filePath,omitempty"`
	Position  int    `json:"position,omitempty"`
	OldBlobID string `json:"oldBlobId,omitempty"`
	NewBlobID string `json:"newBlobId,omitempty"`
}

func (c *call) newComment(kind int64, p *project, text string, log changeLog) *comment {
	text, _ = c.expandMentions(p, text)
	now := c.stamp()
	return &comment{
		ident: c.newID(kind), Content: nullable(text), ChangeLog: log, CreatedUser: c.caller,
		Created: now, Updated: now, Stars: []*star{}, Notifications: []*receipt{},
	}
}

func (c *call) newIssueComment(i *issue, text string, log changeLog) *comment {
	m := c.newComment(commentIDs, i.project, text, log)
	m.ProjectID, m.IssueID = i.ProjectID, i.ID
	i.comments = append(i.comments, m)
	return m
}

// recordChange makes the one comment and the one activity of a write to an issue.
func (c *call) recordChange(i *issue, text string, log changeLog, files []*attachment) *comment {
	for _, file := range files {
		log.note("attachment", "", file.Name).AttachmentInfo = &file.named
	}
	i.Attachments = append(i.Attachments, files...)
	m := c.newIssueComment(i, text, log)
	if len(log) > 0 || !c.quirks.CommentKeepsUpdated {
		c.touch(&i.audit)
	}
	for _, w := range c.watchings {
		if w.Issue == i {
			w.LastContentUpdated, w.ResourceAlreadyRead = i.Updated, w.owner == c.caller
		}
	}
	c.announceComment(i, m, files)
	return m
}

func (c *call) announceComment(i *issue, m *comment, files []*attachment) {
	kind := activityIssueUpdated
	// Files that come with a text do not make it an update.
	if m.Content != "" && len(m.ChangeLog) == len(files) {
		kind = activityIssueCommented
	}
	content := i.activity()
	content["comment"], content["changes"] = m.activity(), m.ChangeLog.activity()
	content["attachments"], content["shared_files"] = convert(files, (*attachment).brief), []object{}
	c.announce(i.project, kind, content)
}

func (m *comment) activity() object { return object{"id": m.ID, "content": string(m.Content)} }

func (c *call) getComments() any { return commentPage(c, c.pathIssue().comments) }

func (c *call) countComments() any { return countOf(c.pathIssue().comments) }

func (c *call) pathComment() *comment {
	return lookUp(c.pathIssue().comments, c.argID("id"), "comment")
}

func (c *call) getComment() any { return c.pathComment() }

func (c *call) addComment() any {
	i, text := c.pathIssue(), c.limitedText("content", maxComment)
	recipients := c.recipients(i.project, text)
	m := c.recordChange(i, text, nil, c.claimUploads(i.Attachments))
	c.notify(notification{Project: i.project, Issue: i, Comment: m}, recipients, reasonCommented, nil, 0)
	return m
}

func (c *call) own(m *comment) *comment {
	if m.CreatedUser != c.caller {
		panic(forbidden())
	}
	return m
}

func (c *call) updateComment() any {
	i := c.pathIssue()
	m := c.editComment(c.pathComment(), i.project)
	if c.quirks.EditMovesUpdated {
		c.touch(&i.audit)
	}
	return m
}

func (c *call) editComment(m *comment, p *project) *comment {
	text, _ := c.expandMentions(p, c.limitedText("content", maxComment))
	c.own(m).Content, m.Updated = nullable(text), c.stamp()
	return m
}

// deleteComment leaves no trace in the feed. A comment that carries a change only loses its text.
func (c *call) deleteComment() any {
	i, m := c.pathIssue(), c.own(c.pathComment())
	deleted := *m
	if len(m.ChangeLog) > 0 {
		m.Content, m.Updated = "", c.stamp()
	} else {
		i.comments = without(i.comments, m)
	}
	c.notifications = slices.DeleteFunc(c.notifications, func(n *notification) bool { return n.Comment == m })
	return &deleted
}

func (c *call) getCommentNotifications() any { return c.pathComment().Notifications }

func (c *call) addCommentNotifications() any {
	i, m := c.pathIssue(), c.own(c.pathComment())
	c.notify(notification{Project: i.project, Issue: i, Comment: m}, c.recipients(i.project), reasonCommented, nil, 0)
	content := i.activity()
	content["comment"] = m.activity()
	c.announce(i.project, activityCommentNotification, content)
	return m
}
