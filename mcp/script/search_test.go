package script

import (
	"fmt"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/settings"
)

const withSearch = `const { search } = require(Y + 'search'); `

func TestSearchForms(t *testing.T) {
	r := start(t, settings.Read)
	// Each query runs in APP, and is answered with the numbers of its issues.
	cases := [][2]string{
		{`#Resolved`, "2 4 13 16"},
		{`#Unresolved for: me`, "3 7 11 12 18"},
		{`State: Unresolved Assignee:me Type: Bug`, "3 7 11"},
		{`State: Resolved`, "13"},
		{`state: {in progress}, {In Review}`, "1 3 5 11 15 17"},
		{`State: {In Review} State: Resolved`, "3 13 15"},
		{`State: -Open, -Closed, -{In Progress}`, "3 13 15"},
		{`#Unresolved State: Closed`, ""},
		{`#Bug #High`, "3"},
		{`#Bug -Closed -{In Review} Priority: -Low`, "7 11 13"},
		{`Type: -Task, -Bug`, "8 14 18"},
		{`by: me`, "4 5 6"},
		{`reporter: {Priya Nair} for: -{Ken Sato}`, "3 7"},
		{`for: Unassigned`, "8 14"},
		{`has: -Assignee`, "8 14"},
		{`tag: iOS and tag: Android`, "2 3"},
		{`Subsystem: Android tag: -iOS`, "5 11 18"},
		{`Fix versions: {Sprint 11}, {Sprint 13}`, "2 8 10 14 18"},
		{`has: -{Fix versions}`, "9"},
		{`has: -Due Date`, "8 9 10"},
		{`Due Date: {No due date}`, "8 9 10"},
		{`#Unresolved Due Date: * .. Yesterday`, "7 11 17"},
		{`Due Date: Today, {plus 2d}`, "3 5 12"},
		{`Due Date: {plus 1w} .. *`, "1 14 18"},
		{`created: * .. {minus 3w}`, "1 2"},
		{`created: -{minus 3w} .. Now`, "1 2"},
		{`updated: {plus 2h} .. *`, ""},
		{`Subtask of: APP-3`, "4 5 6"},
		{`Subtask of: APP-999`, ""},
		{`has: {subtask of} Subtask of: -APP-3`, "2 3"},
		{`#APP-3 #app-7`, "3 7"},
		{`issue id: APP-3, APP-999, SHOP-1`, "3"},
		{`APP-7`, "7"},
		{`has: attachments`, "3"},
		{`has: comments #APP-3 #APP-14`, "3"},
		{`Severity: Critical, Major`, "3 7"},
		{`Severity: -Minor #Bug`, "3 7"},
		{`#Task Story points: 5 .. *`, "2 15"},
		{`has: -Story points #Request`, "8"},
		{`Found on: {minus 10d} .. Today`, "11 13"},
		{`summary: token`, "4 5 6"},
		{`"dark mode"`, "18"},
		{`"mode dark"`, ""},
		{`mode dark`, "18"},
		{`「dark mode」`, "18"},
		{`for: Ken Sato`, "1"},
		{`for: Mika Tanaka dark mode`, "18"},
		{`Story points: 3 dark`, "18"},
		{`for: me dark`, "18"},
		{`State: In Review Fix versions: Sprint 12 #Bug`, "3"},
		{`State: not Closed #Request`, "8 14 18"},
		{`Due Date: Today 〜 Today`, "12"},
		{`Due Date: Today .. plus 0d notes`, "12"},
		{`種別：バグ　かつ　優先度：高`, "3"},
		{`project: SHOP`, ""},
		{`状態：処理中、処理済み　種別：バグ`, "11 13"},
		{`＃未解決　担当者：自分　期限日：今日`, "12"},
	}
	var queries []string
	for _, each := range cases {
		queries = append(queries, each[0])
	}
	result := r.run(withSearch + `return ` + mustJSON(t, queries) + `.map((query) => {
		try {
			const size = search('APP', query).size, numbers = search(Project.findByKey('APP'), query).map((i) => i.numberInProject);
			return size === numbers.length ? numbers.sort((a, b) => a - b).join(' ') : 'size ' + size;
		} catch (error) { return error.message }
	}).join('\n') + '\n'`)
	got := strings.Split(result.Text, "\n")
	if result.IsError {
		t.Fatal(result.Text)
	}
	for i, each := range cases {
		if got[i] != each[1] {
			t.Errorf("%s: got %q, want %q", each[0], got[i], each[1])
		}
	}
}

