// Package change describes a change to Backlog as plain data. Tools and scripts
// plan changes, the user reviews them, package commit makes them, and undo
// inverts them. Nothing here sends a request.
package change

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
)

// Action is what a change does to its target.
type Action string

// The actions. A new comment is a Create.
const (
	Create Action = "create"
	Update Action = "update"
	// Attach adds files to a wiki page or a document. Other items take theirs with a Create or Update.
	Attach   Action = "attach"
	Delete   Action = "delete"
	MarkRead Action = "mark_read"
)

// Change is everything that one call does to one item. It is stored as JSON, so
// a new shape needs a new version of package proposal's format.
type Change struct {
	Action Action     `json:"action"`
	Target record.Ref `json:"target"`
	// Project is the one that changes. It is zero for a change to the space or the user's inbox.
	Project Project `json:"project,omitzero"`
	// AlsoIn are other projects in which the change shows. Their access levels count too.
	AlsoIn []Project `json:"also_in,omitempty"`
	// Key names the item, as "APP-3" does. A comment has the key of what it is on, and a new item may have none.
	Key   string `json:"key,omitempty"`
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty"`

	// Edits include fields that already had their value when the change was planned.
	// For a Delete they hold the item as the user is shown it.
	Edits []Edit `json:"edits,omitempty"`
	// Comment goes with an Update of an issue.
	Comment    string     `json:"comment,omitempty"`
	Recipients Recipients `json:"recipients,omitzero"`
	Files      []File     `json:"files,omitempty"`
	Links      []Link     `json:"links,omitempty"`
	// Withdraw is a comment that an undo takes back.
	Withdraw *Posted `json:"withdraw,omitempty"`
	// Updated is when an issue that is to be deleted last changed.
	Updated time.Time `json:"updated,omitzero"`

	// AlwaysAsk is for changes that need the user's approval at every access level.
	AlwaysAsk bool `json:"always_ask,omitempty"`
	// Private marks a change that was read from a file outside the allowed folders. No report names it until it is made.
	Private bool `json:"private,omitempty"`
	// AsAsked marks a Create or MarkRead that is needless, because the item is already so.
	AsAsked bool `json:"as_asked,omitempty"`
	// Clash is why the change cannot be made on what Backlog holds. It is no error for a
	// repeat, which finds what its first call left, so package commit decides whether to report it.
	Clash error `json:"-"`
	// Again makes the change even if it repeats a recent one.
	Again bool `json:"again,omitempty"`
	// Notes tell the model what it may not expect.
	Notes []string `json:"notes,omitempty"`
	// Duplicates are issues that a new one is much like, each as its key and summary.
	Duplicates []string `json:"duplicates,omitempty"`
}

// MaxPerCall is the most changes that one call, or one send of a script, may make.
const MaxPerCall = 1000

// CheckCount fails for more than MaxPerCall items.
func CheckCount(items int) error {
	if items > MaxPerCall {
		return backlog.Errorf(backlog.BadInput,
			"One call changes at most %d items, and this one has %d. Split the work into several calls.", MaxPerCall, items)
	}
	return nil
}

// Project is a project as a change remembers it.
type Project struct {
	ID  int64  `json:"id"`
	Key string `json:"key"`
}

// In returns the Project of a Backlog project.
func In(project backlog.Project) Project { return Project{project.ID, project.Key} }

// Backlog returns the project as the access settings take it.
func (p Project) Backlog() backlog.Project { return backlog.Project{ID: p.ID, Key: p.Key} }

// Recipients are the people whom a change notifies.
type Recipients struct {
	// Named were given as arguments, and Mentioned were written as @Name in a text.
	Named     []backlog.Item `json:"named,omitempty"`
	Mentioned []backlog.Item `json:"mentioned,omitempty"`
	// Tagged says whom Backlog's own tags in a text notify, such as <@project>.
	Tagged []string `json:"tagged,omitempty"`
	ByMail bool     `json:"by_mail,omitempty"`
}

