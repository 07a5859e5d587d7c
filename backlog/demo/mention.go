package demo

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var mentionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<@(?:[UT][0-9]{1,18}|project)>`) })

// expandMentions rewrites tags to names, as Backlog does on saving. A tag
// that names nobody stays as it is.
func (c *call) expandMentions(p *project, text string) (saved string, mentioned []*user) {
	if !strings.Contains(text, "<@") {
		return text, nil
	}
	saved = mentionPattern().ReplaceAllStringFunc(text, func(tag string) string {
		id, _ := strconv.ParseInt(tag[3:len(tag)-1], 10, 64)
		if tag == "<@project>" {
			mentioned = append(mentioned, p.members...)
			return "@" + p.Name
		}
		if u, ok := find(p.members, id); ok && tag[2] == 'U' {
			mentioned = append(mentioned, u)
			return "@" + u.Name
		}
		if t, ok := find(c.teams, id); ok && tag[2] == 'T' {
			mentioned = append(mentioned, t.Members...)
			return "@" + t.Name
		}
		return tag
	})
	return saved, mentioned
}

// recipients are the members named by notifiedUserId[] or mentioned in the
// texts. Anyone else, and the caller, is dropped without a word.
func (c *call) recipients(p *project, texts ...string) []*user {
	ids := c.ids("notifiedUserId[]")
	_, mentioned := c.expandMentions(p, strings.Join(texts, "\n"))
	return where(p.members, func(u *user) bool {
		return u != c.caller && (slices.Contains(ids, u.ID) || slices.Contains(mentioned, u))
	})
}
