package catalog_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/change"
)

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
		var item change.Item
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

var textVersion = regexp.MustCompile(`text_version"?[: ]"(\w+)`)

func versionIn(t *testing.T, answer string) string {
	t.Helper()
	found := textVersion.FindStringSubmatch(answer)
	if found == nil {
		t.Fatalf("there is no text_version in %.600s", answer)
	}
	return found[1]
}

func (r replaceable) argsWith(text, version string) catalogtest.Args {
	args := r.args(text)
	args["text_version"] = version
	return args
}

func TestATextIsReplacedOnlyByOneWhoHasSeenIt(t *testing.T) {
	eachReplaceable(t, func(w writer, typed replaceable, set func(string)) {
		set("The first text.")
		first := versionIn(w.t, w.Fails(typed.write, typed.args("Mine."), "needs text_version", "The first text."))
		set("A colleague's text.")
		w.Restart()
		second := versionIn(w.t, w.Fails(typed.write, typed.argsWith("Mine.", first), "would lose an edit", "A colleague's text."))
		w.ResetRequests()
		third := versionIn(w.t, w.OK(typed.write, typed.argsWith("Mine.", second)))
		w.OK(typed.write, typed.argsWith("Mine, improved.", third))
		w.wantWrites(2)
		catalogtest.Contains(w.t, w.OK(typed.read, typed.readArgs), "Mine, improved.")
	})
}
