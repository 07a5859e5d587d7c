package index

import (
	"regexp"
	"strings"
)

// View is a table that SQL can read.
type View struct {
	Name, About string
	columns     []column
	// from names the stored tables, and visible is the condition that leaves out other projects than {projects}.
	from, visible string
}

type column struct {
	name string
	// sql is empty where the stored table r has a column of the same name.
	sql string
	// isLong marks a text that is worth leaving out of a copy.
	isLong bool
}

// Columns returns the names of the view's columns.
func (v View) Columns() []string {
	names := make([]string, len(v.columns))
	for i, column := range v.columns {
		names[i] = column.name
	}
	return names
}

func (v View) String() string { return v.Name + "(" + strings.Join(v.Columns(), ",") + ")" }

func stored(name string) column { return column{name: name} }

func person(name, id string) column {
	return column{name: name, sql: "(SELECT name FROM people WHERE id = " + id + ")"}
}

func ownText(name string) column {
	return column{name: name, sql: "(SELECT body FROM texts WHERE item = r.item AND comment = 0)", isLong: true}
}

// Views returns everything that SQL can read.
func Views() []View {
	const (
		ofVisibleIssue = "r.issue IN (SELECT key FROM issue_rows WHERE project_id IN {projects})"
		withItem       = " r JOIN items ON items.id = r.item JOIN projects ON projects.id = items.project"
	)
	project := column{name: "project", sql: "projects.key"}
	return []View{{
		Name: "issues",
		About: "closed: when it last became Closed, NULL while open. reopened: times it went back from Resolved or Closed. " +
			"postponed: times its due date moved later. has_children: 1 or 0; leave parents out to sum hours once.",
		from:    "issue_rows r LEFT JOIN issue_rows above ON above.id = r.parent_id AND above.project_id = r.project_id",
		visible: "r.project_id IN {projects}",
		columns: []column{
			stored("key"), stored("project"), stored("summary"), ownText("description"), stored("type"), stored("status"),
			stored("priority"), stored("resolution"), stored("assignee"), {name: "parent", sql: "above.key"},
			{name: "has_children", sql: "EXISTS (SELECT 1 FROM issue_rows WHERE parent_id = r.id)"},
			stored("start_date"), stored("due_date"), stored("estimated_hours"), stored("actual_hours"),
			stored("created"), person("created_by", "r.creator"), stored("updated"),
			stored("closed"), stored("reopened"), stored("postponed"),
		},
	}, {
		Name:  "issue_values",
		About: "A row for each value. field is 'milestone', 'category', 'version' or a custom field's name.",
		from:  "value_rows r", visible: ofVisibleIssue,
		columns: []column{stored("issue"), stored("field"), stored("value")},
	}, {
		Name:  "comments",
		About: "The comments on issues that have text.",
		from:  "comment_rows r", visible: ofVisibleIssue,
		columns: []column{
			stored("issue"), stored("id"), person("author", "r.author"), stored("at"),
			{name: "content", sql: "(SELECT body FROM texts WHERE id = r.text)", isLong: true},
		},
	}, {
		Name: "changes",
		About: "field is a column of issues, 'milestone', 'category', 'version', 'attachment' or a custom field's name. " +
			"Values are text, with the names of their time.",
		from: "change_rows r", visible: ofVisibleIssue,
		columns: []column{
			stored("issue"), stored("at"), person("author", "r.author"), stored("field"),
			{name: "old_value", isLong: true}, {name: "new_value", isLong: true},
		},
	}, {
		Name:  "status_periods",
		About: "Each stay in a status, from creation on. until is NULL for the current one. is_closed is 1 for Closed in any language.",
		from:  "period_rows r", visible: ofVisibleIssue,
		columns: []column{stored("issue"), stored("status"), stored("since"), stored("until"), stored("is_closed")},
	}, {
		Name:  "hours",
		About: "Each rise or fall of actual hours, by who entered it. Hours given at creation are the creator's.",
		from:  "hour_rows r", visible: ofVisibleIssue,
		columns: []column{stored("issue"), stored("at"), person("author", "r.author"), stored("hours")},
	}, {
		Name: "mentions",
		About: "Each @person in a comment, or in a description (comment is NULL). " +
			"answered is 1 once that person has written a later comment on the issue.",
		from: "mention_rows r", visible: ofVisibleIssue,
		columns: []column{
			stored("issue"), stored("at"), person("author", "r.author"), person("person", "r.person"), stored("answered"), stored("comment"),
		},
	}, {
		Name:  "milestones",
		About: "Milestones and versions. name matches issue_values.value.",
		from:  "milestone_rows r JOIN projects ON projects.id = r.project", visible: "r.project IN {projects}",
		columns: []column{project, stored("name"), stored("description"), stored("start_date"), stored("due_date"), stored("archived")},
	}, {
		Name:  "pull_requests",
		About: "ref is what get_pull_request takes. status is Open, Closed or Merged.",
		from:  "pull_rows" + withItem, visible: "items.project IN {projects}",
		columns: []column{
			{name: "ref", sql: "projects.key || items.suffix"}, project, stored("repository"), stored("number"),
			{name: "summary", sql: "items.title"}, ownText("description"), {name: "status", sql: "items.status"},
			stored("base"), stored("branch"), stored("assignee"),
			{name: "issue", sql: "(SELECT key FROM issue_rows WHERE id = r.issue_id AND project_id IN {projects})"},
			stored("created"), person("created_by", "r.creator"), {name: "updated", sql: "items.updated"}, stored("merged"), stored("closed"),
		},
	}, {
		Name:  "pages",
		About: "kind is 'wiki' or 'document'. ref is what get_wiki or get_document takes.",
		from:  "page_rows" + withItem, visible: "items.project IN {projects}",
		columns: []column{
			{name: "ref", sql: "items.ref"}, {name: "kind", sql: "items.kind"}, project, {name: "title", sql: "items.title"}, ownText("content"),
			stored("created"), person("created_by", "r.creator"), {name: "updated", sql: "items.updated"}, person("updated_by", "r.updater"),
		},
	}}
}

// words holds every word of a statement in lower case. A name that is not among them cannot be in use.
type words map[string]bool

func wordsOf(sql string) words {
	found := words{}
	for _, word := range regexp.MustCompile(`\w+|\(\*\)|\*`).FindAllString(strings.ToLower(sql), -1) {
		found[word] = true
	}
	return found
}

// views returns those that the statement may read.
func (w words) views() []View {
	var named []View
	for _, view := range Views() {
		if w[view.Name] {
			named = append(named, view)
		}
	}
	return named
}

// selectFor returns the view's SELECT, with NULL for the long texts that a statement cannot be reading.
func (v View) selectFor(used words) string {
	var columns []string
	for _, column := range v.columns {
		sql := column.sql
		switch {
		case column.isLong && !used[column.name] && !used["*"] && !used["natural"]:
			sql = "NULL"
		case sql == "":
			sql = "r." + column.name
		}
		columns = append(columns, sql+" AS "+column.name)
	}
	return "SELECT " + strings.Join(columns, ", ") + " FROM " + v.from
}
