package demo

import (
	"slices"
	"strconv"
	"strings"
)

const (
	maxDescription = 100_000
	maxRelated     = 50
)

type issue struct {
	ident
	ProjectID      int64       `json:"projectId"`
	IssueKey       string      `json:"issueKey"`
	KeyID          int64       `json:"keyId"`
	IssueType      *issueType  `json:"issueType"`
	Summary        string      `json:"summary"`
	Description    string      `json:"description"`
	Resolution     *named      `json:"resolution"`
	Priority       *named      `json:"priority"`
	Status         *status     `json:"status"`
	Assignee       *user       `json:"assignee"`
	Category       []*category `json:"category"`
	Versions       []*version  `json:"versions"`
	Milestone      []*version  `json:"milestone"`
	StartDate      nullable    `json:"startDate"`
	DueDate        nullable    `json:"dueDate"`
	EstimatedHours *float64    `json:"estimatedHours"`
	ActualHours    *float64    `json:"actualHours"`
	ParentIssueID  *int64      `json:"parentIssueId"`
	audit
	CustomFields      []customValue `json:"customFields"`
	Attachments       []*attachment `json:"attachments"`
	SharedFiles       []*sharedFile `json:"sharedFiles"`
	ExternalFileLinks [0]object     `json:"externalFileLinks"`
	Stars             []*star       `json:"stars"`

	project  *project
	parent   *issue
	children []*issue
	related  []*issue
	comments []*comment

	duplicateOf *issue // of generated issues only
}

// issueView is an issue with the fields that only some endpoints add.
type issueView struct {
	*issue
	ChildIssueSummary object `json:"childIssueSummary,omitempty"`
	Type              string `json:"type,omitempty"`
}

func (c *call) expanded(i *issue) issueView {
	if !slices.Contains(c.params["expand[]"], "childIssueSummary") {
		return issueView{issue: i}
	}
	closed := where(i.children, func(child *issue) bool { return child.Status.ID == statusClosed })
	return issueView{issue: i, ChildIssueSummary: object{"total": len(i.children), "closed": len(closed)}}
}

func asRelated(i *issue) issueView { return issueView{issue: i, Type: "RELATES"} }

func (c *call) seesIssue(i *issue) bool { return c.joined(i.project) }

func (c *call) issueNamed(idOrKey string) *issue {
	i := c.findIssue(idOrKey)
	if i == nil || !c.seesIssue(i) {
		panic(notFound("issue"))
	}
	return i
}

func (s *space) findIssue(idOrKey string) *issue {
	projectKey, number, isKey := strings.Cut(idOrKey, "-")
	if !isKey {
		id, _ := strconv.ParseInt(idOrKey, 10, 64)
		return s.issuesByID[id]
	}
	for _, p := range s.projects {
		if p.ProjectKey == projectKey {
			return p.issuesByNumber[number]
		}
	}
	return nil
}

func (c *call) pathIssue() *issue { return c.issueNamed(c.arg("issue")) }

// formIssue takes an id only, and gives nil for an empty parameter.
func (c *call) formIssue(name string) *issue {
	if c.text(name) == "" {
		return nil
	}
	return c.issueNamed(formatID(c.id(name)))
}

func (c *call) getIssue() any { return c.expanded(c.pathIssue()) }

func (c *call) getParticipants() any {
	i := c.pathIssue()
	return where(c.users, func(u *user) bool {
		commented := slices.ContainsFunc(i.comments, func(m *comment) bool { return m.CreatedUser == u })
		return u == i.CreatedUser || u == i.Assignee || commented
	})
}

func (c *call) getRelatedIssues() any {
	return convert(where(c.pathIssue().related, c.seesIssue), asRelated)
}

func (c *call) addRelatedIssue() any {
	i, target := c.pathIssue(), c.formIssue("targetIssueId")
	if target != i && !slices.Contains(i.related, target) {
		if max(len(i.related), len(target.related)) >= maxRelated {
			panic(overflow("related issues"))
		}
		i.related, target.related = append(i.related, target), append(target.related, i)
	}
	return asRelated(target)
}

func (c *call) removeRelatedIssue() any {
	i := c.pathIssue()
	target := lookUp(where(i.related, c.seesIssue), c.argID("id"), "related issue")
	i.related, target.related = without(i.related, target), without(target.related, i)
	return asRelated(target)
}

// depth counts the issue's ancestors.
func (i *issue) depth() int {
	if i.parent == nil {
		return 0
	}
	return i.parent.depth() + 1
}

// height counts the levels below the issue.
func (i *issue) height() int {
	height := 0
	for _, child := range i.children {
		height = max(height, child.height()+1)
	}
	return height
}

func (i *issue) key() string {
	if i == nil {
		return ""
	}
	return i.IssueKey
}

func (i *issue) activity() object {
	return object{"id": i.ID, "key_id": i.KeyID, "summary": i.Summary, "description": i.Description}
}
