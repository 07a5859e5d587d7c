package backlog

import (
	"context"
	"encoding/json"
	"net/url"
	"strconv"
	"time"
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

func (i *Issue) screen(c *screen) bool {
	return c.showsItem("/issues/"+strconv.FormatInt(i.ID, 10), i.ProjectID)
}

// CustomValue is a custom field's value in an issue.
type CustomValue struct {
	Item
	Type  FieldType       `json:"fieldTypeId"`
	Value json.RawMessage `json:"value"`
	// Other is the free text beside the options of a checkbox or radio field.
	Other string `json:"otherValue"`
}

// Options returns what is chosen in a field that has options.
func (v CustomValue) Options() []Item {
	var many []Item
	if json.Unmarshal(v.Value, &many) == nil {
		return many
	}
	var one Item
	if json.Unmarshal(v.Value, &one) == nil {
		return []Item{one}
	}
	return nil
}

// Text returns the value of a text, number or date field as Backlog takes it back, or "".
func (v CustomValue) Text(zone *time.Location) string { return v.Type.Text(v.Value, zone) }

// Text words a raw value or bound of a text, number or date field.
func (t FieldType) Text(raw json.RawMessage, zone *time.Location) string {
	var day Day
	if t == DateField && json.Unmarshal(raw, &day) == nil {
		return day.In(zone)
	}
	var text string
	if json.Unmarshal(raw, &text) == nil {
		return text
	}
	var number float64
	if json.Unmarshal(raw, &number) == nil {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return ""
}

// Attachment is a file on an issue, wiki page, document or pull request.
type Attachment struct {
	Item
	Size int64 `json:"size"`
}

// Comment is a comment on an issue or a pull request, or a record of changed fields.
type Comment struct {
	ID            int64       `json:"id"`
	Content       string      `json:"content"`
	Changes       []ChangeLog `json:"changeLog"`
	CreatedBy     User        `json:"createdUser"`
	Created       time.Time   `json:"created"`
	Updated       time.Time   `json:"updated"`
	Notifications []struct {
		User User `json:"user"`
	} `json:"notifications"`
	// FilePath and Position place an inline review comment.
	FilePath string    `json:"filePath"`
	Position LooseText `json:"position"`
}

func (c Comment) pageID() int64 { return c.ID }

// screen drops changes that name an issue of a hidden project, as a link's do.
func (c *Comment) screen(s *screen) bool {
	if !s.session.HidesProjects() {
		return true
	}
	var kept []ChangeLog
	for _, change := range c.Changes {
		if !s.namesHiddenIssue(change.Field, change.Old, change.New) {
			kept = append(kept, change)
		}
	}
	c.Changes = kept
	return true
}

// ChangeLog is one changed field, in display text.
type ChangeLog struct {
	Field string `json:"field"`
	Old   string `json:"originalValue"`
	New   string `json:"newValue"`
	// Custom is set when Field is a custom field's name.
	Custom *struct{} `json:"attributeInfo"`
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

// Issues returns one page of a search.
func (s *Session) Issues(ctx context.Context, query url.Values) (Page[Issue], error) {
	return getPage[Issue](ctx, s, "/issues", query)
}

// HasSearchesToSpare reports whether a search that may prove needless is
// affordable. On a free plan it never is, once Backlog has told its limit.
func (s *Session) HasSearchesToSpare() bool {
	const plenty = 100
	rate := s.client.limiter.search.current()
	if time.Now().After(rate.Reset) {
		rate.Remaining = rate.Limit
	}
	return rate.Limit == 0 || rate.Remaining >= plenty
}

// CountIssues counts the matches of a search.
func (s *Session) CountIssues(ctx context.Context, query url.Values) (int, error) {
	return getCount(ctx, s, "/issues/count", query)
}

// RelatedIssues returns the issues that are linked to one.
func (s *Session) RelatedIssues(ctx context.Context, ref string) ([]Issue, error) {
	return getList[Issue](ctx, s, Path("/issues/%s/relatedIssues", ref), nil)
}

// After is the query for a full page, oldest first, of a list that pages by id.
func After(id int64) url.Values {
	query := url.Values{"order": {"asc"}, "count": {strconv.Itoa(MaxPageSize)}}
	if id > 0 {
		query.Set("minId", strconv.FormatInt(id, 10))
	}
	return query
}

// Before is the query for a page, newest first, of a list that pages by id. Id 0 is its start.
func Before(id int64, count int) url.Values {
	query := url.Values{"order": {"desc"}, "count": {strconv.Itoa(count)}}
	if id > 0 {
		query.Set("maxId", strconv.FormatInt(id, 10))
	}
	return query
}

// IssueComments returns one page of an issue's comments.
func (s *Session) IssueComments(ctx context.Context, ref string, query url.Values) (Page[Comment], error) {
	return getPage[Comment](ctx, s, Path("/issues/%s/comments", ref), query)
}

// CountIssueComments counts an issue's comments.
func (s *Session) CountIssueComments(ctx context.Context, ref string) (int, error) {
	return getCount(ctx, s, Path("/issues/%s/comments/count", ref), nil)
}

// IssueComment returns one comment.
func (s *Session) IssueComment(ctx context.Context, ref string, id int64) (Comment, error) {
	return getItem[Comment](ctx, s, Path("/issues/%s/comments/%s", ref, id), nil)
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
