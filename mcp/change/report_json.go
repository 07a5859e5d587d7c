package change

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/result"
)

// maxErrorGroups is how many different errors a report keeps when it has to give up detail.
const maxErrorGroups = 10

// Batch is a report of several items as the model reads it.
type Batch struct {
	// State and ID are set while some of it waits or runs.
	State       Result   `json:"state,omitempty"`
	ID          string   `json:"id,omitempty"`
	Done        int      `json:"done"`
	Unchanged   int      `json:"unchanged,omitempty"`
	AlreadyDone int      `json:"already_done,omitempty"`
	Partial     int      `json:"partial,omitempty"`
	Failed      int      `json:"failed,omitempty"`
	Unknown     int      `json:"unknown,omitempty"`
	Denied      int      `json:"denied,omitempty"`
	NotTried    int      `json:"not_tried,omitempty"`
	Waiting     int      `json:"waiting,omitempty"`
	Running     int      `json:"running,omitempty"`
	Stopped     string   `json:"stopped,omitempty"`
	Notes       []string `json:"notes,omitempty"`
	Items       []Item   `json:"items,omitempty"`
	Groups      []Group  `json:"groups,omitempty"`
}

// Group is items that fared alike, with the new values that they share.
type Group struct {
	Keys string `json:"keys"`
	Item
}

// MarshalJSON puts a single change that is over at the top level.
func (r Report) MarshalJSON() ([]byte, error) {
	if len(r.Items) != 1 || r.Count(Running) > 0 {
		return result.Encode(r.Batch(result.FullBudget()))
	}
	single := struct {
		Item
		Notes []string `json:"notes,omitempty"`
	}{r.Items[0], r.Notes}
	if !result.Fits(string(result.MustEncode(single))) {
		single.Changes = fieldNamesOnly(single.Changes)
	}
	return result.Encode(single)
}

// Batch returns the report within a budget. One that is too long gives up detail, and never which items were done.
func (r Report) Batch(budget *result.Budget) Batch {
	batch := Batch{
		Done: r.Count(Done), Unchanged: r.Count(Unchanged), AlreadyDone: r.Count(AlreadyDone), Partial: r.Count(Partial),
		Failed: r.Count(Failed), Unknown: r.Count(Unknown), Denied: r.Count(Denied), NotTried: r.Count(NotTried),
		Waiting: r.Count(Waiting), Running: r.Count(Running),
		Stopped: text.Shorten(r.Stopped, 2*longestRemark), Notes: slices.Clone(r.Notes),
	}
	if id := r.HeldBy(Waiting); id != "" {
		batch.State, batch.ID = Waiting, id
	}
	if id := r.HeldBy(Running); id != "" {
		batch.State, batch.ID = Running, id
		batch.Notes = append(batch.Notes, "The rest goes on in the background and needs no repeat; get_changes tells how far it is.")
	}
	batch.Items = r.Items
	if !r.Ungrouped {
		batch.Items, batch.Groups = groupAlike(r.Items)
	}
	if budget.Take(batch) {
		return batch
	}
	batch.Notes = append(batch.Notes, "Details are left out to fit the result.")
	batch.Items, batch.Groups = nil, groupByResult(r.Items)
	budget.Spend(batch)
	return batch
}

// groupAlike reports once the items that differ only in their keys and old values.
func groupAlike(items []Item) (single []Item, groups []Group) {
	shared := make([]Item, len(items))
	likeness := make([]string, len(items))
	keys := map[string][]string{}
	for i, item := range items {
		shared[i] = withoutOwnParts(item)
		likeness[i] = string(result.MustEncode(shared[i]))
		keys[likeness[i]] = append(keys[likeness[i]], item.Key)
	}
	reported := map[string]bool{}
	for i, item := range items {
		switch alike := keys[likeness[i]]; {
		case len(alike) == 1:
			// A version for each of many new items would be a fifth of the report.
			if item.URL != "" {
				item.TextVersion = ""
			}
			single = append(single, item)
		case !reported[likeness[i]]:
			reported[likeness[i]] = true
			groups = append(groups, Group{Keys: listKeys(alike), Item: shared[i]})
		}
	}
	return single, groups
}

func withoutOwnParts(item Item) Item {
	item.Key, item.TextVersion = "", ""
	item.Changes = slices.Clone(item.Changes)
	for i, changed := range item.Changes {
		// A link that was removed has only its old value.
		if changed.Field != RelatedRow {
			item.Changes[i].From = ""
		}
	}
	return item
}

func fieldNamesOnly(changes []FieldChange) []FieldChange {
	names := make([]FieldChange, len(changes))
	for i, changed := range changes {
		names[i].Field = changed.Field
	}
	return names
}

func groupByResult(items []Item) (groups []Group) {
	type fate struct {
		result Result
		error  string
	}
	var fates []fate
	keys := map[fate][]string{}
	for i, item := range items {
		own := fate{item.Result, text.Shorten(item.Error, longestRemark)}
		if keys[own] == nil && len(fates) >= maxErrorGroups {
			own.error = ""
		}
		if keys[own] == nil {
			fates = append(fates, own)
		}
		// What was never made has no key, only its place in the call.
		keys[own] = append(keys[own], cmp.Or(item.Key, fmt.Sprint("item-", i+1)))
	}
	for _, shared := range fates {
		groups = append(groups, Group{Keys: joinKeys(keys[shared]), Item: Item{Result: shared.result, Error: shared.error}})
	}
	return groups
}

// listKeys spells out a few keys, and shortens a long list of them.
func listKeys(keys []string) string {
	const mostInFull = 30
	if len(keys) > mostInFull {
		return joinKeys(keys)
	}
	return joinWords(slices.Compact(keys))
}

// joinKeys names each project once, and runs of numbers by their ends: "APP-1,2,5..9 SHOP-7".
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
		prefixes[i] += joinRuns(numbers[prefix])
	}
	return strings.Join(prefixes, " ")
}

func joinRuns(numbers []string) string {
	var runs []string
	for len(numbers) > 0 {
		first, _ := strconv.Atoi(numbers[0])
		length := 1
		for length < len(numbers) && numbers[length] == strconv.Itoa(first+length) {
			length++
		}
		if length < 3 {
			runs = append(runs, numbers[:length]...)
		} else {
			runs = append(runs, numbers[0]+".."+numbers[length-1])
		}
		numbers = numbers[length:]
	}
	return strings.Join(runs, ",")
}

func joinWords(words []string) string { return strings.Join(words, ", ") }
