package sentence

import (
	"slices"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/change"
)

// Call says what a line of the log tells.
func Call(entry activity.Entry, record Record) string {
	if !entry.IsCall() {
		return accessAct(entry.Access).by(author(entry), did)
	}
	said := callAct(entry, record.Changes).by(words.Client(entry.Client), tenseOf(entry, record))
	if entry.Found != nil && entry.Outcome == activity.OK && isSearch(entry.Tool) {
		return i18n.T("%s: %s found", said, i18n.Number(*entry.Found))
	}
	return said
}

// Wish says what a proposal asks, as "Claude wants to move 30 issues to Sprint 13 and comment on each" does.
func Wish(client string, changes []change.Change) string {
	return changesAct(changes, withTitles).with("").by(words.Client(client), wants)
}

// Work says what a batch is doing.
func Work(client string, changes []change.Change) string {
	return changesAct(changes, withTitles).with("").by(words.Client(client), started)
}

// Order names changes for the button that makes them, as "Delete APP-3" does.
func Order(changes []change.Change) string {
	act := changesAct(changes, forButton)
	switch {
	case len(act.clauses) == 1:
	case slices.ContainsFunc(changes, func(c change.Change) bool { return c.Action == change.Delete }):
		act = does(i18n.T("change and delete %s items", i18n.Number(len(changes))))
	default:
		act = does(i18n.T("make %s changes", i18n.Number(len(changes))))
	}
	return act.order()
}

// Heading names one change above its values, as "Change APP-3 Login fails" does.
func Heading(c change.Change) string { return changesAct([]change.Change{c}, withTitles).order() }

// Item names what one change is about, for a row of a table.
func Item(c change.Change) string {
	if c.Action == change.Update && c.Target.Kind == record.Issue {
		return activity.Printable(c.Label())
	}
	return Heading(c)
}

func callAct(entry activity.Entry, changes []change.Change) Act {
	if entry.Tool == "undo" {
		return undoAct(entry)
	}
	if len(changes) > 0 {
		return changesAct(changes, inList)
	}
	if act, known := readAct(entry); known {
		return act
	}
	if act, known := writeAct(entry); known {
		if isNeedless(entry) {
			return act.with(i18n.T("it was so already"))
		}
		return act
	}
	return does(i18n.T("run the tool %s", quoted(entry.Tool))).with(entry.Target)
}

// isNeedless reports whether a built-in tool that writes found nothing to change.
func isNeedless(entry activity.Entry) bool {
	_, writes := writeAct(entry)
	return writes && entry.Outcome == activity.OK && entry.Writes == 0
}

func undoAct(entry activity.Entry) Act {
	if entry.Target == "" || entry.Target == entry.Undoes {
		return does(i18n.T("undo a change"))
	}
	return does(i18n.T("undo the change to %s", subjectOf(entry, i18n.T("an item"))))
}

func tenseOf(entry activity.Entry, record Record) tense {
	switch {
	case isNeedless(entry):
		return wanted
	case entry.Outcome == activity.OK, record.Made && !isOpen(entry):
		return did
	case entry.Outcome == activity.Running, entry.Reason == activity.ReasonInBackground:
		return started
	case entry.Outcome == activity.Waiting:
		return wants
	case entry.Outcome == activity.Denied:
		return wanted
	}
	return tried
}
