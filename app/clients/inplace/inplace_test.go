package inplace

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "1000")
	os.Exit(m.Run())
}

func sample(t *rapid.T, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, "choice")
}

func someKeys(t *rapid.T) []string {
	return rapid.Permutation([]string{"a", "b", "c"}).Draw(t, "keys")[:rapid.IntRange(0, 3).Draw(t, "count")]
}

func someJSON(t *rapid.T, depth int) string {
	gap := func() string {
		return sample(t, "", "", " ", "\n  ", "\r\n\t", "\n\n", " // note, }\n", "/* note \" */", "\n// note \r\n ")
	}
	var members []string
	for _, key := range someKeys(t) {
		value := sample(t, "1.50", `"日本 // \" }"`, "[1, {},]", "null", "", "")
		if value == "" && depth < 3 {
			value = someJSON(t, depth+1)
		} else if value == "" {
			value = "{}"
		}
		members = append(members, gap()+`"`+key+`"`+gap()+":"+gap()+value+gap())
	}
	if len(members) > 0 && rapid.Bool().Draw(t, "trailing comma") {
		members = append(members, "")
	}
	return "{" + strings.Join(members, ",") + gap() + "}"
}

// someTOML writes each table at random with a header, inline or with dotted keys.
func someTOML(t *rapid.T) string {
	end := func() string { return sample(t, "\n", "\r\n", " # note\n", "\n\n", "\n# note\n") }
	var tables []string
	var pairs func(header, prefix []string, inline bool) []string
	pairs = func(header, prefix []string, inline bool) (list []string) {
		for _, key := range someKeys(t) {
			keys := append(slices.Clone(prefix), sample(t, key, `"`+key+`"`))
			path := slices.Concat(header, keys)
			name := strings.Join(keys, sample(t, ".", " . ")) + sample(t, "=", " = ")
			switch form := sample(t, "value", "inline", "dotted", "header"); {
			case form == "value" || len(path) > 3:
				list = append(list, name+sample(t, "0x1F", "'#, }'", "[\n1, # in\n]", "'''\n[a]\n'''", "[{ a = 1 }]"))
			case form == "dotted":
				list = append(list, pairs(header, keys, inline)...)
			case form == "inline" || inline:
				list = append(list, name+"{"+strings.Join(pairs(path, nil, true), ", ")+sample(t, "}", " }"))
			default:
				table := "[" + strings.Join(path, ".") + "]" + end()
				for _, pair := range pairs(path, nil, false) {
					table += sample(t, "", "  ") + pair + end()
				}
				tables = append([]string{table}, tables...)
			}
		}
		return list
	}
	var text strings.Builder
	for _, pair := range pairs(nil, nil, false) {
		text.WriteString(pair + end())
	}
	return strings.TrimRight(text.String()+strings.Join(tables, ""), sample(t, "", "\r\n"))
}

// flatten lists a text's values by path. Empty objects are left out, since TOML has no way to keep them all.
func flatten(f Format, text []byte) (map[string]string, error) {
	document, err := f.Decode(text)
	values := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		object, isObject := value.(map[string]any)
		if !isObject {
			values[path] = fmt.Sprintf("%#v", value)
		}
		for name, inner := range object {
			walk(path+fmt.Sprintf("%q.", name), inner)
		}
	}
	walk("", document)
	return values, err
}

// checkEdits compares Set and Remove with the same changes made to the decoded values.
func checkEdits(f Format, text []byte, path []string, value string) error {
	before, err := flatten(f, text)
	if err != nil {
		return err
	}
	var at string
	for _, name := range path {
		at += fmt.Sprintf("%q.", name)
	}
	afterRemove, afterSet := map[string]string{}, map[string]string{at + `"new".`: fmt.Sprintf("%#v", value)}
	for key, old := range before {
		if !strings.HasPrefix(key, at) {
			afterRemove[key] = old
			if !strings.HasPrefix(at, key) {
				afterSet[key] = old
			}
		}
	}
	compare := func(want map[string]string, edited []byte, err error) error {
		got, decodeErr := flatten(f, edited)
		if err != nil || decodeErr != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			return fmt.Errorf("at %v of %q: got %q (%w, %w), want %v", path, text, edited, err, decodeErr, want)
		}
		return nil
	}
	removed, err := f.Remove(text, path)
	if err := compare(afterRemove, removed, err); err != nil {
		return err
	}
	set, err := f.Set(text, path, Object{{"new", value}})
	return compare(afterSet, set, err)
}

