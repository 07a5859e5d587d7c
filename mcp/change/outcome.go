package change

import (
	"time"

	"backlog-mcp/backlog/record"
)

// Result says what became of a change.
type Result string

// The results.
const (
	NotTried Result = "not tried"
	Done     Result = "done"
	// Unchanged is an item that was already as asked.
	Unchanged Result = "unchanged"
	// AlreadyDone is a repeat of a change that an earlier call made.
	AlreadyDone Result = "already_done"
	// Partial is a change of which Backlog saved only a part.
	Partial Result = "partial"
	Failed  Result = "failed"
	// Unknown is a write that was sent and not answered. It is looked for in Backlog before it is sent again.
	Unknown Result = "unknown"
	// Denied is an item that the user left out.
	Denied Result = "denied"
	// Waiting and Running are items of a proposal or batch that is not finished.
	Waiting Result = "waiting"
	Running Result = "running"
)

// Outcome is what happened to one change.
type Outcome struct {
	Result Result `json:"result"`
	// At is when the write was sent, by Backlog's clock.
	At    time.Time `json:"at,omitzero"`
	Error string    `json:"error,omitempty"`

	// Saved is the item that was written or created. It is zero if no write of the item itself is known to be made.
	Saved record.Ref `json:"saved,omitzero"`
	// Key and URL are those of a new item.
	Key string `json:"key,omitempty"`
	URL string `json:"url,omitempty"`
	// Edits have the values that were really replaced and saved. While the result is Unknown, they are those that were sent.
	Edits []Edit `json:"edits,omitempty"`
	Links []Link `json:"links,omitempty"`
	// NotSaved names the fields that Backlog ignored or refused.
	NotSaved    []string `json:"not_saved,omitempty"`
	TextVersion string   `json:"text_version,omitempty"`
	Notes       []string `json:"notes,omitempty"`

	// Repeats is when an earlier call made the parts that were left out of this one.
	Repeats time.Time `json:"repeats,omitzero"`
	// Proposal is the earlier one that already holds a change that is Waiting or Running, at Index.
	Proposal string `json:"proposal,omitempty"`
	Index    int    `json:"index,omitempty"`
	// SeenMissing marks an Unknown write that a read straight afterwards did not show.
	SeenMissing bool `json:"seen_missing,omitempty"`
	// AfterID is the id of the last item of its kind that was created here before an Unknown create.
	AfterID int64 `json:"after_id,omitempty"`
}

// IsSettled reports whether nothing more will be tried. An Unknown without an
// Error is still on its way, or its process was killed.
func (o Outcome) IsSettled() bool {
	return o.Result != NotTried && (o.Result != Unknown || o.Error != "")
}

// WasSaved reports whether the item itself is known to have been written.
func (o Outcome) WasSaved() bool { return o.Saved != record.Ref{} }

// Inverse returns the change that takes back what was made of c. ok is false if nothing of it can be.
func (c Change) Inverse(made Outcome) (inverse Change, ok bool) {
	inverse = Change{Action: Update, Target: c.Target, Project: c.Project, AlsoIn: c.AlsoIn, Key: c.Key, Title: c.Title, URL: c.URL}
	sent := made.WasSaved() || made.Result == Unknown
	switch {
	case c.Action == Update:
		for _, edit := range made.Edits {
			back := Edit{Field: edit.Field, Before: edit.After, After: edit.Before, Guarded: true, Dropped: edit.Gained}
			inverse.Edits = append(inverse.Edits, back)
		}
		for _, link := range made.Links {
			link.Add = !link.Add
			inverse.Links = append(inverse.Links, link)
		}
		if sent && c.Comment != "" {
			inverse.Withdraw = &Posted{Text: c.Comment, At: made.At}
		}
	case c.Action == Create && c.Target.Kind == record.IssueComment && sent && !c.AsAsked:
		inverse.Target = record.IssueRef(c.Target.Parent)
		inverse.Withdraw = &Posted{ID: made.Saved.ID, Text: c.Value(record.CommentText).Text, At: made.At}
	}
	return inverse, !inverse.DoesNothing()
}

// Lasting is a part of a change that no undo takes back.
type Lasting string

// What stays after an undo.
const (
	LastingItem          Lasting = "item"
	LastingDeletion      Lasting = "deletion"
	LastingReadMark      Lasting = "read"
	LastingFiles         Lasting = "files"
	LastingNotifications Lasting = "notifications"
)

// Lasts returns the parts of what was made of c that stay after an undo.
func (c Change) Lasts(made Outcome) (parts []Lasting) {
	if !made.WasSaved() && made.Result != Unknown || c.AsAsked {
		return nil
	}
	switch {
	case c.Action == Create && c.Target.Kind != record.IssueComment:
		parts = append(parts, LastingItem)
	case c.Action == Delete:
		parts = append(parts, LastingDeletion)
	case c.Action == MarkRead:
		parts = append(parts, LastingReadMark)
	}
	if len(c.Files) > 0 {
		parts = append(parts, LastingFiles)
	}
	if len(c.Recipients.Names()) > 0 || c.Recipients.ByMail {
		parts = append(parts, LastingNotifications)
	}
	return parts
}
