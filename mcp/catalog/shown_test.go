package catalog_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/tool"
)

func numberedLines(format string, count int) string {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, format+"\n", n)
	}
	return strings.TrimSpace(text.String())
}

// replaceable is a text that a read shows and a write replaces whole.
type replaceable struct {
	read, readArgs string
	write          string
	args           func(text string) catalogtest.Args
	// path and param change it as the user would in a browser.
	path, param string
}

func (w writer) replaceables() map[string]replaceable {
	added := func(name, args string) int64 {
		var item tool.Item
		if err := json.Unmarshal([]byte(w.OK(name, args)), &item); err != nil {
			w.t.Fatal(err)
		}
		return item.ID
	}
	const pull, pullPath = "APP/mobile-app#1", "/projects/APP/git/repositories/mobile-app/pullRequests/1"
	comment := added("add_issue_comment", `{"issue":"APP-6","content":"x"}`)
	review := added("add_pull_request_comment", `{"pull_request":"`+pull+`","content":"x"}`)
	var fields []backlog.CustomField
	if err := json.Unmarshal([]byte(w.as(demo.APIKey, http.MethodGet, "/projects/APP/customFields", nil)), &fields); err != nil {
		w.t.Fatal(err)
	}
	steps, err := backlog.Match(fields, "Steps to reproduce", "field")
	if err != nil {
		w.t.Fatal(err)
	}
	type args = catalogtest.Args
	return map[string]replaceable{
		"description": {"get_issue", `{"issue":"APP-6"}`, "update_issue", func(text string) args { return args{"issues": "APP-6", "description": text} }, "/issues/APP-6", "description"},
		"field": {"get_issue_context", `{"backlog_url":"APP-3"}`, "update_issue", func(text string) args {
			return args{"issues": "APP-3", "custom_fields": []args{{"name": steps.Name, "value": text}}}
		}, "/issues/APP-3", fmt.Sprint("customField_", steps.ID)},
		"comment": {"get_issue_comments", `{"issue":"APP-6","last":1}`, "update_issue_comment", func(text string) args {
			return args{"issue": "APP-6", "comment_id": comment, "content": text}
		}, fmt.Sprint("/issues/APP-6/comments/", comment), "content"},
		"pull request": {"get_pull_request", `{"pull_request":"` + pull + `"}`, "update_pull_request", func(text string) args {
			return args{"pull_request": pull, "description": text}
		}, pullPath, "description"},
		"review": {"get_pull_request", `{"pull_request":"` + pull + `"}`, "update_pull_request_comment", func(text string) args {
			return args{"pull_request": pull, "comment_id": review, "content": text}
		}, fmt.Sprint(pullPath, "/comments/", review), "content"},
	}
}

func eachReplaceable(t *testing.T, check func(w writer, text replaceable, set func(string))) {
	for _, name := range []string{"description", "field", "comment", "pull request", "review"} {
		t.Run(name, func(t *testing.T) {
			w := startWriter(t, demo.Options{})
			text := w.replaceables()[name]
			check(w, text, func(value string) { w.as(demo.APIKey, http.MethodPatch, text.path, url.Values{text.param: {value}}) })
		})
	}
}

func TestACutTextNeverReplacesTheWholeEvenInAnotherProcess(t *testing.T) {
	eachReplaceable(t, func(w writer, typed replaceable, set func(string)) {
		for _, old := range []string{numberedLines("Step %d: press the button and wait.", 90), numberedLines("手順%d、ボタンを押して画面が変わるまで待ちます。", 130), strings.Repeat("word ", 640) + "end"} {
			set(old)
			w.Restart()
			cell := text.Shorten(old, 1000)
			for _, sent := range []string{
				"New " + cell, strings.TrimSuffix(cell, "…"), cell + "\nOne more line.", "A translation of the start…",
				text.Shorten(strings.Join(strings.Fields(old), " "), 300), string([]rune(old)[:2400]),
			} {
				w.Fails(typed.write, typed.args(sent), "lose the rest")
			}
			for _, sent := range []string{"New " + old, old + " More.", string([]rune(old)[:len([]rune(old))-30]), "Something else."} {
				w.Restart()
				w.change(typed.write, typed.args(sent))
				set(old)
			}
		}
	})
}
