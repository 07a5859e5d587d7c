package history

import (
	"slices"
	"strings"
	"sync"
	"time"

	"backlog-mcp/backlog"
)

// Mention is an @name in a description or a comment.
type Mention struct {
	At             string
	Author, Person int64
	// Comment is 0 for the description.
	Comment int64
	// Answered is set once the person has written a later comment.
	Answered bool
}

func mentionsOf(issue Issue, thread []backlog.Comment, zone *time.Location) []Mention {
	// Someone who has left the project is still known if they took part here.
	people := sync.OnceValue(func() []backlog.Item {
		known := append(issue.Members(), issue.Creator)
		for _, comment := range thread {
			known = append(known, backlog.Item{ID: comment.CreatedBy.ID, Name: comment.CreatedBy.Name})
		}
		return known
	})
	// People go by name here, as they do in the text.
	lastWrote := map[string]int64{}
	for _, comment := range thread {
		if comment.Content != "" {
			lastWrote[comment.CreatedBy.Name] = comment.ID
		}
	}
	var mentions []Mention
	add := func(text, at string, author, comment int64) {
		if !strings.Contains(text, "@") {
			return
		}
		for _, person := range mentioned(text, people()) {
			// A mention of oneself needs no answer.
			answered := lastWrote[person.Name] > comment || person.ID == author
			mentions = append(mentions, Mention{At: at, Author: author, Person: person.ID, Comment: comment, Answered: answered})
		}
	}
	add(issue.Description, issue.Created, issue.Creator.ID, 0)
	for _, comment := range thread {
		add(comment.Content, backlog.FormatTime(comment.Created, zone), comment.CreatedBy.ID, comment.ID)
	}
	return mentions
}

// mentioned returns each person whose name follows an @ in text. Of "Ken" and "Ken Sato", the longer wins.
func mentioned(text string, people []backlog.Item) []backlog.Item {
	var found []backlog.Item
	for at := range len(text) {
		if text[at] != '@' {
			continue
		}
		var longest backlog.Item
		for _, person := range people {
			if len(person.Name) > len(longest.Name) && startsWithName(text[at+1:], person.Name) {
				longest = person
			}
		}
		if longest.Name != "" && !slices.Contains(found, longest) {
			found = append(found, longest)
		}
	}
	return found
}

// startsWithName does not take "Kenji" for "Ken". Japanese goes on after a name without a space.
func startsWithName(text, name string) bool {
	rest, found := strings.CutPrefix(text, name)
	return found && (rest == "" || !isLatin(rest[0]) || !isLatin(name[len(name)-1]))
}

func isLatin(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9'
}
