package sentence

import (
	"slices"

	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/change"
)

// style is how much room there is.
type style int

const (
	withTitles style = iota
	// inList is for a row, in which the new values must stay in sight.
	inList
	withShortTitle
	forButton
)

func (s style) beforeDetail() style {
	if s == inList {
		return withShortTitle
	}
	return s
}

// mostClauses is how many sorts of change one sentence names. More are only counted.
const mostClauses = 3

func changesAct(changes []change.Change, room style) Act {
	groups := groupAlike(changes)
	if len(groups) == 0 || len(groups) > mostClauses {
		return does(i18n.T("make %s changes", i18n.Number(len(changes))))
	}
	if len(groups) == 1 {
		return groupAct(groups[0], room)
	}
	var act Act
	for _, group := range groups {
		act.clauses = append(act.clauses, groupAct(group, forButton).clauses...)
	}
	return act
}

// groupAlike joins the changes that do the same to the same kind of item, in the order of their first.
func groupAlike(changes []change.Change) (groups [][]change.Change) {
	for _, c := range changes {
		index := slices.IndexFunc(groups, func(group []change.Change) bool {
			return group[0].Action == c.Action && group[0].Target.Kind == c.Target.Kind
		})
		if index < 0 {
			index = len(groups)
			groups = append(groups, nil)
		}
		groups[index] = append(groups[index], c)
	}
	return groups
}

func groupAct(group []change.Change, room style) Act {
	first, items := group[0], itemsOf(group, room)
	switch {
	case first.Target.Kind == record.Watching:
		return does(watchingClause(first, items))
	case first.Action == change.MarkRead:
		return does(i18n.T("mark %s as read", items))
	case first.Action == change.Delete:
		return does(i18n.T("delete %s", items))
	case first.Action == change.Attach:
		return does(i18n.T("attach files to %s", items)).with(rowsDetail(first.Rows()))
	case first.Action == change.Create && first.Target.Kind.IsComment():
		return does(i18n.T("comment on %s", commented(group, room)))
	case first.Action == change.Create:
		return does(i18n.T("create %s", inOneProject(items, group, room)))
	}
	return updateAct(group, items, room)
}

func watchingClause(first change.Change, issues string) string {
	switch {
	case first.Action == change.MarkRead:
		return i18n.T("mark %s as read", issues)
	case first.Value(record.Watched).Text == "true":
		return i18n.T("watch %s", issues)
	case first.Value(record.Watched).Text == "false":
		return i18n.T("stop watching %s", issues)
	}
	return i18n.T("change the watch on %s", issues)
}

func updateAct(group []change.Change, items string, room style) Act {
	comments := 0
	var fields []change.Row // the first row of each name
	for _, c := range group {
		if c.Comment != "" {
			comments++
		}
		for _, row := range fieldRows(c) {
			if !slices.ContainsFunc(fields, func(known change.Row) bool { return known.Name == row.Name }) {
				fields = append(fields, row)
			}
		}
	}
	switch {
	case len(fields) == 0 && comments > 0:
		return does(i18n.T("comment on %s", items))
	case room == forButton:
		return does(i18n.T("change %s", items))
	case len(group) == 1:
		return does(i18n.T("change %s", itemsOf(group, room.beforeDetail()))).with(rowsDetail(group[0].Rows()))
	}
	act := batchAct(group, items, fields)
	if comments == len(group) {
		act.clauses = append(act.clauses, i18n.T("comment on each"))
	} else if comments > 0 {
		act.clauses = append(act.clauses, i18n.T("comment on %s of them", i18n.Number(comments)))
	}
	return act
}

// fieldRows leaves out the comment, and who hears of it.
func fieldRows(c change.Change) []change.Row {
	return slices.DeleteFunc(c.Rows(), func(row change.Row) bool {
		return row.Name == change.CommentRow && c.Comment != "" || row.Name == change.NotifyRow || row.Name == change.MailRow
	})
}

