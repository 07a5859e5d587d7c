package sentence

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
)

// isSearch reports whether a tool's count says how many things it found, and not how long one thing is.
func isSearch(tool string) bool {
	return !slices.Contains([]string{"get_issue", "get_issue_context", "get_project", "get_wiki", "get_document", "get_pull_request"}, tool)
}

func readAct(entry activity.Entry) (act Act, known bool) {
	asked := entry.Asked()
	clause := cmp.Or(itemClause(entry, asked), listClause(entry, asked))
	if clause == "" {
		return Act{}, false
	}
	if asked["cursor"] != nil {
		return does(clause).with(i18n.T("next part")), true
	}
	return does(clause), true
}

// itemClause words the tools that read one thing.
func itemClause(entry activity.Entry, asked activity.Asked) string {
	switch entry.Tool {
	case "get_issue":
		return i18n.T("read %s", subjectOf(entry, i18n.T("an issue")))
	case "get_issue_context":
		return i18n.T("read %s with its comments and history", subjectOf(entry, i18n.T("an issue")))
	case "get_issue_comments":
		return i18n.T("read the comments on %s", subjectOf(entry, i18n.T("an issue")))
	case "get_project":
		return i18n.T("look up the settings of %s", subjectOf(entry, i18n.T("a project")))
	case "get_wiki":
		if asked.One("history") == "true" || asked.One("history") == "yes" {
			return i18n.T("read the history of %s", wikiPage(entry))
		}
		return i18n.T("read %s", wikiPage(entry))
	case "get_document":
		return i18n.T("read %s", document(entry))
	case "get_pull_request":
		return i18n.T("read %s", pullRequest(entry))
	case "get_attachment":
		return attachmentClause(entry, asked)
	case "get_myself":
		return i18n.T("look up my account")
	}
	return ""
}

func attachmentClause(entry activity.Entry, asked activity.Asked) string {
	source := subjectOf(entry, "")
	switch {
	case asked["name"] != nil && source != "":
		return i18n.T("read the file %s of %s", quoted(asked.One("name")), source)
	case asked["name"] != nil:
		return i18n.T("read the file %s", quoted(asked.One("name")))
	}
	return i18n.T("read the files of %s", cmp.Or(source, i18n.T("an item")))
}

// listClause words the tools that search or list.
func listClause(entry activity.Entry, asked activity.Asked) string {
	switch entry.Tool {
	case "get_issues":
		return issuesClause(asked)
	case "search":
		return searchClause(asked)
	case "query":
		return saving(i18n.T("analyse the index"), asked)
	case "get_changes":
		return i18n.T("check on its changes")
	case "get_project_list":
		return i18n.T("list the projects")
	case "get_users":
		return i18n.T("search %s", narrowed(i18n.T("people"), asked))
	case "get_space_activities":
		return i18n.T("read %s", narrowed(i18n.T("recent updates"), asked))
	case "get_notifications":
		return i18n.T("read my notifications")
	case "get_watching_list_items":
		return i18n.T("read %s", narrowed(i18n.T("the watch list"), asked))
	case "get_wiki_pages":
		return i18n.T("search %s", narrowed(i18n.T("the wiki"), asked))
	case "get_documents":
		return i18n.T("search %s", narrowed(i18n.T("documents"), asked))
	case "get_pull_requests":
		return i18n.T("search %s", narrowed(i18n.T("pull requests"), asked))
	}
	return ""
}

func searchClause(asked activity.Asked) string {
	if issue := asked.One("similar_to"); issue != "" {
		return i18n.T("search for things like %s", short(issue))
	}
	if asked["query"] == nil {
		return i18n.T("search %s", "Backlog")
	}
	return i18n.T("search %s for %s", cmp.Or(short(words.List(asked["project"])), "Backlog"), quoted(asked.One("query")))
}

