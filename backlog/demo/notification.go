package demo

const (
	reasonAssigned      = 1
	reasonCommented     = 2
	reasonIssueCreated  = 3
	reasonIssueUpdated  = 4
	reasonJoinedProject = 6
	reasonPullAssigned  = 10
	reasonPullCommented = 11
	reasonPullAdded     = 12
	reasonPullUpdated   = 13
	reasonDocument      = 14
)

type readState struct {
	ident
	AlreadyRead         bool `json:"alreadyRead"`
	Reason              int  `json:"reason"`
	ResourceAlreadyRead bool `json:"resourceAlreadyRead"`
}

// receipt is a notification as its comment shows it.
type receipt struct {
	*readState
	User *user `json:"user"`
}

type notification struct {
	*readState
	Project            *project         `json:"project"`
	Issue              *issue           `json:"issue"`
	Comment            *comment         `json:"comment"`
	PullRequest        *pullRequest     `json:"pullRequest"`
	PullRequestComment *comment         `json:"pullRequestComment"`
	Repository         object           `json:"repository,omitempty"`
	Document           *document        `json:"document,omitempty"`
	DocumentComment    *documentComment `json:"documentComment,omitempty"`
	Sender             *user            `json:"sender"`
	Created            stamp            `json:"created"`

	recipient *user
}

// notify tells the recipients, and a new assignee for a reason of their own.
func (c *call) notify(about notification, recipients []*user, reason int, assignee *user, assigneeReason int) {
	for _, u := range without(recipients, assignee) {
		c.send(about, u, reason)
	}
	if assignee != nil && assignee != c.caller {
		c.send(about, assignee, assigneeReason)
	}
}

func (c *call) send(n notification, to *user, reason int) {
	n.readState = &readState{ident: c.newID(notificationIDs), Reason: reason}
	n.Sender, n.Created, n.recipient = c.caller, c.stamp(), to
	for _, m := range []*comment{n.Comment, n.PullRequestComment} {
		if m != nil {
			m.Notifications = append(m.Notifications, &receipt{n.readState, to})
		}
	}
	c.notifications = append(c.notifications, &n)
	if c.feedLength > 0 {
		c.notifications = newest(c.notifications, maxFeed)
	}
}

func (c *call) myNotifications() []*notification {
	return where(c.notifications, func(n *notification) bool { return n.recipient == c.caller })
}

func (c *call) getNotifications() any {
	senders := c.ids("senderId")
	return idPage(c, where(c.myNotifications(), func(n *notification) bool { return allows(senders, n.Sender.ID) }))
}

func (c *call) countNotifications() any {
	return countOf(where(c.myNotifications(), func(n *notification) bool {
		return c.admits("alreadyRead", n.AlreadyRead) && c.admits("resourceAlreadyRead", n.ResourceAlreadyRead)
	}))
}

func (c *call) clearNotificationBadge() any {
	unread := where(c.myNotifications(), func(n *notification) bool { return !n.AlreadyRead })
	for _, n := range unread {
		n.AlreadyRead = true
	}
	return countOf(unread)
}

func (c *call) markNotificationRead() any {
	lookUp(c.myNotifications(), c.argID("id"), "notification").ResourceAlreadyRead = true
	return nil
}
