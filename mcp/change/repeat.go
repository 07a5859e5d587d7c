package change

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
)

// Fingerprints returns for each change a name that is the same whenever the same
// thing is asked of the same item, whatever Backlog holds by then. sender tells
// the user and the space.
func Fingerprints(sender string, changes []Change) []string {
	prints := make([]string, len(changes))
	occurrences := map[string]int{}
	for i, c := range changes {
		asked := c.request(prints[:i])
		// Two equal changes in one list are both wanted.
		occurrences[asked]++
		digest := sha256.Sum256([]byte(sender + asked + strconv.Itoa(occurrences[asked])))
		prints[i] = hex.EncodeToString(digest[:16])
	}
	return prints
}

// request encodes what was asked, without names and without anything that was read from Backlog.
func (c Change) request(earlier []string) string {
	var asked struct {
		Action  Action
		Target  record.Ref
		Needs   []string
		Values  map[string]askedValue
		Comment string
		Notify  []int64
		Files   []string
		Links   []int64
	}
	c = c.WithIssueIDs(func(creator int) int64 {
		asked.Needs = append(asked.Needs, earlier[creator])
		return 0
	})
	asked.Action, asked.Target, asked.Comment = c.Action, c.Target, plain(c.Comment)
	asked.Notify = slices.Sorted(slices.Values(backlog.IDs(c.Recipients.Named)))
	asked.Values = map[string]askedValue{}
	for _, edit := range c.Edits {
		if edit.Adjust != nil {
			asked.Values[edit.Field.Param] = askedValue{Adjust: edit.Adjust}
		} else if !edit.Dropped {
			asked.Values[edit.Field.Param] = askedValue{Text: plain(edit.After.Text), IDs: edit.After.SortedIDs()}
		}
	}
	for _, file := range c.Files {
		asked.Files = append(asked.Files, file.Name, file.Digest)
	}
	for _, link := range c.Links {
		// Clearing all links names those that exist, which a second call no longer finds.
		if link.Add || c.Comment == "" {
			asked.Links = append(asked.Links, link.Issue.ID)
		}
	}
	encoded, _ := json.Marshal(asked)
	return string(encoded)
}

type askedValue struct {
	Text   string
	IDs    []int64
	Adjust *Adjustment
}

// AddsUp reports whether making the edit twice gives more than making it once.
func (e Edit) AddsUp() bool { return e.Adjust != nil && e.Field.Type != record.Choice }

// WithoutRepeats returns what is left to do of a change that was made a moment ago.
// Values are still set, since they are compared with Backlog, but nothing is added a second time.
// repeated is false if the change has no such part.
func (c Change) WithoutRepeats() (rest Change, repeated bool) {
	if c.Action == Create || c.Action == Attach {
		c.AsAsked, c.Files, c.Recipients = true, nil, Recipients{}
		return c, true
	}
	if c.Action != Update {
		return c, false
	}
	if !slices.ContainsFunc(c.Edits, Edit.AddsUp) && c.Comment == "" && len(c.Files) == 0 {
		return c, false
	}
	c.Edits = slices.DeleteFunc(slices.Clone(c.Edits), func(edit Edit) bool {
		return edit.AddsUp() && !edit.Adjust.StillFinds(edit.Before.Text)
	})
	c.Comment, c.Files, c.Recipients = "", nil, Recipients{}
	return c, true
}