func TestEditsChangeOneValue(t *testing.T) {
	for format, draw := range map[Format]func(*rapid.T) string{JSON{}: func(t *rapid.T) string { return someJSON(t, 0) }, TOML{}: someTOML} {
		rapid.Check(t, func(t *rapid.T) {
			path := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "a b"}), 1, 4).Draw(t, "path")
			if err := checkEdits(format, []byte(draw(t)), path, rapid.String().Draw(t, "value")); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestAddingOnlyInsertsAndRemovingTakesItBack(t *testing.T) {
	for format, draw := range map[Format]func(*rapid.T) string{JSON{}: func(t *rapid.T) string { return someJSON(t, 0) }, TOML{}: someTOML} {
		rapid.Check(t, func(t *rapid.T) {
			text := draw(t)
			if document, _ := format.Decode([]byte(text)); len(document) == 0 {
				text = "{\n  \"a\": 1\n}" // an empty object's white space is not kept
				if format == (TOML{}) {
					text = ""
				}
			}
			added, err := format.Set([]byte(text), []string{"ours"}, Object{{"args", []string{"x"}}})
			if err != nil {
				t.Fatal(err)
			}
			if removed, err := format.Remove(added, []string{"ours"}); string(removed) != text {
				t.Fatalf("%q became %q and then %q, %v", text, added, removed, err)
			}
		})
	}
}

func TestRemoveKeepsCommentsAndTakesDuplicates(t *testing.T) {
	for _, tc := range []struct {
		format     Format
		text, want string
	}{
		{JSON{}, "{\n  // above\n  \"a\": 1, // beside\n  \"b\": 2\n}", "{\n  // above\n // beside\n  \"b\": 2\n}"},
		{JSON{}, `{"a": 1, "b": 2, "\u0061": 3}`, `{ "b": 2}`},
		{TOML{}, "[a]\nx = 1\n\n# about b\n[b]\n", "\n# about b\n[b]\n"},
	} {
		if got, err := tc.format.Remove([]byte(tc.text), []string{"a"}); string(got) != tc.want {
			t.Errorf("%q: got %q, %v", tc.text, got, err)
		}
	}
}

func fuzzEdits(f *testing.F, format Format, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		document, err := format.Decode([]byte(text))
		if _, isObject := document["a"].(map[string]any); err != nil || document["a"] != nil && !isObject {
			t.Skip()
		}
		if err := checkEdits(format, []byte(text), []string{"a", "b"}, `C:\x "y"`); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzJSON(f *testing.F) {
	fuzzEdits(f, JSON{}, "", "// c", `{"a":{"b":1,"b":2}}`, "{\r\n\t\"a\": { /* c */ \"c\": [],\r\n},}")
}

func FuzzTOML(f *testing.F) {
	fuzzEdits(f, TOML{}, "", "[a.b]\nc = 1 # c\r\n[a.b.d]", "a = { b.c = 1, b.d = 2, # c\n e = {}, }", "a.b = 1\n[[c]]\nd = '''\n'''")
}

func BenchmarkSetInALargeFile(b *testing.B) {
	projects := map[string][]string{}
	for i := range 50_000 {
		projects[fmt.Sprint("/project/", i)] = []string{strings.Repeat("history ", 20)}
	}
	text, _ := json.MarshalIndent(map[string]any{"projects": projects}, "", "  ")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := (JSON{}).Set(text, []string{"a", "b"}, true); err != nil {
			b.Fatal(err)
		}
	}
}

func TestATextThatBreaksOffIsReportedAtItsLastLine(t *testing.T) {
	for text, want := range map[string]string{`{ "a": `: "line 1", "{ \"a\": \r\n": "line 1", "{\n\"a\": 1\n\n": "line 2"} {
		if _, err := (JSON{}).Decode([]byte(text)); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
