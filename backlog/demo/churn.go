package demo

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"
)

// RandomChange has a colleague make one change in a project, and says what it was.
// The same seed gives the same changes. They cover what a copy of the space must follow, shown in the feed or not:
// issues, comments, bulk updates, pages, deletions and renamed settings. Keys, members and the feed's length are left alone.
func (s *Server) RandomChange(random *rand.Rand, projectID int64) string {
	const attempts = 1000
	for range attempts {
		var made string
		err := s.As(AdminID).act(func(c *call) error {
			p := lookUp(c.projects, projectID, "project")
			made = (&churn{call: c, random: random, project: p}).changeSomething()
			return nil
		})
		// Backlog refuses some, such as an update that changes nothing. Another is drawn then.
		if err == nil && made != "" {
			return made
		}
	}
	return ""
}

// churn is one random change in the making. Each of its steps returns what it did, or "" if it found nothing to act on.
type churn struct {
	*call
	random  *rand.Rand
	project *project
	issues  []*issue
}

func (c *churn) changeSomething() string {
	c.caller = oneOf(c.random, c.project.members)
	c.issues = where(c.space.issues, func(i *issue) bool { return i.project == c.project })
	if len(c.issues) == 0 {
		return c.createIssue()
	}
	steps := []struct {
		percent int
		run     func() string
	}{
		{35, c.editIssue}, {18, c.commentOnIssue}, {9, c.createIssue}, {4, c.removeIssue}, {5, c.updateSeveral},
		{8, c.rewriteComment}, {6, c.removeComment}, {6, c.changeWiki}, {5, c.changeDocument}, {4, c.changeSetting},
	}
	roll := c.random.IntN(100)
	for _, step := range steps {
		roll -= step.percent
		if roll < 0 {
			return step.run()
		}
	}
	return ""
}

