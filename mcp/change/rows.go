package change

import (
	"fmt"
	"strings"

	"backlog-mcp/backlog/record"
)

// Row is one thing that a change does, in names and not ids. The Review page, the
// review command and the Activity page all show these, so what is shown is what is sent.
type Row struct {
	// Name is a field's name, or one of the constants below.
	Name string `json:"name"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
	// Long marks a text that is best shown as a diff.
	Long bool `json:"long,omitempty"`
	// Relative marks a New that is worked out again from the field's value when the change is made.
	// How says it in short, as "+2", for all but texts.
	Relative bool   `json:"relative,omitempty"`
	How      string `json:"how,omitempty"`
}

// The names of rows that are not fields.
const (
	CommentRow   = "comment"
	WithdrawnRow = "withdrawn"
	RelatedRow   = "related"
	FileRow      = "file"
	NotifyRow    = "notify"
	MailRow      = "mail_notify"
	ReadRow      = "read"
)

// Rows returns all that a change would do.
func (c Change) Rows() []Row {
	var rows []Row
	for _, edit := range c.Edits {
		if edit.Changes() {
			rows = append(rows, edit.Row())
		}
	}
	if c.Action == MarkRead {
		rows = append(rows, Row{Name: ReadRow, Old: "false", New: "true"})
	}
	if c.Comment != "" {
		rows = append(rows, Row{Name: CommentRow, New: c.Comment, Long: true})
	}
	if c.Withdraw != nil {
		rows = append(rows, Row{Name: WithdrawnRow, Old: c.Withdraw.Text, Long: true})
	}
	for _, link := range c.Links {
		if !link.AsAsked {
			rows = append(rows, link.Row())
		}
	}
	for _, file := range c.Files {
		rows = append(rows, Row{Name: FileRow, New: fmt.Sprintf("%s (%d bytes)", file.Path, file.Size)})
	}
	if names := c.Recipients.Names(); len(names) > 0 {
		rows = append(rows, Row{Name: NotifyRow, New: strings.Join(names, ", ")})
	}
	if c.Recipients.ByMail {
		rows = append(rows, Row{Name: MailRow, New: "true"})
	}
	return rows
}

// AsMade returns the change with the values that were really replaced and saved.
func (c Change) AsMade(made Outcome) Change {
	if c.Action == Update {
		c.Edits = made.Edits
	}
	if made.Key != "" {
		c.Key = made.Key
	}
	if made.URL != "" {
		c.URL = made.URL
	}
	c.Links = made.Links
	return c
}

// Row words the edit.
func (e Edit) Row() Row {
	row := Row{Name: e.Field.Name, Old: e.Field.Words(e.Before), New: e.Field.Words(e.After), Long: e.Field.Type == record.LongText}
	if e.Adjust != nil {
		row.Relative, row.How = true, e.Adjust.Words(e.Field)
	}
	return row
}

// Row words the link.
func (l Link) Row() Row {
	other := strings.TrimSpace(l.Issue.Name + " " + l.Summary)
	if l.Add {
		return Row{Name: RelatedRow, New: other}
	}
	return Row{Name: RelatedRow, Old: other}
}

// Label names the item, as "APP-3 Login fails" does.
func (c Change) Label() string { return strings.TrimSpace(c.Key + " " + c.Title) }
