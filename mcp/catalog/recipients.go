package catalog

import (
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/catalog/internal/view"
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
	if err := to.addMentioned(projectKey, members, mentions, old); err != nil {
		return to, err
	}
	to.people = slices.DeleteFunc(to.people, func(person backlog.User) bool { return person.ID == me.ID })
	return to, nil
}

// addMentioned adds each member whom mentions name and old ones did not. A part of a name is never guessed at.
func (r *recipients) addMentioned(projectKey string, members []backlog.User, mentions, old []string) error {
	whole := spellingsOf(members, func(member backlog.User) []string { return []string{member.Name, member.Login} })
	partial := spellingsOf(members, func(member backlog.User) []string { return strings.Fields(member.Name) })
	known, wasThere := map[int64]bool{}, map[string]bool{}
	for _, person := range r.people {
		known[person.ID] = true
	}
	for _, mention := range old {
		wasThere[mention] = true
		for _, person := range whole.meantBy(mention) {
			known[person.ID] = true
		}
	}
	isKnown := func(person backlog.User) bool { return known[person.ID] }
	for _, mention := range mentions {
		switch meant := whole.meantBy(mention); {
		case slices.ContainsFunc(meant, isKnown):
		case len(meant) == 1:
			r.add(meant[0])
		case len(meant) > 1:
			return tool.BadInput("More than one member goes by @%s. Ask the user which, and pass that one in notify: %s.", meant[0].Name, strings.Join(view.DistinctNames(meant), ", "))
		default:
			near := partial.meantBy(mention)
			if first, _ := utf8.DecodeRuneInString(mention); len(near) == 0 && unicode.IsLetter(first) && !wasThere[mention] {
				r.notes = append(r.notes, "No member of "+projectKey+" fits \"@"+text.Shorten(mention, 24)+"\", so that mention notified nobody.")
			} else if len(near) > 0 && !slices.ContainsFunc(near, isKnown) {
				r.notes = append(r.notes, "A mention by part of a name notified nobody. notify takes: "+strings.Join(view.DistinctNames(near), ", ")+".")
			}
		}
	}
	return nil
}

func (r *recipients) add(person backlog.User) {
	if !slices.ContainsFunc(r.people, func(other backlog.User) bool { return other.ID == person.ID }) {
		r.people = append(r.people, person)
	}
}

func (r recipients) addTo(change *tool.Change, form url.Values) {
	change.Notes = append(change.Notes, r.notes...)
	if len(r.people) == 0 {
		return
	}
	names := strings.Join(backlog.Names(r.people), ", ")
	form["notifiedUserId[]"] = slice.Map(r.people, view.IDText)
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
func mentionsIn(typed string) (mentions []string) {
	seen := map[string]bool{}
	for line := range proseLines(typed) {
		if line = text.Tidy(line); strings.HasPrefix(line, ">") {
			continue
		}
		inCode, previous := false, ' '
		for i, r := range line {
			if r == '`' {
				inCode = !inCode
			} else if r == '@' && !inCode && previous != '<' && !isLatinWord(previous) {
				if mention := text.Shorten(line[i+1:], longestMention); !seen[mention] {
					seen[mention], mentions = true, append(mentions, mention)
				}
			}
			previous = r
		}
	}
	return mentions
}

// memberSpellings maps each folded name to those who go by it.
type memberSpellings map[string][]backlog.User

func spellingsOf(members []backlog.User, names func(backlog.User) []string) memberSpellings {
	spellings := memberSpellings{}
	for _, member := range members {
		for _, spelling := range slices.Compact(slice.Map(names(member), text.Fold)) {
			spellings[spelling] = append(spellings[spelling], member)
		}
	}
	delete(spellings, "")
	return spellings
}

// meantBy returns the members with the longest name that a mention starts with.
// Japanese has no spaces, so only a Latin word has to end where the name does.
func (s memberSpellings) meantBy(mention string) (meant []backlog.User) {
	if strings.HasPrefix(mention, " ") {
		return nil
	}
	var folded strings.Builder
	start := 0
	for i, r := range mention {
		end := i + utf8.RuneLen(r)
		if next, _ := utf8.DecodeRuneInString(mention[end:]); isLatinWord(r) && isLatinWord(next) {
			continue
		}
		folded.WriteString(text.Fold(mention[start:end]))
		if start = end; s[folded.String()] != nil {
			meant = s[folded.String()]
		}
	}
	return meant
}

func isLatinWord(r rune) bool { return r == '_' || unicode.IsDigit(r) || unicode.Is(unicode.Latin, r) }
