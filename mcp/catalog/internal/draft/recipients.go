package draft

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

// AddRecipients gives a change the people in names, and those whom its texts newly
// mention. Backlog itself notifies nobody for a typed @Name, only for its own tags.
func AddRecipients(ctx context.Context, call *tool.Call, c *change.Change, names []string, written, old string) error {
	mentions, tags := mentionsIn(written), newTags(written, old)
	if len(names)+len(mentions)+len(tags) == 0 {
		return nil
	}
	lookup := call.Backlog.Members(c.Project.Key)
	lookup.Prefetch(ctx)
	me, err := call.Backlog.Myself(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		person, err := call.Backlog.Member(ctx, c.Project.Key, name)
		if err != nil {
			return err
		}
		if person.ID == me.ID {
			c.Notes = append(c.Notes, "Backlog never notifies the user of their own change.")
			continue
		}
		c.Recipients.Named = append(c.Recipients.Named, asItem(person))
	}
	members, err := lookup.All(ctx)
	if err != nil {
		return err
	}
	for _, tag := range tags {
		c.Recipients.Tagged = append(c.Recipients.Tagged, tagWords(tag, c.Project.Key, members))
	}
	err = addMentioned(c, members, mentions, mentionsIn(old))
	c.Recipients.Mentioned = slices.DeleteFunc(c.Recipients.Mentioned, func(person backlog.Item) bool { return person.ID == me.ID })
	return err
}

func asItem(person backlog.User) backlog.Item { return backlog.Item{ID: person.ID, Name: person.Name} }

func newTags(written, old string) []string {
	if !strings.Contains(written, "<@") {
		return nil
	}
	tags := slices.Compact(slices.Sorted(slices.Values(change.MentionTag().FindAllString(written, -1))))
	return slices.DeleteFunc(tags, func(tag string) bool { return strings.Contains(old, tag) })
}

// tagWords says whom a tag such as <@U12> notifies.
func tagWords(tag, projectKey string, members []backlog.User) string {
	id := tag[len("<@U") : len(tag)-len(">")]
	switch tag[len("<@")] {
	case 'T':
		return "everyone in team " + id
	case 'U':
		if i := slices.IndexFunc(members, func(member backlog.User) bool { return view.IDText(member) == id }); i >= 0 {
			return members[i].Name
		}
		return "user " + id
	}
	return "everyone in " + projectKey
}

// addMentioned adds each member whom the mentions name and the old ones did not.
func addMentioned(c *change.Change, members []backlog.User, mentions, old []string) error {
	names := spellingsOf(members)
	known := map[int64]bool{}
	for _, person := range c.Recipients.Named {
		known[person.ID] = true
	}
	for _, mention := range old {
		for _, person := range slices.Concat(names.meantBy(mention), calledBy(members, mention)) {
			known[person.ID] = true
		}
	}
	for _, mention := range mentions {
		meant := names.meantBy(mention)
		isWholeName := len(meant) > 0
		if !isWholeName {
			meant = calledBy(members, mention)
		}
		first, _ := utf8.DecodeRuneInString(mention)
		choices := strings.Join(view.DistinctNames(meant), ", ")
		switch {
		case slices.ContainsFunc(meant, func(person backlog.User) bool { return known[person.ID] }):
		case len(meant) == 1:
			known[meant[0].ID] = true
			c.Recipients.Mentioned = append(c.Recipients.Mentioned, asItem(meant[0]))
		case isWholeName:
			return tool.BadInput("More than one member goes by @%s. Ask the user which, and pass that one in notify: %s.", meant[0].Name, choices)
		case len(meant) > 1:
			c.Notes = append(c.Notes, "A mention that fits several members notified nobody. notify takes: "+choices+".")
		case unicode.IsLetter(first) && !slices.Contains(old, mention):
			c.Notes = append(c.Notes, "No member of "+c.Project.Key+` fits "@`+text.Shorten(mention, 24)+`", so that mention notified nobody.`)
		}
	}
	return nil
}

// firstWord matches a name at the start of a text, up to its honorific or to the end of the word.
// A second word with a capital may be the surname of someone else, so it counts as part of the name.
var firstWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\p{Latin}+(?: \p{Lu}\p{Ll}+)?(?:\b|$)|\pL+?(?:さん|さま|様|くん|君|ちゃん|氏|殿)|\pL+)`)
})

// calledBy returns the members who go by a mention's first word, as names work in arguments.
func calledBy(members []backlog.User, mention string) []backlog.User {
	return backlog.PeopleCalled(members, firstWord().FindString(mention))
}

// longestMention is more than a name's length. Without it, the work on a line of @s would grow with its square.
const longestMention = 80

// mentionsIn returns what follows each @ that starts a word, outside code and quotations.
func mentionsIn(written string) (mentions []string) {
	seen := map[string]bool{}
	for line := range proseLines(written) {
		line = text.Tidy(line)
		if strings.HasPrefix(line, ">") {
			continue
		}
		inCode, previous := false, ' '
		for i, r := range line {
			if r == '`' {
				inCode = !inCode
			}
			if r == '@' && !inCode && previous != '<' && !isLatinWord(previous) {
				mention := text.Shorten(line[i+1:], longestMention)
				if !seen[mention] {
					seen[mention] = true
					mentions = append(mentions, mention)
				}
			}
			previous = r
		}
	}
	return mentions
}

// spellings maps each folded name and login to those who go by it.
type spellings map[string][]backlog.User

func spellingsOf(members []backlog.User) spellings {
	all := spellings{}
	for _, member := range members {
		for _, spelling := range slices.Compact(slice.Map([]string{member.Name, member.Login}, text.Fold)) {
			all[spelling] = append(all[spelling], member)
		}
	}
	delete(all, "")
	return all
}

// meantBy returns the members with the longest whole name that a mention starts with.
// Japanese has no spaces, so only a Latin word has to end where the name does.
func (s spellings) meantBy(mention string) (meant []backlog.User) {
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
		start = end
		if people := s[folded.String()]; people != nil {
			meant = people
		}
	}
	return meant
}

func isLatinWord(r rune) bool { return r == '_' || unicode.IsDigit(r) || unicode.Is(unicode.Latin, r) }