// People returns those whom the request has to name.
func (r Recipients) People() []backlog.Item {
	return backlog.Distinct(slices.Concat(r.Named, r.Mentioned))
}

// Names returns everyone who is notified by name or by tag.
func (r Recipients) Names() []string { return append(backlog.Names(r.People()), r.Tagged...) }

// File is a local file to attach. It is read when the change is planned, so the
// bytes that the user approves are the bytes that leave.
type File struct {
	Name string `json:"name"`
	// Path is where the file really was, past any links.
	Path   string `json:"path"`
	Size   int    `json:"size"`
	Digest string `json:"digest"`
	// Data is nil in a stored change, which keeps the bytes in a file of their own.
	Data []byte `json:"-"`
}

// Digest names some bytes.
func Digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Link is a related issue that is added or removed.
type Link struct {
	// Issue has the other issue's id and key.
	Issue   backlog.Item `json:"issue"`
	Summary string       `json:"summary,omitempty"`
	Add     bool         `json:"add,omitempty"`
	// AsAsked marks a link that was already so when the change was planned.
	AsAsked bool `json:"as_asked,omitempty"`
}

// Posted is a comment that a change added to an issue.
type Posted struct {
	// ID is 0 for a comment that came with an update, since Backlog gives no id for those. At then finds it.
	ID   int64     `json:"id,omitempty"`
	Text string    `json:"text"`
	At   time.Time `json:"at,omitzero"`
}

// NewIssueID stands for the id of the issue that the change at this index of the
// same list will create. No real id is negative.
func NewIssueID(index int) int64 { return -int64(index) - 1 }

// CreatorOf returns the index of the change that creates the issue with this id, if it is still to be made.
func CreatorOf(issueID int64) (index int, isNew bool) { return int(-issueID - 1), issueID < 0 }

// WithIssueIDs returns the change with each id from NewIssueID replaced.
func (c Change) WithIssueIDs(replace func(creator int) int64) Change {
	resolve := func(id *int64) {
		if creator, isNew := CreatorOf(*id); isNew {
			*id = replace(creator)
		}
	}
	resolve(&c.Target.ID)
	resolve(&c.Target.Parent)
	c.Links, c.Edits = slices.Clone(c.Links), slices.Clone(c.Edits)
	for i := range c.Links {
		resolve(&c.Links[i].Issue.ID)
	}
	for i, edit := range c.Edits {
		if edit.Field == record.ParentIssue && len(edit.After.Choices) == 1 {
			c.Edits[i].After.Choices = slices.Clone(edit.After.Choices)
			resolve(&c.Edits[i].After.Choices[0].ID)
		}
	}
	return c
}

// Projects returns every project whose access level counts.
func (c Change) Projects() []Project {
	projects := []Project{c.Project}
	for _, other := range c.AlsoIn {
		if !slices.Contains(projects, other) {
			projects = append(projects, other)
		}
	}
	return projects
}

// NeedsApproval reports whether the user is asked even at the level write, and during a 15-minute grant.
func (c Change) NeedsApproval() bool { return c.AlwaysAsk || c.Action == Delete }

// DoesNothing reports whether Backlog, as it was read, is already as the change asks.
func (c Change) DoesNothing() bool {
	changesLink := slices.ContainsFunc(c.Links, func(link Link) bool { return !link.AsAsked })
	return !c.Saves() && !changesLink && c.Withdraw == nil
}

// Saves reports whether the item itself is written, and not only its links.
func (c Change) Saves() bool {
	if c.Action != Update && c.Action != Attach {
		return !c.AsAsked
	}
	return c.Comment != "" || len(c.Files) > 0 || slices.ContainsFunc(c.Edits, Edit.Changes)
}

// Value returns what the change puts in a field.
func (c Change) Value(field record.Field) record.Value {
	for _, edit := range c.Edits {
		if edit.Field.Param == field.Param {
			return edit.After
		}
	}
	return record.Value{}
}
