package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// facts are an answer, in a form that the two servers and the stand-in share. Their order does not count.
type facts []string

func fact(parts ...any) string {
	return strings.Join(mapped(parts, func(part any) string { return fmt.Sprint(part) }), " | ")
}

// Backlog's constants, which a model knows without a look-up.
const (
	pageSize       = 100
	normalPriority = 3
	closedStatus   = 4
	openFilter     = "statusId[]=1&statusId[]=2&statusId[]=3"
)

var (
	openStatuses = []int{1, 2, 3}
	spaceZone    = time.FixedZone("JST", 9*60*60)
)

const minuteLayout = "2006-01-02 15:04"

// The api types are Backlog's records, which Nulab's server passes on.

type apiNamed struct {
	ID, ProjectID int
	Name          string
	Items         []apiNamed // of a custom field
}

func (m *model) find(items []apiNamed, name string) apiNamed {
	m.t.Helper()
	index := slices.IndexFunc(items, func(item apiNamed) bool { return item.Name == name })
	if index < 0 {
		m.t.Fatalf("none of %v is called %s", items, name)
	}
	return items[index]
}

type apiIssue struct {
	ID, ParentIssueID                       int
	IssueKey, Summary, Description, DueDate string
	IssueType, Status, Priority, Assignee   apiNamed
	Milestone                               []apiNamed
	EstimatedHours                          float64
}

func (i apiIssue) row() string {
	day, _, _ := strings.Cut(i.DueDate, "T")
	return fact(i.IssueKey, i.Summary, i.IssueType.Name, i.Status.Name, i.Priority.Name, day)
}

func (i apiIssue) assignedRow() string { return fact(i.row(), i.Assignee.Name) }

type apiComment struct {
	Content     string
	CreatedUser apiNamed
	Created     time.Time
	ChangeLog   []struct{}
}

func (c apiComment) said() string {
	return fact(c.CreatedUser.Name, c.Created.In(spaceZone).Format(minuteLayout), c.Content)
}

type apiPullRequest struct {
	Summary, Description, Branch string
	Issue                        apiIssue
}

type apiActivity struct{ Created time.Time }

type apiWiki struct{ Content string }

// The our types are what backlog-mcp answers.

type ourIssue struct {
	Key, Summary, Description, Type, Status, Priority, Assignee string
	DueDate                                                     string `json:"due_date"`
}

func (i ourIssue) row() string {
	return fact(i.Key, i.Summary, i.Type, i.Status, i.Priority, i.DueDate)
}

func (i ourIssue) assignedRow() string { return fact(i.row(), i.Assignee) }

type ourComment struct{ By, At, Content string }

func (c ourComment) said() string { return fact(c.By, c.At, c.Content) }

type ourTable struct {
	Columns        []string
	EveryRow       map[string]any `json:"in_every_row"`
	Issues, Groups [][]any
}

// pick returns each row as a fact of these columns.
func (t ourTable) pick(columns ...string) facts {
	return mapped(slices.Concat(t.Issues, t.Groups), func(row []any) string {
		return fact(mapped(columns, func(column string) any {
			if index := slices.Index(t.Columns, column); index >= 0 && index < len(row) && row[index] != nil {
				return row[index]
			}
			return cmp.Or(t.EveryRow[column], "")
		})...)
	})
}
