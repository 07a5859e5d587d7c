//go:build !headless

package toolspage

import (
	"fmt"
	"testing"

	"backlog-mcp/app/i18n"
	"backlog-mcp/mcp/catalog"
)

func TestEveryBuiltinToolHasWords(t *testing.T) {
	i18n.Choose("ja")
	defer i18n.Choose("en")
	for _, builtin := range catalog.Tools() {
		if i18n.Purpose(builtin.Name, "") == "" {
			t.Errorf("tools.ja.json lacks %s", builtin.Name)
		}
		for _, field := range argumentFields(builtin.InputSchema()) {
			if label, _, _ := i18n.Argument(builtin.Name, field.key); label == "" {
				t.Errorf("arguments.ja.json lacks %s of %s", field.key, builtin.Name)
			}
		}
	}
}

func TestArgumentsFromAForm(t *testing.T) {
	fields := argumentFields([]byte(`{"required":["a"],"properties":{"z":{"type":"array"},"n":{"type":["integer","null"]},"a":{"type":"string"},"e":{}}}`))
	if len(fields) != 4 || fields[0].key != "a" || fields[1].key != "z" {
		t.Fatalf("the fields are %+v", fields)
	}
	got := string(encodeArguments(fields, map[string]string{"a": "[1]", "z": ` ["x"]`, "n": "3", "e": " "}))
	if want := `{"a":"[1]","n":"3","z":["x"]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := string(encodeArguments(fields, map[string]string{"z": "未対応、処理中, In Progress"})); got != `{"z":["未対応","処理中","In Progress"]}` {
		t.Errorf("a typed list gave %s", got)
	}
}

func TestListsBecomeTables(t *testing.T) {
	for answer, want := range map[string]string{
		`{"total":2,"columns":["key","due"],"issues":[["A-1",null],["A-2"]]}`: `&{[key due] [[A-1 ] [A-2 ]] [total: 2]}`,
		`{"pages":[{"z":1,"tags":["a","b"]},{"new":true,"z":"表"}]}`:           `&{[z tags new] [[1 a, b ] [表  true]] []}`,
		`[[1,2],[3]]`:                   `&{[ ] [[1 2] [3 ]] []}`,
		`{"a":[{"x":1}],"b":[{"x":2}]}`: `<nil>`,
		`{"issues":[]}`:                 `<nil>`,
		`Backlog refused it.`:           `<nil>`,
	} {
		if got := fmt.Sprint(tableOf(answer)); got != want {
			t.Errorf("%s gave %s", answer, got)
		}
	}
}
