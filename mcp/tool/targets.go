package tool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/change"
)

// targets say in the log what a call is about. Only keys and ids pass, since
// anything else could be a text or a secret. Call.mu guards them.
type targets struct{ set, found, asked []string }

func (t targets) best() []string {
	switch {
	case t.set != nil:
		return t.set
	case t.found != nil:
		return t.found
	}
	return t.asked
}

// SetTarget has the last word on what the call is about: keys and ids, never a title.
func (c *Call) SetTarget(keys ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.targets.set = keys
}

// NoteTarget names an item that the call found or changed, which says more than its arguments.
func (c *Call) NoteTarget(project backlog.Project, kind string, id int64) {
	words := []string{project.Key, kind}
	if id != 0 {
		words = append(words, strconv.FormatInt(id, 10))
	}
	c.noteFound(strings.TrimSpace(strings.Join(words, " ")))
}

func (c *Call) noteFound(target string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.targets.found, target) {
		c.targets.found = append(c.targets.found, target)
	}
}

// NoteChange names an item that the call changed or proposed to. Its key is not trusted, since it may be a name.
func (c *Call) NoteChange(planned change.Change, item change.Item) {
	project := planned.Project.Key
	key, isIssue := backlog.IssueKey(cmp.Or(item.Key, planned.Key))
	link, err := backlog.ParseLink(c.Space.URL, cmp.Or(item.URL, planned.URL))
	switch {
	case isIssue && strings.HasPrefix(key, project+"-"):
		c.noteFound(key)
	case err == nil:
		link.Project = cmp.Or(link.Project, project)
		c.noteFound(link.String())
	default:
		c.NoteTarget(planned.Project.Backlog(), string(planned.Target.Kind), item.ID)
	}
}

// NoteRefs names the items that the arguments refer to.
func (c *Call) NoteRefs(refs []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, ref := range refs {
		if link, err := backlog.ParseLink(c.Space.URL, ref); err == nil {
			c.targets.asked = append(c.targets.asked, link.String())
		} else if key, ok := backlog.IssueKey(ref); ok {
			c.targets.asked = append(c.targets.asked, key)
		} else if key, ok := backlog.ProjectKey(ref); ok {
			c.targets.asked = append(c.targets.asked, key)
		}
	}
}

// Targets returns what the call is about, as far as is known.
func (c *Call) Targets() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.targets.best()
}
