// Package sentence says what a call did or a proposal asks, in the user's language.
// The Activity and Review pages, the tray and the log command all use it.
package sentence

import (
	"fmt"
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
)

// Act is what someone does, with no subject and no tense.
type Act struct {
	// clauses each start with a plain verb in English, and end in a noun that takes する in Japanese.
	clauses []string
	// detail follows the sentence, as "assignee Emma → Ken" does.
	detail string
}

func does(clauses ...string) Act { return Act{clauses: clauses} }

func (a Act) with(detail string) Act {
	a.detail = detail
	return a
}

type tense int

const (
	did tense = iota
	started
	wants
	wanted
	tried
)

// dash sets a sentence's detail apart.
const dash = " — "

// Split takes the detail off a sentence, for a row that must shorten the title before the new values.
func Split(said string) (main, detail string) {
	at := strings.LastIndex(said, dash)
	if at < 0 {
		return said, ""
	}
	return said[:at], said[at+len(dash):]
}

func (a Act) by(who string, when tense) string {
	var said string
	switch {
	case i18n.Japanese():
		ending := [...]string{"しました", "しています", "しようとしています", "しようとしました", "しようとしました"}[when]
		said = who + "が" + a.plain() + ending
	case when == did:
		said = who + " " + a.past()
	default:
		said = fmt.Sprint(who, " ", [...]string{"", "started", "wants", "wanted", "tried"}[when], " to ", a.plain())
	}
	if a.detail != "" {
		said += dash + a.detail
	}
	return activity.Printable(said)
}

func (a Act) plain() string { return joinClauses(a.clauses) }

func (a Act) past() string {
	clauses := make([]string, len(a.clauses))
	for i, clause := range a.clauses {
		verb, rest, _ := strings.Cut(clause, " ")
		clauses[i] = pastOf(verb) + " " + rest
	}
	return joinClauses(clauses)
}

// pastOf knows the verbs of this package only.
func pastOf(verb string) string {
	switch verb {
	case "read", "set", "put", "let":
		return verb
	case "make":
		return "made"
	case "run":
		return "ran"
	case "stop":
		return "stopped"
	case "undo":
		return "undid"
	case "withdraw":
		return "withdrew"
	}
	return strings.TrimSuffix(verb, "e") + "ed"
}

func joinClauses(clauses []string) string {
	if i18n.Japanese() {
		return strings.Join(clauses, "し、")
	}
	last := len(clauses) - 1
	if last < 1 {
		return strings.Join(clauses, "")
	}
	return strings.Join(clauses[:last], ", ") + " and " + clauses[last]
}

// order is the act as a button names it.
func (a Act) order() string {
	said := activity.Printable(a.plain())
	if i18n.Japanese() || said == "" {
		return said
	}
	return strings.ToUpper(said[:1]) + said[1:]
}

// longestName, in characters, keeps one title or value from pushing the rest of a sentence out of sight.
const longestName = 60

func short(name string) string { return text.Shorten(name, longestName) }

func quoted(name string) string { return i18n.T("“%s”", short(name)) }
