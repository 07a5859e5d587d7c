// Package history works out an issue's past from its thread: changes, time in
// each status, hours logged and mentions. Times are text in the space's zone.
package history

import (
	"math"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
)

// Issue is what an issue is now.
type Issue struct {
	Created     string
	Creator     backlog.Item
	Description string
	Status      backlog.Item
	// OpenStatus is the project's name for the status that every issue starts in.
	OpenStatus  string
	ActualHours float64
	// Members returns the people of the project. It is called only for a text with an @.
	Members func() []backlog.Item
}

// Past is everything that follows from a thread.
type Past struct {
	Changes  []Change
	Periods  []Period
	Hours    []Hours
	Mentions []Mention
	// Closed is when the issue last became Closed, or empty while it is open.
	Closed              string
	Reopened, Postponed int
}

// Change is one changed field. Old and New hold names as they were at the time.
type Change struct {
	At       string
	Author   int64
	Field    string
	Old, New string
	isCustom bool
}

// Period is a stay in one status. The current one has no Until.
type Period struct {
	Status, Since, Until string
	IsClosed             bool
}

// Hours is a rise or fall of the actual hours.
type Hours struct {
	At     string
	Author int64
	Hours  float64
}

// Of reads a thread that is oldest first.
func Of(issue Issue, thread []backlog.Comment, zone *time.Location) Past {
	past := Past{Changes: changesOf(thread, zone), Mentions: mentionsOf(issue, thread, zone)}
	past.followStatus(issue)
	past.followHours(issue)
	for _, change := range past.changesTo("due_date") {
		if isLater(change.New, change.Old) {
			past.Postponed++
		}
	}
	return past
}

func changesOf(thread []backlog.Comment, zone *time.Location) []Change {
	var changes []Change
	latest := map[string]string{}
	for _, comment := range thread {
		for _, entry := range comment.Changes {
			if isLink(entry) {
				continue
			}
			change := Change{
				At: backlog.FormatTime(comment.Created, zone), Author: comment.CreatedBy.ID,
				Field: entry.FieldName(), Old: entry.Old, New: entry.New, isCustom: entry.Custom != nil,
			}
			// A bulk update may leave out the old value, so take it from the previous change.
			if !change.isCustom && change.Field != "attachment" && change.Field != "commit" {
				if change.Old == "" {
					change.Old = latest[change.Field]
				}
				latest[change.Field] = change.New
			}
			// Entries such as "notification" carry no values.
			if change.Old != "" || change.New != "" {
				changes = append(changes, change)
			}
		}
	}
	return changes
}

// isLink reports whether an entry links a related issue. That issue may be in a hidden project.
func isLink(entry backlog.ChangeLog) bool {
	isOwn := entry.Custom != nil || entry.Field == "issueType" || entry.Field == "parentIssue"
	return !isOwn && strings.Contains(strings.ToLower(entry.Field), "issue")
}

func (p *Past) changesTo(field string) []Change {
	var changes []Change
	for _, change := range p.Changes {
		if change.Field == field && !change.isCustom {
			changes = append(changes, change)
		}
	}
	return changes
}

func (p *Past) followStatus(issue Issue) {
	current := Period{Status: issue.OpenStatus, Since: issue.Created}
	for i, change := range p.changesTo("status") {
		if i == 0 && change.Old != "" {
			current.Status = change.Old
		}
		// The old value counts, and not the period's name: a deleted status is replaced without a change.
		if isDone(change.Old) && !isDone(change.New) {
			p.Reopened++
		}
		current.Until = change.At
		current.IsClosed = standardStatus(current.Status) == backlog.StatusClosed
		p.Periods = append(p.Periods, current)
		current = Period{Status: change.New, Since: change.At}
	}
	current.Status = issue.Status.Name
	current.IsClosed = issue.Status.ID == backlog.StatusClosed
	p.Periods = append(p.Periods, current)
	if current.IsClosed {
		p.Closed = current.Since
	}
}

const statusResolved = 3

// standardStatus returns the id of a status that every project has, or 0. A log has only
// names, in the language of whoever made the change; the standard ones cannot be renamed.
func standardStatus(name string) int64 {
	switch name {
	case "Resolved", "処理済み":
		return statusResolved
	case "Closed", "完了":
		return backlog.StatusClosed
	}
	return 0
}

func isDone(status string) bool { return standardStatus(status) != 0 }

func (p *Past) followHours(issue Issue) {
	add := func(at string, author int64, hours float64) {
		// Backlog keeps two decimal places.
		if hours = math.Round(hours*100) / 100; hours != 0 {
			p.Hours = append(p.Hours, Hours{at, author, hours})
		}
	}
	changes := p.changesTo("actual_hours")
	atCreation := issue.ActualHours
	if len(changes) > 0 {
		atCreation = number(changes[0].Old)
	}
	add(issue.Created, issue.Creator.ID, atCreation)
	for _, change := range changes {
		add(change.At, change.Author, number(change.New)-number(change.Old))
	}
}

// number reads hours from a log, where none is an empty text.
func number(text string) float64 {
	value, _ := strconv.ParseFloat(text, 64)
	return value
}

// isLater reports whether both texts are dates, and the first is after the second.
func isLater(first, second string) bool {
	firstDay, firstErr := backlog.ParseDate(first, time.Time{})
	secondDay, secondErr := backlog.ParseDate(second, time.Time{})
	return firstErr == nil && secondErr == nil && firstDay.After(secondDay)
}
