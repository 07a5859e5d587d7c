package demo

import "slices"

const (
	activityIssueCreated        = 1
	activityIssueUpdated        = 2
	activityIssueCommented      = 3
	activityIssueDeleted        = 4
	activityWikiCreated         = 5
	activityWikiUpdated         = 6
	activityWikiDeleted         = 7
	activityFileAdded           = 8
	activityGitPush             = 12
	activityRepositoryCreated   = 13
	activityBulkUpdate          = 14
	activityMemberAdded         = 15
	activityMemberRemoved       = 16
	activityCommentNotification = 17
	activityPullAdded           = 18
	activityPullUpdated         = 19
	activityPullCommented       = 20
	activityMilestoneCreated    = 22
	activityMilestoneUpdated    = 23
	activityMilestoneDeleted    = 24
	activityStatusDeleted       = 34
	activityDocumentCreated     = 36
	activityDocumentDeleted     = 37
	activityDocumentRetitled    = 38
	activityDocumentRevised     = 39
	activityDocumentCommented   = 40
	activityDocumentAttachment  = 46
)

// maxFeed bounds activities and notifications; Backlog also drops old ones.
const maxFeed = 30_000

type activity struct {
	ident
	Project       *project  `json:"project"`
	Type          int       `json:"type"`
	Content       object    `json:"content"`
	Notifications [0]object `json:"notifications"`
	CreatedUser   *user     `json:"createdUser"`
	Created       stamp     `json:"created"`
}

// newest drops all but the last entries of a feed.
func newest[T any](feed []*T, keep int) []*T {
	dropped := max(len(feed)-keep, 0)
	clear(feed[:dropped])
	return feed[dropped:]
}

func (c *call) announce(p *project, kind int, content object) {
	c.activities = append(c.activities, &activity{
		ident: c.newID(activityIDs), Project: p, Type: kind, Content: content, CreatedUser: c.caller, Created: c.stamp(),
	})
	if c.feedLength > 0 {
		c.activities = newest(c.activities, c.feedLength)
	}
}

func (c *call) feed(keep func(*activity) bool) []*activity {
	kinds := c.ids("activityTypeId[]")
	joined := where(c.projects, c.joined)
	found := where(idRange(c, c.activities, c.quirks.InclusiveIDBounds), func(a *activity) bool {
		return keep(a) && allows(kinds, int64(a.Type)) && slices.Contains(joined, a.Project)
	})
	return window(c, found, 0, c.pageSize())
}

func (c *call) getSpaceActivities() any { return c.feed(func(*activity) bool { return true }) }

func (c *call) getProjectActivities() any {
	p := c.pathProject()
	return c.feed(func(a *activity) bool { return a.Project == p })
}

func (c *call) getUserActivities() any {
	u := c.pathUser()
	return c.feed(func(a *activity) bool { return a.CreatedUser == u })
}

func (c *call) getActivity() any {
	a := lookUp(c.activities, c.argID("id"), "activity")
	if !c.joined(a.Project) {
		panic(notFound("activity"))
	}
	return a
}
