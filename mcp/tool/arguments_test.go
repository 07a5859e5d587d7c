package tool

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/result"
)

type sampleField struct {
	Name  string    `json:"name" arg:"required"`
	Value OneOrMany `json:"value"`
}

type samplePaging struct {
	Limit int `json:"limit" doc:"Rows & more"`
}

type sampleInput struct {
	Issue   string        `json:"issue" arg:"required,ref" alias:"key"`
	Text    string        `json:"text"`
	Project []string      `json:"project"`
	Sort    string        `json:"sort" enum:"due_date,created"`
	Hours   *float64      `json:"hours"`
	Open    *bool         `json:"open"`
	Fields  []sampleField `json:"fields"`
	samplePaging
}

func decodeSample(raw string) (input sampleInput, err error) {
	given, err := ParseArguments(json.RawMessage(raw))
	if err == nil {
		_, err = decode(objectOf(reflect.TypeFor[sampleInput]()), given, &input)
	}
	return input, err
}

func TestLooseArgumentsEqualWellTypedOnes(t *testing.T) {
	for loose, want := range map[string]sampleInput{
		`"limit":"20"`:                {samplePaging: samplePaging{20}},
		`"limit":" ２０"`:               {samplePaging: samplePaging{20}},
		`"limit":20.0`:                {samplePaging: samplePaging{20}},
		`"project":"APP"`:             {Project: []string{"APP"}},
		`"project":"[\"APP\"]"`:       {Project: []string{"APP"}},
		`"project":["APP","",null]`:   {Project: []string{"APP"}},
		`"project":"[v2] Release"`:    {Project: []string{"[v2] Release"}},
		`"project":12345678901234567`: {Project: []string{"12345678901234567"}},
		`"text":" [\"kept\"] "`:       {Text: ` ["kept"] `},
		`"fields":{"b":2,"a":"x"}`:    {Fields: []sampleField{{"a", OneOrMany{"x"}}, {"b", OneOrMany{"2"}}}},
		`"sort":"Due Date"`:           {Sort: "due_date"},
		`"hours":"0","open":"False"`:  {Hours: new(0.0), Open: new(false)},
		`"hours":"","open":null,"project":[],"fields":"[]","sort":"","limit":"","wait_for_previous":true`: {},
		`"fields":{"name":"a","value":["x","y"]}`:                                                         {Fields: []sampleField{{"a", OneOrMany{"x", "y"}}}},
		`"fields":"[{\"name\":\"a\",\"value\":1.50}]"`:                                                    {Fields: []sampleField{{"a", OneOrMany{"1.50"}}}},
		`"fields":[{"name":"a","value":"[1]"}]`:                                                           {Fields: []sampleField{{"a", OneOrMany{"[1]"}}}},
	} {
		want.Issue = "APP-3"
		got, err := decodeSample(`{"issue":["APP-3"],` + loose + `}`)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(sampleInput{})); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", loose, err, diff)
		}
	}
}

func TestOnlyKeysAreSplitAtCommas(t *testing.T) {
	for typed, want := range map[string][]any{
		"APP,SHOP": {"APP", "SHOP"}, "app-3， APP-4、APP-5": {"app-3", "APP-4", "APP-5"},
		"Acme, Inc": {"Acme, Inc"}, "APP-3, the other": {"APP-3, the other"}, ",": {","},
	} {
		if got := (property{ref: true}).itemsOf(typed); !cmp.Equal(got, want) {
			t.Errorf("%q: got %q", typed, got)
		}
	}
}

func TestBadArgumentsNameTheirCause(t *testing.T) {
	for raw, cause := range map[string]string{
		`{"issue":"A-1","projectKey":"APP"}`:         "Valid ones: issue, text, project,",
		`{"issue":"A-1","fields":[{"nam":"a"}]}`:     `"fields[0].nam"`,
		`{"issue":"A-1","fields":[{"value":"a"}]}`:   "fields[0].name is required",
		`{"issue":"A-1","fields":["a"]}`:             "must be an object",
		`{"issue":""}`:                               "issue is required",
		`{"issue":["A-1","A-2"]}`:                    "takes one string",
		`{"issue":"A-1","limit":1.5}`:                "whole number",
		`{"issue":"A-1","limit":-1}`:                 "whole number",
		`{"issue":"A-1","hours":"NaN"}`:              "must be a number",
		`{"issue":"A-1","open":"maybe"}`:             "true or false",
		`{"issue":"A-1","sort":"size"}`:              "due_date, created",
		`{"issue":"A-1"} x`:                          "not valid JSON",
		`["A-1"]`:                                    "JSON object",
		strings.Repeat("[", 100_000):                 "not valid JSON",
		strings.Repeat(" ", MaxArgumentBytes) + "{}": "limit",
		`{"issue":"A-1","project":[` + strings.Repeat(`"a",`, maxListItems) + `"a"]}`: "limit",
	} {
		if _, err := decodeSample(raw); backlog.KindOf(err) != backlog.BadInput || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.60s: got %v, want %q", raw, err, cause)
		}
	}
}

