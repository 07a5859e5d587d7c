package feed

import (
	"slices"
	"strings"
	"time"
	"unique"

	"golang.org/x/text/unicode/norm"

	"backlog-mcp/app/sentence"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/activity"
)

// Kind sorts calls by what came of them.
type Kind int

// The kinds, in the order that the window offers them. No call is of kind All.
const (
	All Kind = iota
	Read
	Changed
	Waiting
	Refused
	Failed
	Access
	// Other is a call that is running, was cancelled or found nothing to change.
	Other
)

// Call is as much of a line of the log as the list needs. The rest stays in the file.
type Call struct {
	ID       string
	Time     time.Time
	Sentence string

	facts unique.Handle[Facts]
	// words is what a search looks in, folded.
	words string
}

// Facts is what many calls have in common, and so is kept once.
type Facts struct {
	// Client is the name that people know it by.
	Client, Transport string
	Outcome           activity.Outcome
	Reason            string
	Kind              Kind
	Demo              bool
	// projects is the project keys, separated by spaces.
	projects string
	// undoes is the call that this one took back.
	undoes string
}

// NewCall makes the row for a line of the log. It may run on any goroutine.
func NewCall(entry activity.Entry, record sentence.Record) *Call {
	said := sentence.Call(entry, record)
	facts := Facts{
		Transport: entry.Transport, Outcome: entry.Outcome, Reason: entry.Reason, Kind: kindOf(entry, record), Demo: entry.Demo,
		projects: strings.Join(entry.Projects(), " "),
	}
	if entry.IsCall() {
		facts.Client = words.Client(entry.Client)
	}
	if entry.Outcome == activity.OK {
		facts.undoes = entry.Undoes
	}
	searched := slices.Concat(
		[]string{said, entry.Tool, entry.Target, entry.Page, words.Outcome(entry.Outcome, entry.Reason)},
		entry.Targets, entry.Returned)
	for _, values := range entry.Asked() {
		searched = append(searched, values...)
	}
	return &Call{ID: entry.ID, Time: entry.Time, Sentence: said, facts: unique.Make(facts), words: fold(strings.Join(searched, " "))}
}

// Facts returns who made the call and how it ended.
func (c *Call) Facts() Facts { return c.facts.Value() }

func kindOf(entry activity.Entry, record sentence.Record) Kind {
	switch {
	case !entry.IsCall():
		return Access
	case entry.Outcome == activity.Waiting && entry.Reason != activity.ReasonInBackground:
		return Waiting
	case record.Made, entry.Outcome == activity.OK && entry.Writes > 0:
		return Changed
	case entry.Outcome == activity.Refused, entry.Outcome == activity.Denied:
		return Refused
	case entry.Outcome == activity.Error:
		return Failed
	case entry.Outcome == activity.OK && !wrote(entry.Tool):
		return Read
	}
	return Other
}

// wrote reports whether a built-in tool writes. It goes by the verb in the name, so it works for old log lines too.
func wrote(tool string) bool {
	verb, _, _ := strings.Cut(tool, "_")
	return slices.Contains([]string{"add", "update", "delete", "mark", "undo"}, verb)
}

func fold(text string) string { return strings.ToLower(norm.NFKC.String(text)) }
