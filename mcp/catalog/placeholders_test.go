package catalog_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/tool"
)

type schema struct {
	Type       string
	Properties map[string]schema
	Items      *schema
}

// placeholder is what a client puts in an argument that it has no value for. word is "" or "null".
func (s schema) placeholder(word string) any {
	switch s.Type {
	case "string":
		return word
	case "boolean":
		return false
	case "array":
		if word == "" {
			return []any{}
		}
		return []any{s.Items.placeholder(word)}
	case "object":
		return s.filled(catalogtest.Args{}, word)
	}
	return 0
}

func (s schema) filled(given catalogtest.Args, word string) catalogtest.Args {
	all := maps.Clone(given)
	for name, property := range s.Properties {
		// A limit of 0 only counts, and the result says so.
		if _, isGiven := all[name]; !isGiven && name != "limit" {
			all[name] = property.placeholder(word)
		}
	}
	return all
}

func (w writer) sentForms() (forms []string) {
	for _, request := range w.writes() {
		forms = append(forms, fmt.Sprint(request.Method, " ", request.Path, " ", request.Form.Encode()))
	}
	slices.Sort(forms)
	return forms
}

func TestPlaceholdersChangeAndFilterNothing(t *testing.T) {
	walk(t, func(w writer, registered tool.Tool, call sample) {
		if call.Secret {
			return
		}
		w.answer(allowChange)
		want := strings.ReplaceAll(w.OK(registered.Name, call.Args), w.URL, "")
		shape := catalogtest.DecodeAs[schema](w.t, registered.InputSchema())
		for _, word := range []string{"", "null"} {
			other := w
			if registered.Writes {
				other = startWriter(w.t, demo.Options{})
				other.answer(allowChange)
			}
			if call.Admin {
				other.UseKey(demo.AdminAPIKey)
			}
			given := catalogtest.DecodeAs[catalogtest.Args](w.t, []byte(strings.ReplaceAll(call.Args, w.URL, other.URL)))
			filled, err := json.Marshal(shape.filled(given, word))
			w.must(err)
			got := strings.ReplaceAll(other.OK(registered.Name, string(filled)), other.URL, "")
			if !registered.Writes && got != want {
				w.t.Errorf("%s gave\n%.600s\nwant\n%.600s", filled, got, want)
			}
			if !slices.Equal(other.sentForms(), w.sentForms()) {
				w.t.Errorf("%s sent\n%v\nwant\n%v", filled, other.sentForms(), w.sentForms())
			}
		}
	})
}