// batchAct names the new value if there is just one, and the same wherever it changes.
func batchAct(group []change.Change, items string, fields []change.Row) Act {
	names := make([]string, len(fields))
	for i, row := range fields {
		names[i] = row.Name
	}
	if len(fields) == 0 || len(fields) > mostClauses {
		return does(i18n.T("change %s", items)).with(fieldList(names))
	}
	general := does(i18n.T("change the %s of %s", fieldList(names), items))
	row := fields[0]
	differs := slices.ContainsFunc(group, func(c change.Change) bool {
		return slices.ContainsFunc(fieldRows(c), func(other change.Row) bool { return !SameResult(row, other) })
	})
	value := short(Value(row.Name, row.New))
	switch {
	case differs, row.Long, row.Name == change.RelatedRow, row.Name == change.FileRow:
		return general
	case row.Relative:
		return does(i18n.T("change the %s of %s (%s)", inSentence(row.Name), items, short(how(row))))
	case row.New == "":
		return does(i18n.T("clear the %s of %s", inSentence(row.Name), items))
	case row.Name == record.Milestones.Name:
		return does(i18n.T("move %s to %s", items, value))
	case row.Name == record.Assignee.Name:
		return does(i18n.T("assign %s to %s", items, value))
	}
	return does(i18n.T("set the %s of %s to %s", inSentence(row.Name), items, value))
}

// SameResult reports whether two rows do the same, whatever each item held before.
func SameResult(a, b change.Row) bool {
	switch {
	case a.Name != b.Name || a.Relative != b.Relative:
		return false
	case a.How != "":
		return a.How == b.How
	case a.Long || a.New == "" && a.Name == change.RelatedRow:
		return a == b
	}
	return a.New == b.New
}

// itemsOf names one item, or counts several.
func itemsOf(group []change.Change, room style) string {
	first := group[0]
	if len(group) > 1 {
		return counted(first.Target.Kind, len(group))
	}
	name := quoted(nameOf(first))
	switch first.Target.Kind {
	case record.IssueComment, record.PullRequestComment:
		return i18n.T("a comment on %s", keyAndTitle(first, forButton))
	case record.Notification:
		if first.Title == "" || room == forButton {
			return i18n.T("notifications")
		}
		return i18n.T("the notification %s", name)
	case record.Issue, record.Watching, record.PullRequest:
		if first.Key != "" {
			return keyAndTitle(first, room)
		}
	}
	if room == forButton && first.Action == change.Delete {
		return name
	}
	if room == forButton {
		return oneOf(first.Target.Kind)
	}
	return named(first.Target.Kind, name)
}

func nameOf(c change.Change) string {
	if c.Title != "" {
		return c.Title
	}
	return c.Key
}

func keyAndTitle(c change.Change, room style) string {
	switch {
	case c.Key == "":
		return quoted(c.Title)
	case room == forButton || c.Title == "":
		return c.Key
	case room != withTitles && i18n.Japanese(): // the verb comes last, and must stay in sight
		return titled(c.Key, text.Shorten(c.Title, 20))
	case room == withShortTitle:
		return titled(c.Key, text.Shorten(c.Title, 32))
	}
	return titled(c.Key, short(c.Title))
}

// commented names what new comments go on.
func commented(group []change.Change, room style) string {
	keys := map[string]bool{}
	for _, c := range group {
		keys[c.Label()] = true
	}
	switch {
	case len(keys) == 1:
		return keyAndTitle(group[0], room)
	case group[0].Target.Kind == record.PullRequestComment:
		return counted(record.PullRequest, len(keys))
	}
	return counted(record.Issue, len(keys))
}

// inOneProject says where new items go, unless a key tells that already.
func inOneProject(items string, group []change.Change, room style) string {
	first := group[0]
	hasKey := len(group) == 1 && first.Key != "" && (first.Target.Kind == record.Issue || first.Target.Kind == record.PullRequest)
	elsewhere := slices.ContainsFunc(group, func(c change.Change) bool { return c.Project != first.Project })
	if room == forButton || hasKey || elsewhere || first.Project.Key == "" {
		return items
	}
	return i18n.T("%s in %s", items, first.Project.Key)
}
