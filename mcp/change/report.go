package change

import (
	"cmp"
	"slices"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
)

const (
	maxNotes      = 10
	longestRemark = 400
	longestTitle  = 60
	// longestValue caps a value or diff in a report, since the model wrote it and has no need to read it back.
	longestValue = 400
)

// Report tells the caller what became of each change, in order.
type Report struct {
	// ID is that of the proposal that holds the changes.
	ID    string
	Items []Item
	// Stopped says why the rest of a batch was not tried.
	Stopped string
	Notes   []string
	// Ungrouped keeps one entry for each item, for a script that reads them.
	Ungrouped bool
}

// Item is one line of a Report.
type Item struct {
	Key string `json:"key,omitempty"`
	// Place, counted from 1, and Summary stand for the key of an item that was not made.
	Place   int    `json:"item,omitempty"`
	Summary string `json:"summary,omitempty"`
	// ID is that of a new comment, wiki page, milestone or category.
	ID     int64  `json:"id,omitempty"`
	URL    string `json:"url,omitempty"`
	Result Result `json:"result"`
	// AlreadyDone is when an earlier call made what this one left out.
	AlreadyDone string        `json:"already_done,omitempty"`
	Proposal    string        `json:"proposal,omitempty"`
	Changes     []FieldChange `json:"changes,omitempty"`
	NotSaved    []string      `json:"not_saved,omitempty"`
	// TextVersion, or Version for a page, lets the text that was just written be replaced.
	TextVersion string   `json:"text_version,omitempty"`
	Version     string   `json:"version,omitempty"`
	Duplicates  []string `json:"possible_duplicates,omitempty"`
	Error       string   `json:"error,omitempty"`
}

// FieldChange is what one field was and is. A long text has Diff alone.
type FieldChange struct {
	Field string `json:"field"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
	Diff  string `json:"diff,omitempty"`
}

// Add reports on one more change.
func (r *Report) Add(c Change, o Outcome, zone *time.Location) {
	item := Item{
		Key: cmp.Or(o.Key, c.Key), URL: o.URL, Result: o.Result, AlreadyDone: backlog.FormatTime(o.Repeats, zone),
		Proposal: o.Proposal, NotSaved: o.NotSaved, Error: o.Error,
	}
	if o.Result == Unknown {
		item.AlreadyDone = ""
	}
	kind := c.Target.Kind
	if c.Action == Create && kind != record.Issue && kind != record.PullRequest {
		item.ID = o.Saved.ID
	}
	if o.WasSaved() && c.Action != Delete && kind != record.Issue && kind != record.Watching {
		item.URL = cmp.Or(o.URL, c.URL)
	}
	if kind == record.Wiki || kind == record.Document {
		item.Version = o.TextVersion
	} else {
		item.TextVersion = o.TextVersion
	}
	if item.Key == "" && !o.WasSaved() {
		item.Place, item.Summary = len(r.Items)+1, text.Shorten(c.Title, longestTitle)
	}
	if c.Private && !o.WasSaved() && o.Result != Failed && o.Result != Unknown && o.Result != AlreadyDone {
		item.Key, item.Place, item.Summary = "", len(r.Items)+1, ""
	}
	if o.Result == Done || o.Result == Partial {
		item.Changes, item.Duplicates = fieldChanges(c, o), c.Duplicates
	}
	if o.Result == Done || o.Result == Partial || o.Result == Unchanged {
		r.note(c.Notes...)
	}
	if names := c.Recipients.Names(); len(names) > 0 && o.WasSaved() {
		r.note("Notified: " + joinWords(names) + ".")
	}
	if item.AlreadyDone != "" {
		r.note(`What an earlier call already created, posted or added was not repeated. If it is wanted twice, pass again:"yes".`)
	}
	r.note(o.Notes...)
	r.Items = append(r.Items, item)
}

func fieldChanges(c Change, o Outcome) (changes []FieldChange) {
	for _, edit := range o.Edits {
		row := edit.Row()
		switch {
		case !edit.Changes():
		case row.Long:
			changes = append(changes, FieldChange{Field: row.Name, Diff: text.Diff(row.Old, row.New, longestValue)})
		default:
			changes = append(changes, FieldChange{Field: row.Name, From: text.Shorten(row.Old, longestValue), To: text.Shorten(row.New, longestValue)})
		}
	}
	if len(c.Files) > 0 && c.Action != Create {
		changes = append(changes, FieldChange{Field: "files", To: joinWords(c.FileNames())})
	}
	for _, link := range o.Links {
		changed := FieldChange{Field: RelatedRow, To: link.Issue.Name}
		if !link.Add {
			changed = FieldChange{Field: RelatedRow, From: link.Issue.Name}
		}
		changes = append(changes, changed)
	}
	return changes
}

// FileNames returns the names of the files that the change attaches.
func (c Change) FileNames() []string {
	names := make([]string, len(c.Files))
	for i, file := range c.Files {
		names[i] = file.Name
	}
	return names
}

func (r *Report) note(notes ...string) {
	for _, note := range notes {
		note = text.Shorten(note, longestRemark)
		if len(r.Notes) < maxNotes && !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
}

// Count returns how many items have a result.
func (r Report) Count(result Result) (count int) {
	for _, item := range r.Items {
		if item.Result == result {
			count++
		}
	}
	return count
}

// IsWhole reports whether every item is now as asked.
func (r Report) IsWhole() bool {
	return r.Count(Done)+r.Count(Unchanged)+r.Count(AlreadyDone) == len(r.Items)
}

// HeldBy returns the id of a proposal in which items are Waiting, or Running, or "" if none is.
func (r Report) HeldBy(result Result) string {
	for _, item := range r.Items {
		if item.Result == result {
			return cmp.Or(item.Proposal, r.ID)
		}
	}
	return ""
}

// ExplainsError reports whether the report says more than the error that it comes with.
func (r Report) ExplainsError() bool {
	if r.Count(Waiting) == len(r.Items) {
		return false
	}
	return len(r.Items) > 1 || r.Count(Partial) > 0
}

// Status is where a stored proposal stands, for a model that asks later.
type Status struct {
	ID, State string
	// Reason is why the user denied it.
	Reason string
	Undone bool
	Tool   string
	At     time.Time
	Report Report
}