func oneOf[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// send makes the request and describes it.
func (c *churn) send(method, path string, fields ...string) string {
	c.request(method, path, fields...)
	return fmt.Sprint(c.caller.Name, ": ", method, " ", path, " ", fields)
}

func (c *churn) anyIssue() *issue { return oneOf(c.random, c.issues) }

// text ends in a number, so that no two are alike.
func (c *churn) text() string {
	return fmt.Sprintf("%s（%d）", oneOf(c.random, bulkRemarks), c.random.IntN(1_000_000))
}

func (c *churn) name() string { return fmt.Sprintf("名称%d", c.random.IntN(1_000_000)) }

// anyID is the id of one of the choices, or "" if there are none.
func anyID[T identified](random *rand.Rand, choices []T) string {
	if len(choices) == 0 {
		return ""
	}
	return formatID(oneOf(random, choices).identity())
}

func (c *churn) anyField() string {
	p := c.project
	due := c.now.AddDate(0, 0, c.random.IntN(90)-30).Format(time.DateOnly)
	return oneOf(c.random, []string{
		"statusId=" + anyID(c.random, p.statuses),
		"statusId=" + anyID(c.random, p.statuses),
		"statusId=" + formatID(statusClosed),
		"assigneeId=" + anyID(c.random, p.members),
		"assigneeId=",
		"priorityId=" + anyID(c.random, c.priorities),
		"issueTypeId=" + anyID(c.random, p.issueTypes),
		"milestoneId[]=" + anyID(c.random, p.versions),
		"categoryId[]=" + anyID(c.random, p.categories),
		"dueDate=" + due,
		"dueDate=",
		fmt.Sprint("actualHours=", float64(c.random.IntN(80))/4),
		fmt.Sprint("estimatedHours=", c.random.IntN(20)),
	})
}

func (c *churn) createIssue() string {
	fields := []string{"description=" + c.text()}
	for _, field := range c.project.customFields {
		if field.Required && len(field.Items) > 0 {
			fields = append(fields, field.parameter()+"="+anyID(c.random, field.Items))
		}
	}
	if c.random.IntN(4) == 0 {
		fields = append(fields, "actualHours=1.5")
	}
	return c.caller.Name + ": created " + c.addSimpleIssue(c.project, c.text(), fields...).IssueKey
}

func (c *churn) editIssue() string {
	fields := []string{c.anyField()}
	switch c.random.IntN(10) {
	case 0:
		fields = append(fields, "summary="+c.text())
	case 1:
		fields = append(fields, "description="+c.text())
	case 2:
		fields = append(fields, "parentIssueId="+anyID(c.random, c.issues))
	case 3, 4:
		fields = append(fields, "comment="+c.text())
	}
	return c.send(http.MethodPatch, "/issues/"+c.anyIssue().IssueKey, fields...)
}

func (c *churn) removeIssue() string {
	return c.send(http.MethodDelete, "/issues/"+c.anyIssue().IssueKey)
}

func (c *churn) updateSeveral() string {
	first := c.random.IntN(len(c.issues))
	issues := c.issues[first:min(first+2+c.random.IntN(6), len(c.issues))]
	field := c.anyField()
	c.params = formOf([]string{field})
	c.bulkUpdate(issues)
	return fmt.Sprint(c.caller.Name, ": bulk update of ", convert(issues, (*issue).key), " ", field)
}

func (c *churn) commentOnIssue() string {
	text := c.text()
	if c.random.IntN(3) == 0 {
		text = mention(oneOf(c.random, c.project.members)) + " " + text
	}
	return c.send(http.MethodPost, "/issues/"+c.anyIssue().IssueKey+"/comments", "content="+text)
}

// ownComment picks a comment with text, and acts as its author from then on.
func (c *churn) ownComment() (path string, found bool) {
	i := c.anyIssue()
	written := where(i.comments, func(m *comment) bool { return m.Content != "" })
	if len(written) == 0 {
		return "", false
	}
	m := oneOf(c.random, written)
	c.caller = m.CreatedUser
	return commentPath(i.IssueKey, m.ID), true
}

func (c *churn) rewriteComment() string {
	path, found := c.ownComment()
	if !found {
		return ""
	}
	return c.send(http.MethodPatch, path, "content="+c.text())
}

func (c *churn) removeComment() string {
	path, found := c.ownComment()
	if !found {
		return ""
	}
	return c.send(http.MethodDelete, path)
}

func (c *churn) changeWiki() string {
	pages := c.wikisOf(c.project)
	roll := c.random.IntN(6)
	if roll < 2 || len(pages) == 0 {
		return c.send(http.MethodPost, "/wikis", "projectId="+formatID(c.project.ID), "name="+c.name(), "content="+c.text())
	}
	path := "/wikis/" + anyID(c.random, pages)
	switch roll {
	case 2:
		return c.send(http.MethodDelete, path)
	case 3:
		return c.send(http.MethodPatch, path, "name="+c.name())
	}
	return c.send(http.MethodPatch, path, "content="+c.text())
}

func (c *churn) changeDocument() string {
	documents := c.documentsOf(c.project, false)
	roll := c.random.IntN(6)
	if roll < 2 || len(documents) == 0 {
		return c.send(http.MethodPost, "/documents", "projectId="+formatID(c.project.ID), "title="+c.name(), "content="+c.text())
	}
	path := "/documents/" + oneOf(c.random, documents).ID
	switch roll {
	case 2:
		c.caller = c.userByID(AdminID)
		return c.send(http.MethodDelete, path)
	case 3:
		return c.send(http.MethodPatch, path, "title="+c.name())
	}
	return c.send(http.MethodPatch, path+"/content", "content="+c.text())
}

func (c *churn) changeSetting() string {
	c.caller = c.userByID(AdminID)
	p := c.project
	path := "/projects/" + p.ProjectKey
	custom := slices.DeleteFunc(slices.Clone(p.statuses), func(s *status) bool { return s.ID <= statusClosed })
	switch c.random.IntN(9) {
	case 0:
		return c.send(http.MethodPost, path+"/statuses", "name="+c.name(), "color=#3b9dbd")
	case 1, 2:
		return c.send(http.MethodPatch, path+"/statuses/"+anyID(c.random, custom), "name="+c.name())
	case 3:
		return c.send(http.MethodDelete, path+"/statuses/"+anyID(c.random, custom), "substituteStatusId=2")
	case 4:
		return c.send(http.MethodPatch, path+"/issueTypes/"+anyID(c.random, p.issueTypes), "name="+c.name())
	case 5:
		return c.send(http.MethodPatch, path+"/categories/"+anyID(c.random, p.categories), "name="+c.name())
	case 6:
		return c.send(http.MethodPost, path+"/versions", "name="+c.name())
	case 7:
		return c.send(http.MethodDelete, path+"/versions/"+anyID(c.random, p.versions))
	}
	return c.send(http.MethodPatch, path+"/versions/"+anyID(c.random, p.versions), "name="+c.name())
}
