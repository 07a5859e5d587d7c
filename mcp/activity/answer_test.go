package activity

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const acme = "https://acme.backlog.jp"

func TestArgumentsKeepWordsAndNoSecrets(t *testing.T) {
	token := strings.Repeat("aB3d", 16)
	for _, c := range []struct {
		given     string
		namesOnly bool
		want      string
	}{
		{`{"status":["open",""],"limit":0,"keyword":"null","type":[],"x":null}`, false, `{"limit":0,"status":["open"]}`},
		{`{"cursor":"abc"}`, false, `{"cursor":"…"}`},
		{`{"issue":"` + token + `"}`, false, `{"issue":"…"}`},
		{`{"issue":"` + acme + `/view/APP-3?apiKey=abc"}`, false, `{"issue":"` + acme + `/view/APP-3"}`},
		{`{"sql":"select 1\nfrom issues"}`, false, `{"sql":"select 1\nfrom issues"}`},
		{`{"issue":"APP-3","draft":"two\nlines"}`, true, `{"draft":"…","issue":"APP-3"}`},
		{`{"keyword":""}`, false, ``},
	} {
		var given map[string]any
		if err := json.Unmarshal([]byte(c.given), &given); err != nil {
			t.Fatal(err)
		}
		if got := string(Arguments(given, c.namesOnly)); got != c.want {
			t.Errorf("%s is kept as %s, want %s", c.given, got, c.want)
		}
	}
}

func TestTheLargestEntryIsReadBack(t *testing.T) {
	var keys []string
	var values []any
	for i := range 20_000 {
		keys = append(keys, fmt.Sprint("A-", i+1))
		values = append(values, strings.Repeat("<", 900))
	}
	entry := Entry{ID: "big", Outcome: OK, Arguments: Arguments(map[string]any{"a": values, "b": values}, false)}
	entry.SetTargets(keys)
	entry.NoteCustom(strings.Join(keys, " "))
	log := Open(t.TempDir())
	if err := log.Append(entry); err != nil {
		t.Fatal(err)
	}
	if found, err := log.Find("big"); err != nil || len(found.Returned) < 4000 {
		t.Errorf("%d keys came back: %v", len(found.Returned), err)
	}
}

func TestReadsKeepKeysAndPageNames(t *testing.T) {
	for result, want := range map[string]string{
		`{"total":9,"issues":[["APP-3","See \"APP-4\"","2026-12"],["APP-3"],["APP/my-app#2"]]}`:        `9 [APP-3 APP/my-app#2] "" [APP]`,
		`{"total":1,"pages":[{"project":"SHOP","name":"Home"}]}`:                                       `1 [SHOP/Home] "" [SHOP]`,
		`{"name":"Home","url":"` + acme + `/alias/wiki/5","content":"APP-9 is late"}`:                  `-1 [] "Home" []`,
		`{"title":"A summary","url":"` + acme + `/view/APP-3","pages":3}`:                              `-1 [] "" []`,
		`{"results":[{"ref":"APP-1","kind":"issue","title":"Secret"},{"kind":"wiki","title":"Plan"}]}`: `2 [APP-1 Plan] "" [APP]`,
		`{"columns":["n"],"rows":[]}`: `0 [] "" []`,
		`plain text`:                  `-1 [] "" []`,
	} {
		entry, found := Entry{Space: acme}, -1
		entry.NoteRead(result)
		if entry.Found != nil {
			found = *entry.Found
		}
		if got := fmt.Sprintf("%d %v %q %v", found, entry.Returned, entry.Page, entry.Projects()); got != want {
			t.Errorf("%s gives %s, want %s", result, got, want)
		}
	}
}

func TestAddress(t *testing.T) {
	for target, want := range map[string]string{
		"APP-3": "/view/APP-3", "APP": "/projects/APP", "APP/my-app#2": "/git/APP/my-app/pullRequests/2",
		"APP wiki page 50": "/alias/wiki/50", "APP document 0a": "/document/APP/0a", "": "", "comment": "",
	} {
		if got := strings.TrimPrefix(Entry{Space: acme, Target: target}.Address(), acme); got != want {
			t.Errorf("%q is at %q, want %q", target, got, want)
		}
	}
}
