package backlog

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog/text"
)

// Audit says who made and last changed something. Nobody is the zero User.
type Audit struct {
	CreatedBy User      `json:"createdUser"`
	Created   time.Time `json:"created"`
	UpdatedBy User      `json:"updatedUser"`
	Updated   time.Time `json:"updated"`
}

// Issue is a Backlog issue. An unset assignee or priority has id 0.
type Issue struct {
	ID             int64         `json:"id"`
	ProjectID      int64         `json:"projectId"`
	Key            string        `json:"issueKey"`
	Summary        string        `json:"summary"`
	Description    string        `json:"description"`
	Type           IssueType     `json:"issueType"`
	Status         Status        `json:"status"`
	Priority       Priority      `json:"priority"`
	Resolution     *Resolution   `json:"resolution"`
	Assignee       User          `json:"assignee"`
	Categories     []Item        `json:"category"`
	Versions       []Version     `json:"versions"`
	Milestones     []Version     `json:"milestone"`
	StartDate      Day           `json:"startDate"`
	DueDate        Day           `json:"dueDate"`
	EstimatedHours *float64      `json:"estimatedHours"`
	ActualHours    *float64      `json:"actualHours"`
	ParentID       int64         `json:"parentIssueId"`
	CustomFields   []CustomValue `json:"customFields"`
	Attachments    []Attachment  `json:"attachments"`
	SharedFiles    []SharedFile  `json:"sharedFiles"`
	// Children is set only by IssueWithChildCount, and not by every Backlog.
	Children *struct {
		Total int `json:"total"`
	} `json:"childIssueSummary"`
	Audit
}

// Identity implements Named. An issue goes by its key.
func (i Issue) Identity() (int64, string) { return i.ID, i.Key }

// TextVersion returns the token that a write needs to replace the description or a text area.
// An empty text area counts for nothing, so adding a field to the project changes no token.
func (i Issue) TextVersion() string {
	fields := slices.SortedFunc(slices.Values(i.CustomFields), func(a, b CustomValue) int { return cmp.Compare(a.ID, b.ID) })
	texts := []string{i.Description}
	for _, field := range fields {
		if content := field.Text(time.UTC); field.Type == TextAreaField && content != "" {
			texts = append(texts, strconv.FormatInt(field.ID, 10), content)
		}
	}
	return text.Version(texts...)
}

func (i *Issue) screen(c *screen) bool {
	c.session.client.issueIDs.note(i.Key, i.ID)
	return c.showsItem("/issues/"+strconv.FormatInt(i.ID, 10), i.ProjectID)
}

// Attachment is a file on an issue, wiki page, document or pull request.
type Attachment struct {
	Item
	Size      int64     `json:"size"`
	CreatedBy User      `json:"createdUser"`
	Created   time.Time `json:"created"`
}

// Issue returns the issue with a key or id from IssueRef.
func (s *Session) Issue(ctx context.Context, ref string) (Issue, error) {
	return getItem[Issue](ctx, s, Path("/issues/%s", ref), nil)
}

// IssueWithChildCount is Issue with Children set, where the space knows how.
func (s *Session) IssueWithChildCount(ctx context.Context, ref string) (Issue, error) {
	issue, err := getItem[Issue](ctx, s, Path("/issues/%s", ref), url.Values{"expand[]": {"childIssueSummary"}})
	if KindOf(err) == Rejected {
		// On-premise releases can be older than the parameter.
		return s.Issue(ctx, ref)
	}
	return issue, err
}

// RelatedIssues returns the issues that are linked to one.
func (s *Session) RelatedIssues(ctx context.Context, ref string) ([]Issue, error) {
	related, err := getList[Issue](ctx, s, Path("/issues/%s/relatedIssues", ref), nil)
	if errors.Is(err, ErrUnsupported) {
		return nil, nil // a host from before 2026 links no issues
	}
	return related, err
}

// IssueKeyOf returns the key of the issue with an id. Keys are cached briefly,
// which spares the second round trip for an issue's parent.
func (s *Session) IssueKeyOf(ctx context.Context, id int64) (string, error) {
	path := Path("/issues/%s", id)
	issue, err := cached[struct {
		Key       string `json:"issueKey"`
		ProjectID int64  `json:"projectId"`
	}](ctx, s, path, false)
	if err != nil {
		return "", err
	}
	screen, err := s.newScreen(ctx)
	if err != nil {
		return "", err
	}
	if !screen.showsID(issue.ProjectID) {
		return "", missing(Hidden, path)
	}
	return issue.Key, nil
}