func issuesClause(asked activity.Asked) string {
	rest, issues := maps.Clone(asked), i18n.T("issues")
	take := func(name, value string) bool {
		matches := strings.EqualFold(rest.One(name), value)
		if matches {
			delete(rest, name)
		}
		return matches
	}
	if take("due_date", "overdue") {
		issues = i18n.T("overdue %s", issues)
	}
	if take("status", "not closed") {
		issues = i18n.T("unfinished %s", issues)
	}
	if take("assignee", "me") {
		issues = i18n.T("my %s", issues)
	}
	if take("assignee", "none") {
		issues = i18n.T("unassigned %s", issues)
	}
	issues = narrowed(issues, rest)
	switch {
	case asked["group_by"] != nil:
		return saving(i18n.T("count %s by %s", issues, fieldList(asked["group_by"])), asked)
	case asked["save_as"] == nil && asked.One("limit") == "0":
		return i18n.T("count %s", issues)
	}
	return saving(i18n.T("search %s", issues), asked)
}

func saving(clause string, asked activity.Asked) string {
	if asked["save_as"] == nil {
		return clause
	}
	return i18n.T("%s to fill %s", clause, quoted(asked.One("save_as")))
}

// narrowed adds the project and the filters to the name of what is listed.
func narrowed(things string, asked activity.Asked) string {
	if projects := asked["project"]; projects != nil {
		things = i18n.T("%s in %s", things, short(words.List(projects)))
	}
	var filters []string
	for _, name := range slices.Sorted(maps.Keys(asked)) {
		if isFilter(name) && asked.One(name) != "false" {
			filters = append(filters, i18n.T("%s: %s", inSentence(name), short(Argument(asked[name]))))
		}
	}
	if len(filters) == 0 {
		return things
	}
	return i18n.T("%s (%s)", things, words.List(filters))
}

// Argument words the values of a read's argument. The tools' own words, such as "this week", are translated.
func Argument(values []string) string {
	if !i18n.Japanese() {
		return words.List(values)
	}
	translated := make([]string, len(values))
	for i, value := range values {
		translated[i] = cmp.Or(japaneseValues[strings.ToLower(value)], value)
	}
	return words.List(translated)
}

var japaneseValues = map[string]string{
	"me": "自分", "none": "未設定", "not closed": "完了以外", "overdue": "期限切れ", "current": "進行中",
	"today": "今日", "yesterday": "昨日", "tomorrow": "明日", "this week": "今週", "last week": "先週", "next week": "来週",
	"this month": "今月", "last month": "先月", "next month": "来月", "true": "はい", "yes": "はい", "false": "いいえ", "no": "いいえ",
}

func isFilter(argument string) bool {
	return !slices.Contains([]string{"project", "cursor", "fields", "sort", "limit", "group_by", "save_as", "email", "tree"}, argument)
}

// subjectOf names what a call was about, or gives the general word.
func subjectOf(entry activity.Entry, general string) string {
	first, others, several := strings.Cut(entry.Target, " +")
	count, _ := strconv.Atoi(others)
	switch {
	case entry.Page != "" && !several:
		return quoted(entry.Page)
	case first == "":
		return general
	case strings.Contains(first, string(backlog.WikiLink)):
		return wikiPage(entry)
	case strings.Contains(first, string(backlog.DocumentLink)):
		return document(entry)
	case strings.Contains(first, " "): // a kind and an id, which mean nothing to a person
		return withProject(general, entry)
	case several:
		return i18n.T("%s and %s more", first, i18n.Number(count))
	}
	return first
}

func withProject(thing string, entry activity.Entry) string {
	projects := activity.Entry{Target: entry.Target}.Projects()
	if len(projects) == 0 || thing == "" {
		return thing
	}
	return i18n.T("%s in %s", thing, projects[0])
}

func wikiPage(entry activity.Entry) string {
	if entry.Page == "" {
		return withProject(i18n.T("a wiki page"), entry)
	}
	return withProject(i18n.T("the wiki page %s", quoted(entry.Page)), entry)
}

func document(entry activity.Entry) string {
	if entry.Page == "" {
		return withProject(i18n.T("a document"), entry)
	}
	return withProject(i18n.T("the document %s", quoted(entry.Page)), entry)
}

func pullRequest(entry activity.Entry) string {
	if strings.Contains(entry.Target, "#") {
		return i18n.T("the pull request %s", entry.Target)
	}
	return withProject(i18n.T("a pull request"), entry)
}
