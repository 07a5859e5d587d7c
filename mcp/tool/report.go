package tool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/result"
)

// What became of an item.
const (
	Done      = "done"
	Unchanged = "unchanged"
	Failed    = "failed"
	NotTried  = "not tried"
	// Unknown is a write that was sent and not answered, so that repeating it may duplicate it.
	Unknown = "unknown"
)

const (
	maxNotes       = 10
	maxErrorGroups = 10
	longestRemark  = 300
	longestTitle   = 60
)

// Item is one line of a Report. Commit fills in Result and Error.
type Item struct {
	Key string `json:"key,omitempty"`
	// Place, counted from 1, and Summary stand for the key of an item that was not made.
	Place   int    `json:"item,omitempty"`
	Summary string `json:"summary,omitempty"`
	// ID is that of what was made: an issue, a comment, a wiki page.
	ID      int64         `json:"id,omitempty"`
	URL     string        `json:"url,omitempty"`
	Result  string        `json:"result"`
	Changes []FieldChange `json:"changes,omitempty"`
	Error   string        `json:"error,omitempty"`
	// Notes join those of the Report.
	Notes []string `json:"-"`
	// Undo, if set, replaces the Change's with what Backlog really saved.
	Undo *Undo `json:"-"`
}

// FieldChange is what one field was and is. A long text has Diff alone.
type FieldChange struct {
	Field string `json:"field"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
	Diff  string `json:"diff,omitempty"`
}

// Report is what became of each change, in order.
type Report struct {
	Items []Item
	// Stopped says why the rest of a batch was not tried.
	Stopped string
	Notes   []string
}

func (r *Report) note(notes ...string) {
	for _, note := range notes {
		if note = text.Shorten(note, longestRemark); len(r.Notes) < maxNotes && !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
}

// Count returns how many items have a result.
func (r Report) Count(result string) (count int) {
	for _, item := range r.Items {
		if item.Result == result {
			count++
		}
	}
	return count
}

type batchView struct {
	Done      int         `json:"done"`
	Unchanged int         `json:"unchanged,omitempty"`
	Failed    int         `json:"failed,omitempty"`
	Unknown   int         `json:"unknown,omitempty"`
	NotTried  int         `json:"not_tried,omitempty"`
	Stopped   string      `json:"stopped,omitempty"`
	Notes     []string    `json:"notes,omitempty"`
	Items     []Item      `json:"items,omitempty"`
	Groups    []itemGroup `json:"groups,omitempty"`
}

// itemGroup is the items that fared alike, for a report too long to list them.
type itemGroup struct {
	Result string `json:"result"`
	Error  string `json:"error,omitempty"`
	Keys   string `json:"keys"`
}

// MarshalJSON puts a single change at the top level. A batch that is too long
// gives up detail, and never which items were done.
func (r Report) MarshalJSON() ([]byte, error) {
	if len(r.Items) == 1 {
		single := struct {
			Item
			Notes []string `json:"notes,omitempty"`
		}{r.Items[0], r.Notes}
		if !result.Fits(string(result.MustEncode(single))) {
			single.Changes = fieldNamesOnly(single.Changes)
		}
		return result.Encode(single)
	}
	view := batchView{
		Done: r.Count(Done), Unchanged: r.Count(Unchanged), Failed: r.Count(Failed), Unknown: r.Count(Unknown), NotTried: r.Count(NotTried),
		Stopped: text.Shorten(r.Stopped, 2*longestRemark), Notes: r.Notes, Items: r.Items,
	}
	if whole := result.MustEncode(view); result.Fits(string(whole)) {
		return whole, nil
	}
	view.Notes = append(slices.Clip(r.Notes), "Details are left out to fit the result.")
	view.Items, view.Groups = nil, groupItems(r.Items)
	return result.Encode(view)
}

func fieldNamesOnly(changes []FieldChange) []FieldChange {
	names := make([]FieldChange, len(changes))
	for i, change := range changes {
		names[i].Field = change.Field
	}
	return names
}

func groupItems(items []Item) []itemGroup {
	var groups []itemGroup
	keys := map[itemGroup][]string{}
	for i, item := range items {
		group := itemGroup{Result: item.Result, Error: text.Shorten(item.Error, longestRemark)}
		if keys[group] == nil && len(groups) >= maxErrorGroups {
			group.Error = ""
		}
		if keys[group] == nil {
			groups = append(groups, group)
		}
		// What was never made has no key, only its place in the call.
		keys[group] = append(keys[group], cmp.Or(item.Key, "item-"+strconv.Itoa(i+1)))
	}
	for i, group := range groups {
		groups[i].Keys = joinKeys(keys[group])
	}
	return groups
}

// joinKeys names each project once: "APP-1,2,5 SHOP-7".
func joinKeys(keys []string) string {
	var prefixes []string
	numbers := map[string][]string{}
	for _, key := range keys {
		prefix := strings.TrimRight(key, "0123456789")
		if numbers[prefix] == nil {
			prefixes = append(prefixes, prefix)
		}
		numbers[prefix] = append(numbers[prefix], key[len(prefix):])
	}
	for i, prefix := range prefixes {
		prefixes[i] += strings.Join(numbers[prefix], ",")
	}
	return strings.Join(prefixes, " ")
}
