package demo

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Actor is a person who changes the space behind the back of the client under test.
// Their requests are not recorded, delayed, limited or faulted, but Backlog's rules hold:
// a refusal is returned as an error. Fields are the API's parameters, as in "statusId=4".
type Actor struct {
	server *Server
	userID int64
}

// As returns the user with this id. AdminID is a member of every project.
func (s *Server) As(userID int64) Actor { return Actor{s, userID} }

// Do makes any request of the API, and returns the JSON of its reply.
func (a Actor) Do(method, path string, fields ...string) (body []byte, err error) {
	err = a.act(func(c *call) error {
		body, err = json.Marshal(c.request(method, path, fields...))
		return err
	})
	return body, err
}

// AddIssue creates an issue of the project's first type, unless the fields name another.
func (a Actor) AddIssue(projectKey, summary string, fields ...string) (key string, err error) {
	err = a.act(func(c *call) error {
		key = c.addSimpleIssue(c.projectNamed(projectKey), summary, fields...).IssueKey
		return nil
	})
	return key, err
}

// Update changes an issue.
func (a Actor) Update(issueKey string, fields ...string) error {
	return a.send(http.MethodPatch, "/issues/"+issueKey, fields...)
}

// BulkUpdate changes issues of one project as Backlog's web page does:
// each gets a change log, and the feed gets one entry of type 14.
func (a Actor) BulkUpdate(issueKeys []string, fields ...string) error {
	return a.act(func(c *call) error {
		c.params = formOf(fields)
		c.bulkUpdate(convert(issueKeys, c.issueNamed))
		return nil
	})
}

// DeleteIssue deletes an issue.
func (a Actor) DeleteIssue(issueKey string) error {
	return a.send(http.MethodDelete, "/issues/"+issueKey)
}

// Comment adds a comment. Mention gives the tag that notifies someone.
func (a Actor) Comment(issueKey, text string) (id int64, err error) {
	err = a.act(func(c *call) error {
		id = c.request(http.MethodPost, "/issues/"+issueKey+"/comments", "content="+text).(*comment).ID
		return nil
	})
	return id, err
}

// Mention is the tag that notifies a user from a text.
func Mention(userID int64) string { return "<@U" + formatID(userID) + ">" }

// EditComment changes the actor's own comment, which shows nowhere but in its thread.
func (a Actor) EditComment(issueKey string, id int64, text string) error {
	return a.send(http.MethodPatch, commentPath(issueKey, id), "content="+text)
}

// DeleteComment deletes the actor's own comment, which shows nowhere but in its thread.
func (a Actor) DeleteComment(issueKey string, id int64) error {
	return a.send(http.MethodDelete, commentPath(issueKey, id))
}

// RenameStatus needs an administrator. The feed does not show it, and change logs keep the old name.
func (a Actor) RenameStatus(projectKey, oldName, newName string) error {
	return a.act(func(c *call) error {
		statuses := c.projectNamed(projectKey).statuses
		at := slices.IndexFunc(statuses, func(s *status) bool { return s.Name == oldName })
		if at < 0 {
			return notFound("status")
		}
		c.request(http.MethodPatch, "/projects/"+projectKey+"/statuses/"+formatID(statuses[at].ID), "name="+newName)
		return nil
	})
}

// RenameProjectKey needs an administrator. Every issue gets a new key, and the feed does not show it.
func (a Actor) RenameProjectKey(oldKey, newKey string) error {
	return a.send(http.MethodPatch, "/projects/"+oldKey, "key="+newKey)
}

// IgnoreHours needs an administrator. It switches the project's charts off,
// after which writes drop hours and start dates without a word.
func (a Actor) IgnoreHours(projectKey string) error {
	return a.send(http.MethodPatch, "/projects/"+projectKey, "chartEnabled=false")
}

// AddMember needs an administrator.
func (a Actor) AddMember(projectKey string, userID int64) error {
	return a.send(http.MethodPost, "/projects/"+projectKey+"/users", "userId="+formatID(userID))
}

// RemoveMember needs an administrator. With MyID, the client under test leaves the project.
func (a Actor) RemoveMember(projectKey string, userID int64) error {
	return a.send(http.MethodDelete, "/projects/"+projectKey+"/users", "userId="+formatID(userID))
}

// DropActivities removes all but the newest entries from the feed, as Backlog does in time.
func (s *Server) DropActivities(keep int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.space.activities = newest(s.space.activities, keep)
}

func (a Actor) send(method, path string, fields ...string) error {
	_, err := a.Do(method, path, fields...)
	return err
}

// act runs a step with the space locked for writing, and turns a refusal into an error.
func (a Actor) act(step func(*call) error) (err error) {
	a.server.mu.Lock()
	defer a.server.mu.Unlock()
	defer a.server.space.lastSearch.forget()
	defer onRefusal(func(refused *apiError) { err = refused })
	return step(a.server.newCall(a.userID))
}

// request runs one of the API's handlers, and returns what it would send.
func (c *call) request(method, path string, fields ...string) any {
	_, result := c.dispatch(directRequest(method, path, formOf(fields)))
	return result
}

func (c *call) addSimpleIssue(p *project, summary string, fields ...string) *issue {
	// The first value of a parameter counts, so the defaults go last.
	defaults := []string{
		"projectId=" + formatID(p.ID), "summary=" + summary,
		"issueTypeId=" + formatID(p.issueTypes[0].ID), "priorityId=" + formatID(priorityNormal),
	}
	return c.request(http.MethodPost, "/issues", slices.Concat(fields, defaults)...).(*issue)
}

func commentPath(issueKey string, id int64) string {
	return "/issues/" + issueKey + "/comments/" + formatID(id)
}

func formOf(fields []string) url.Values {
	values := url.Values{}
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		values.Add(name, value)
	}
	return values
}
