package demo

import "slices"

// bulkUpdate applies the parameters to each issue. Backlog's web page can do this; its API cannot.
func (c *call) bulkUpdate(issues []*issue) {
	if len(issues) == 0 || c.has("parentIssueId") {
		panic(invalid("A bulk update needs issues, and cannot set their parent."))
	}
	p := issues[0].project
	drafts := convert(issues, func(i *issue) issue {
		if i.project != p {
			panic(invalid("A bulk update stays within one project."))
		}
		draft := *i
		c.fillIssue(&draft, false)
		return draft
	})
	text := c.limitedText("comment", maxComment)
	links, changes := []object{}, []object{}
	for n, i := range issues {
		log := issueChanges(i, &drafts[n])
		if len(log) == 0 && text == "" {
			continue
		}
		*i = drafts[n]
		for _, entry := range log.activity() {
			delete(entry, "old_value")
			if !slices.ContainsFunc(changes, func(listed object) bool { return listed["field"] == entry["field"] }) {
				changes = append(changes, entry)
			}
		}
		links = append(links, c.logBulkChange(i, text, log))
	}
	if len(links) > 0 {
		content := object{"tx_id": c.newID(transactionIDs).ID, "comment": object{"content": text}, "link": links,
			"changes": changes}
		c.announce(p, activityBulkUpdate, content)
	}
}

// logBulkChange writes one issue's change log, and returns its link for the feed's single entry.
func (c *call) logBulkChange(i *issue, text string, log changeLog) object {
	if c.quirks.BulkOmitsOldValues {
		for _, entry := range log {
			entry.OriginalValue = ""
		}
	}
	m := c.newIssueComment(i, text, log)
	c.touch(&i.audit)
	return object{"id": i.ID, "key_id": i.KeyID, "title": i.Summary, "comment": m.activity()}
}
