package demo

import (
	"cmp"
	"slices"
)

type watching struct {
	ident
	ResourceAlreadyRead bool     `json:"resourceAlreadyRead"`
	Note                nullable `json:"note"`
	Type                string   `json:"type"`
	Issue               *issue   `json:"issue"`
	LastContentUpdated  stamp    `json:"lastContentUpdated"`
	Created             stamp    `json:"created"`
	Updated             stamp    `json:"updated"`

	owner *user
}

func (c *call) watchingsOf(u *user) []*watching {
	return where(c.watchings, func(w *watching) bool { return w.owner == u && c.seesIssue(w.Issue) })
}

func (c *call) pathWatching() *watching {
	return lookUp(c.watchingsOf(c.caller), c.argID("id"), "watching")
}

func (c *call) getWatchings() any {
	issues, order := c.ids("issueId[]"), c.oneOf("sort", "issueUpdated", "created", "updated")
	found := where(c.watchingsOf(c.pathUser()), func(w *watching) bool {
		return allows(issues, w.Issue.ID) && c.admits("resourceAlreadyRead", w.ResourceAlreadyRead)
	})
	key := func(w *watching) stamp {
		return map[string]stamp{"issueUpdated": w.Issue.Updated, "created": w.Created, "updated": w.Updated}[order]
	}
	slices.SortStableFunc(found, func(a, b *watching) int { return cmp.Compare(key(a), key(b)) })
	return offsetPage(c, found)
}

func (c *call) countWatchings() any {
	return countOf(where(c.watchingsOf(c.pathUser()), func(w *watching) bool {
		return c.admits("resourceAlreadyRead", w.ResourceAlreadyRead) && c.admits("alreadyRead", w.ResourceAlreadyRead)
	}))
}

func (c *call) getWatching() any { return c.pathWatching() }

func (c *call) addWatching() any {
	i := c.issueNamed(c.text("issueIdOrKey"))
	if slices.ContainsFunc(c.watchingsOf(c.caller), func(w *watching) bool { return w.Issue == i }) {
		panic(invalid("You are already watching this issue."))
	}
	w := &watching{c.newID(watchingIDs), true, nullable(c.text("note")), "issue", i, i.Updated, c.stamp(), c.stamp(), c.caller}
	c.watchings = append(c.watchings, w)
	return w
}

func (c *call) updateWatching() any {
	w := c.pathWatching()
	if c.has("note") {
		w.Note, w.Updated = nullable(c.text("note")), c.stamp()
	}
	return w
}

func (c *call) deleteWatching() any {
	w := c.pathWatching()
	c.watchings = without(c.watchings, w)
	return w
}

func (c *call) markWatchingRead() any {
	c.pathWatching().ResourceAlreadyRead = true
	return nil
}
