package demo

import "slices"

const issueParameters = "parentIssueId description startDate dueDate estimatedHours actualHours categoryId[] versionId[] " +
	"milestoneId[] assigneeId notifiedUserId[] attachmentId[] " + anyCustomField

func (c *call) addIssue() any {
	p := c.formProject()
	i := c.blankIssue(p)
	c.fillIssue(i, true)
	recipients := c.recipients(p, c.text("description"))
	i.Attachments = c.claimUploads(nil)

	c.register(i)
	c.announce(p, activityIssueCreated, i.activity())
	about := notification{Project: p, Issue: i}
	if len(recipients) > 0 {
		about.Comment = c.newIssueComment(i, "",
			changeLog{{Field: "notification", NotificationInfo: object{"type": "issue.create"}}})
	}
	c.notify(about, recipients, reasonIssueCreated, i.Assignee, reasonAssigned)
	return i
}

func (c *call) blankIssue(p *project) *issue {
	return &issue{
		project: p, ProjectID: p.ID, Status: p.statuses[0], audit: c.newAudit(),
		Category: []*category{}, Versions: []*version{}, Milestone: []*version{},
		Attachments: []*attachment{}, SharedFiles: []*sharedFile{}, Stars: []*star{},
	}
}

// register gives a new issue its id and key, and makes it part of the space.
func (s *space) register(i *issue) {
	p := i.project
	p.lastKeyID++
	number := formatID(p.lastKeyID)
	i.ident, i.KeyID, i.IssueKey = s.newID(issueIDs), p.lastKeyID, p.ProjectKey+"-"+number
	s.issues = append(s.issues, i)
	s.issuesByID[i.ID] = i
	p.issuesByNumber[number] = i
	if i.parent != nil {
		i.parent.children = append(i.parent.children, i)
	}
}

func (c *call) updateIssue() any {
	i := c.pathIssue()
	draft := *i
	c.fillIssue(&draft, false)
	text := c.limitedText("comment", maxComment)
	log := issueChanges(i, &draft)
	if len(log) == 0 && text == "" && c.ids("attachmentId[]") == nil {
		panic(invalid("No comment content."))
	}
	recipients := c.recipients(i.project, text, c.text("description"))
	files := c.claimUploads(i.Attachments)

	var newAssignee *user
	if draft.Assignee != i.Assignee {
		newAssignee = draft.Assignee
	}
	oldParent := i.parent
	*i = draft
	if oldParent != i.parent {
		i.leave(oldParent)
		if i.parent != nil {
			i.parent.children = append(i.parent.children, i)
		}
	}
	m := c.recordChange(i, text, log, files)
	c.notify(notification{Project: i.project, Issue: i, Comment: m}, recipients, reasonIssueUpdated, newAssignee, reasonAssigned)
	return i
}

func (i *issue) leave(parent *issue) {
	if parent != nil {
		parent.children = without(parent.children, i)
	}
}

// fillIssue applies the given parameters. It replaces slices and never edits
// them, so a draft can share them with its original.
func (c *call) fillIssue(i *issue, isNew bool) {
	p := i.project
	if !p.ChartEnabled {
		// Backlog accepts these in a project without charts, and does not save them.
		for _, name := range []string{"startDate", "estimatedHours", "actualHours"} {
			c.params.Del(name)
		}
	}
	for _, field := range []struct {
		name string
		set  func(name string)
	}{
		{"summary", func(name string) { i.Summary = c.title(name) }},
		{"description", func(name string) { i.Description, _ = c.expandMentions(p, c.limitedText(name, maxDescription)) }},
		{"issueTypeId", func(name string) { i.IssueType = pickOne(c, name, p.issueTypes) }},
		{"priorityId", func(name string) { i.Priority = pickOne(c, name, c.priorities) }},
		{"statusId", func(name string) { i.Status = pickOne(c, name, p.statuses) }},
		{"resolutionId", func(name string) { i.Resolution = pick(c, name, c.resolutions) }},
		{"assigneeId", func(name string) { i.Assignee = pick(c, name, p.members) }},
		{"categoryId[]", func(name string) { i.Category = pickAll(c, name, p.categories) }},
		{"versionId[]", func(name string) { i.Versions = pickAll(c, name, p.versions) }},
		{"milestoneId[]", func(name string) { i.Milestone = pickAll(c, name, p.versions) }},
		{"estimatedHours", func(name string) { i.EstimatedHours = c.hours(name) }},
		{"actualHours", func(name string) { i.ActualHours = c.hours(name) }},
		{"parentIssueId", func(name string) { i.setParent(c.formIssue(name)) }},
	} {
		if c.has(field.name) {
			field.set(field.name)
		}
	}
	c.fillPeriod("startDate", &i.StartDate, "dueDate", &i.DueDate)
	c.fillCustomFields(i, isNew)
}

func (c *call) hours(name string) *float64 {
	hours := c.number(name)
	if hours != nil && *hours < 0 {
		panic(badParameter(name))
	}
	return hours
}

func (i *issue) setParent(parent *issue) {
	i.parent, i.ParentIssueID = parent, nil
	if parent == nil {
		return
	}
	deepest := 1
	if i.project.GrandchildIssueEnabled {
		deepest = 2
	}
	for ancestor := parent; ancestor != nil; ancestor = ancestor.parent {
		if ancestor.ID == i.ID {
			panic(badParameter("parentIssueId"))
		}
	}
	if !i.project.SubtaskingEnabled || parent.project != i.project || parent.depth()+1+i.height() > deepest {
		panic(badParameter("parentIssueId"))
	}
	i.ParentIssueID = new(parent.ID)
}

func (c *call) deleteIssue() any {
	i := c.pathIssue()
	c.issues = without(c.issues, i)
	delete(c.issuesByID, i.ID)
	delete(i.project.issuesByNumber, formatID(i.KeyID))
	i.leave(i.parent)
	for _, child := range i.children {
		child.setParent(nil)
	}
	for _, other := range i.related {
		other.related = without(other.related, i)
	}
	for _, pr := range c.pullRequests {
		if pr.Issue == i {
			pr.Issue = nil
		}
	}
	c.watchings = slices.DeleteFunc(c.watchings, func(w *watching) bool { return w.Issue == i })
	c.notifications = slices.DeleteFunc(c.notifications, func(n *notification) bool { return n.Issue == i })
	c.announce(i.project, activityIssueDeleted, object{"id": i.ID, "key_id": i.KeyID})
	return i
}
