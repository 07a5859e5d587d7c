package demo

import "slices"

// administeredProject is the path's project, if the caller may change its settings.
func (c *call) administeredProject() *project {
	p := c.pathProject()
	if !c.administers(p) {
		panic(forbidden())
	}
	return p
}

func (c *call) addMember() any {
	p := c.administeredProject()
	u := pickOne(c, "userId", c.users)
	if slices.Contains(p.members, u) {
		panic(invalid("error.duplicate : userId"))
	}
	p.members = append(p.members, u)
	c.announce(p, activityMemberAdded, membersActivity(u))
	return u
}

// removeMember leaves the person's issues assigned to them.
func (c *call) removeMember() any {
	p := c.administeredProject()
	u := pickOne(c, "userId", p.members)
	p.members = without(p.members, u)
	p.administrators = without(p.administrators, u)
	c.announce(p, activityMemberRemoved, membersActivity(u))
	return u
}

func membersActivity(u *user) object {
	return object{"users": []*user{u}, "group_project_activities": []object{}, "comment": ""}
}

// updateStatus leaves no trace in the feed, and touches no issue.
func (c *call) updateStatus() any {
	p := c.administeredProject()
	found := lookUp(p.statuses, c.argID("id"), "status")
	if c.has("name") {
		found.Name = freeName(c, p.statuses, found.ID)
	}
	if c.has("color") {
		found.Color = c.text("color")
	}
	return found
}

func (c *call) deleteStatus() any {
	p := c.administeredProject()
	found := lookUp(p.statuses, c.argID("id"), "status")
	if found.ID <= statusClosed {
		panic(invalid("A default status cannot be deleted."))
	}
	remaining := without(p.statuses, found)
	substitute := pickOne(c, "substituteStatusId", remaining)
	p.statuses = remaining
	links := []object{}
	for _, i := range c.issues {
		if i.Status == found {
			before := *i
			i.Status = substitute
			links = append(links, c.logBulkChange(i, "", issueChanges(&before, i)))
		}
	}
	c.announce(p, activityStatusDeleted, object{
		"deletedStatus": object{"name": found.Name},
		"link":          links,
		"change":        object{"field": "status", "new_value": formatID(substitute.ID)},
	})
	return found
}

// updateIssueType leaves no trace in the feed, and touches no issue.
func (c *call) updateIssueType() any {
	p := c.pathProject()
	found := lookUp(p.issueTypes, c.argID("id"), "issue type")
	if c.has("name") {
		found.Name = freeName(c, p.issueTypes, found.ID)
	}
	if c.has("color") {
		found.Color = c.text("color")
	}
	if c.has("templateSummary") {
		found.TemplateSummary = nullable(c.text("templateSummary"))
	}
	if c.has("templateDescription") {
		found.TemplateDescription = nullable(c.text("templateDescription"))
	}
	return found
}