func TestSearchAcrossProjectsAndInOrder(t *testing.T) {
	r := start(t, settings.Read)
	r.Allow(settings.Hidden, demo.SecretProjectID)
	r.gives(withSearch+`return search(null, 'for: me #Unresolved #Bug sort by: {issue id} asc')`, `["APP-3","SHOP-1","APP-7","APP-11"]`)
	r.gives(withSearch+`return search(null, 'in: SHOP, OLD State: 完了 order by: Due Date desc')`, `["SHOP-6","OLD-1"]`)
	r.gives(withSearch+`return search('SHOP', '担当者：山田　花子')`, `["SHOP-6"]`)
	r.throws(withSearch+`search('SHOP', '担当者: 佐藤 健')`, `"佐藤 健" fits more than one`)
	r.gives(withSearch+`return [search(null, 'KUROFUNE').size, search(null, 'issue id: SECRET-1').size]`, `[0,0]`)
	r.gives(withSearch+`const found = search('APP', '#APP-3'); return [found.entries().next().value === get('APP-3'), found.isNotEmpty()]`,
		`[true,true]`)
}

func TestSearchNamesWhatItCannotHonour(t *testing.T) {
	r := start(t, settings.Read)
	for query, wanted := range map[string]string{
		`work author: me`:                 `"work author:" is not supported`,
		`#Bug resolved date: Today`:       `"resolved date:" is not supported`,
		`commented: Today`:                `"commented:" is not supported`,
		`Board Team: {Sprint 1}`:          `"Board Team:" is not supported`,
		`#Bug or #Task`:                   `"or" is not supported`,
		`決済 または 配送`:                       `"or" is not supported`,
		`not #Resolved`:                   `"not" is not supported`,
		`status = Open`:                   "comparison",
		`summary: login*`:                 "wildcard",
		`Customer: *Foods`:                "wildcard",
		`login *`:                         "wildcard",
		`(#Bug)`:                          "parenthesis",
		`Colour: red`:                     `"Colour" is not supported`,
		`has: votes`:                      `"has: votes" is not supported`,
		`-login`:                          `"login"`,
		`State: Opne`:                     "In Review",
		`for: State: Open`:                `missing after "for:"`,
		`created: soon`:                   "{minus 7d}",
		`sort by: priority, updated desc`: "several fields",
	} {
		r.throws(withSearch+fmt.Sprintf("search('APP', %q)", query), wanted, "at run.js:1")
	}
	r.throws(withSearch+`search('#Bug')`, "a project or null")
	r.throws(withSearch+`search(null, '#Bug', get('APP-3').reporter)`, "as another user")
}

func TestSearchReadsPagesOnlyAsTheyAreNeeded(t *testing.T) {
	r := startWith(t, settings.Read, demo.Options{Bulk: 450})
	pagesRead := func() (pages int) {
		for _, request := range r.Requests() {
			if request.Path == "/issues" {
				pages++
			}
		}
		r.ResetRequests()
		return pages
	}
	r.gives(withSearch+`const all = search('BULK', ''); return [all.size, all.first() !== null]`, `[450,true]`)
	if pages := pagesRead(); pages != 1 {
		t.Errorf("read %d pages for the size and the first issue", pages)
	}
	r.gives(withSearch+`return search('BULK', '').map((i) => i.id).length`, `450`)
	if pages := pagesRead(); pages != 5 {
		t.Errorf("read %d pages for 450 issues", pages)
	}
	r.gives(withSearch+`const all = [...search('BULK', '')], count = (test) => all.filter(test).length;
		return [new Set(all).size, search('BULK', '#Unresolved').size - count((i) => !i.isResolved),
			search('BULK', 'has: -Assignee Priority: -High').size - count((i) => !i.Assignee && !i.is('Priority', 'High'))]`, `[450,0,0]`)
}

func TestSearchByExtensionProperties(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"entity-extensions.json": `{"entityTypeExtensions":[{"entityType":"Issue","properties":{"seen":{"type":"boolean"}}}]}`})
	r.gives(`for (const key of ['APP-3', 'APP-4', 'SHOP-1']) get(key).extensionProperties.seen = true; return 1`, `1`)
	r.gives(withSearch+`const extensionPropertiesQuery = { seen: true };
		return [search('APP', { query: '#Unresolved', extensionPropertiesQuery }), search('SHOP', { extensionPropertiesQuery })]`,
		`[["APP-3"],["SHOP-1"]]`)
}