func TestSchemaIsFlatAndInOrder(t *testing.T) {
	const want = `{"type":"object","properties":{"issue":{"type":"string"},"text":{"type":"string"},` +
		`"project":{"type":"array","items":{"type":"string"}},"sort":{"type":"string","enum":["due_date","created"]},` +
		`"hours":{"type":"number"},"open":{"type":"boolean"},` +
		`"fields":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"},"value":{"type":"string"}},"required":["name"]}},` +
		`"limit":{"type":"integer","description":"Rows & more"}},"required":["issue"]}`
	if got := objectOf(reflect.TypeFor[sampleInput]()).schema(); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func FuzzArgumentsDecodeToAFixedPoint(f *testing.F) {
	f.Add(`{"issue":"APP-3","project":"[\"a\"]","limit":"2","fields":{"name":"a","value":[1]},"hours":1e3}`)
	f.Fuzz(func(t *testing.T, raw string) {
		first, err := decodeSample(raw)
		if err != nil {
			if backlog.KindOf(err) != backlog.BadInput {
				t.Fatalf("an error of no kind: %v", err)
			}
			return
		}
		// A reference that is itself JSON is opened once more, and is no reference.
		first.Issue = "APP-3"
		second, err := decodeSample(string(result.MustEncode(first)))
		if diff := cmp.Diff(first, second, cmp.AllowUnexported(sampleInput{})); err != nil || diff != "" {
			t.Fatalf("%v\n%s", err, diff)
		}
	})
}

func TestPlaceholdersAreNotValues(t *testing.T) {
	for _, placeholders := range []string{
		`"text":"null","project":["null","undefined"],"sort":"null","hours":"null","open":"undefined","limit":" null ","fields":"null"`,
		`"text":["null"],"project":[""],"fields":[{"name":"","value":""}],"limit":0`,
		`"fields":[{"name":"null","value":[]}],"key":""`,
	} {
		got, err := decodeSample(`{"issue":"A-1",` + placeholders + `}`)
		if diff := cmp.Diff(sampleInput{Issue: "A-1"}, got, cmp.AllowUnexported(sampleInput{})); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", placeholders, err, diff)
		}
	}
	if _, err := decodeSample(`{"issue":"null"}`); err == nil || !strings.Contains(err.Error(), "counts as not given") {
		t.Errorf("got %v", err)
	}
}

func TestFlagsLiteralsAndAliases(t *testing.T) {
	type input struct {
		Yes   Flag   `json:"yes"`
		No    Flag   `json:"no"`
		Unset Flag   `json:"unset"`
		Code  string `json:"code" arg:"literal"`
		Hours string `json:"hours" alias:"time"`
	}
	given, _ := ParseArguments([]byte(`{"yes":true,"no":"NO","unset":"","code":"null","time":1.5}`))
	var got input
	_, err := decode(objectOf(reflect.TypeFor[input]()), given, &got)
	if want := (input{Yes, No, "", "null", "1.5"}); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestEveryBadArgumentIsNamedAtOnce(t *testing.T) {
	_, err := decodeSample(`{"issue":"A-1","key":"A-2","sort":"size","fields":[{"value":"a"},{"name":"fine"},{"nam":"b"},"c"]}`)
	for _, part := range []string{"only one", "sort cannot", "fields[0].name", "fields[2].nam", "fields[3] must"} {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("%q is not in: %v", part, err)
		}
	}
}

func TestTheSpaceArgumentComesFirstAndTheRestKeepTheirOrder(t *testing.T) {
	const space = `"space":{"type":"string","enum":["a","b"]}`
	for schema, want := range map[string]string{
		`{"type":"object","properties":{"z":{},"space":{},"a":{}}}`: `{"type":"object","properties":{` + space + `,"z":{},"a":{}}}`,
		`{"type":"object"}`: `{"type":"object","properties":{` + space + `}}`,
	} {
		if got := withSpaceArgument([]byte(schema), []string{"a", "b"}); string(got) != want {
			t.Errorf("got %s", got)
		}
	}
}
