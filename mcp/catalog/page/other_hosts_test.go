package page_test

import (
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

func TestASpaceWithoutWikisPointsToDocuments(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{Quirks: demo.Quirks{NoWikis: true}})
	rig.Configure(func(stored *settings.Settings) { stored.Spaces[0].Access.Level = settings.Write })
	for _, call := range [][2]string{
		{"get_wiki_pages", `{}`},
		{"get_wiki_pages", `{"project":"APP"}`},
		{"get_wiki", `{"wiki":"APP/Home"}`},
		{"add_wiki", `{"project":"APP","name":"Notes","content":"Text"}`},
	} {
		answer := rig.Pipeline.Call(t.Context(), rig.Caller, call[0], []byte(call[1]))
		if !answer.IsError || !strings.Contains(answer.Text, "get_documents") || strings.Contains(answer.Text, "administrator") {
			t.Errorf("%s: %s", call, answer.Text)
		}
	}
}

func TestAHostThatCannotCountDocumentsStillListsThem(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{Quirks: demo.Quirks{NoDocumentCount: true}})
	answer := rig.Pipeline.Call(t.Context(), rig.Caller, "get_documents", []byte(`{"project":"APP"}`))
	if answer.IsError || !strings.Contains(answer.Text, `"total":3`) {
		t.Error(answer.Text)
	}
}
