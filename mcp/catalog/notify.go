package catalog

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

// recipients are the people that a write notifies.
type recipients struct {
	people []backlog.User
	notes  []string
}

// findRecipients returns those named, and those that text mentions as @Name
// and oldText did not. Backlog itself notifies nobody for a typed @Name.
func findRecipients(ctx context.Context, call *tool.Call, projectKey string, names []string, text, oldText string) (to recipients, err error) {
	mentions, old := mentionsIn(text), mentionsIn(oldText)
	if len(names)+len(mentions) == 0 {
		return to, nil
	}
	call.Backlog.Members(projectKey).Prefetch(ctx)
	me, err := call.Backlog.Myself(ctx)
	if err != nil {
		return to, err
	}
	for _, name := range names {
		person, err := call.Backlog.Member(ctx, projectKey, name)
		if err != nil {
			return to, err
		}
		if to.add(person); person.ID == me.ID {
			to.notes = append(to.notes, "Backlog never notifies the user of their own change.")
		}
	}
	members, err := call.Backlog.Members(projectKey).All(ctx)
	if err != nil {
		return to, err
	}
	spellings := spellingsOf(members)
	var already []backlog.User
	for _, mention := range old {
		already = append(already, spellings.meantBy(mention)...)
	}
	for _, mention := range mentions {
		meant := spellings.meantBy(mention)
		switch {
		case slices.Contains(old, mention):
		case slices.ContainsFunc(meant, func(person backlog.User) bool {
			return slices.Contains(to.people, person) || slices.Contains(already, person)
		}):
		case len(meant) == 1:
			to.add(meant[0])
		case len(meant) > 1:
			_, err := backlog.Match(meant, meant[0].Name, "member")
			return to, tool.BadInput("The mention @%s needs a name in notify. %v", meant[0].Name, err)
		default:
			to.noteNearMiss(members, mention)
		}
	}
	to.people = slices.DeleteFunc(to.people, func(person backlog.User) bool { return person.ID == me.ID })
	return to, nil
}

func (r *recipients) add(person backlog.User) {
	if !slices.ContainsFunc(r.people, func(other backlog.User) bool { return other.ID == person.ID }) {
		r.people = append(r.people, person)
	}
}

// noteNearMiss tells of a mention by part of a name, which is never guessed at.
func (r *recipients) noteNearMiss(members []backlog.User, mention string) {
	for _, member := range members {
		for part := range strings.FieldsSeq(backlog.Tidy(member.Name)) {
			if startsWithWord(mention, backlog.Fold(part)) && !slices.Contains(r.people, member) {
				r.notes = append(r.notes, "@"+part+" is not a member's full name, so it notified nobody. notify takes "+member.Name+".")
				return
			}
		}
	}
}

func (r recipients) addTo(change *tool.Change, form url.Values) {
	change.Notes = append(change.Notes, r.notes...)
	if len(r.people) == 0 {
		return
	}
	names := strings.Join(backlog.Names(r.people), ", ")
	form["notifiedUserId[]"] = mapped(r.people, idText)
	change.Fields = append(change.Fields, approval.Field{Name: "notify", New: names})
	change.Notes = append(change.Notes, "Notified: "+names+".")
	change.Undo = joinUndo(change.Undo, r.undo())
}

func (r recipients) undo() tool.Undo {
	if len(r.people) == 0 {
		return tool.Undo{}
	}
	return stays("Notifications were already sent.")
}

// longestMention is more than a name's length, and keeps a line of @s from costing its square.
const longestMention = 80

// mentionsIn returns what follows each @ that starts a word, outside code and quotations.
func mentionsIn(text string) (mentions []string) {
	seen := map[string]bool{}
	for line := range proseLines(text) {
		if line = backlog.Tidy(line); strings.HasPrefix(line, ">") {
			continue
		}
		inCode, previous := false, ' '
		for i, r := range line {
			if r == '`' {
				inCode = !inCode
			} else if r == '@' && !inCode && previous != '<' && !isLatinWord(previous) {
				if mention := backlog.Shorten(line[i+1:], longestMention); !seen[mention] {
					seen[mention], mentions = true, append(mentions, mention)
				}
			}
			previous = r
		}
	}
	return mentions
}

// memberSpellings maps each folded name and login to those who go by it.
type memberSpellings map[string][]backlog.User

func spellingsOf(members []backlog.User) memberSpellings {
	spellings := memberSpellings{}
	for _, member := range members {
		for _, spelling := range slices.Compact([]string{backlog.Fold(member.Name), backlog.Fold(member.Login)}) {
			spellings[spelling] = append(spellings[spelling], member)
		}
	}
	delete(spellings, "")
	return spellings
}

// meantBy returns the members with the longest name that a mention starts with.
func (s memberSpellings) meantBy(mention string) (meant []backlog.User) {
	for _, start := range wordStarts(mention) {
		if people := s[start]; people != nil {
			meant = people
		}
	}
	return meant
}

func startsWithWord(mention, folded string) bool { return slices.Contains(wordStarts(mention), folded) }

// wordStarts returns, folded, each start of a mention that does not end inside a Latin word.
func wordStarts(mention string) (starts []string) {
	if strings.HasPrefix(mention, " ") {
		return nil
	}
	for i, r := range mention {
		end := i + utf8.RuneLen(r)
		if next, _ := utf8.DecodeRuneInString(mention[end:]); !isLatinWord(r) || !isLatinWord(next) {
			starts = append(starts, backlog.Fold(mention[:end]))
		}
	}
	return starts
}

func isLatinWord(r rune) bool { return r == '_' || unicode.IsDigit(r) || unicode.Is(unicode.Latin, r) }
