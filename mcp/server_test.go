package mcp

import (
	"bytes"
	"encoding/json"
	"testing"

	"backlog-mcp/mcp/host"
	"backlog-mcp/settings"
)

func TestEachClientIsToldWhetherItHasTheDemo(t *testing.T) {
	for _, name := range []string{settings.URLVariable, settings.DomainVariable, settings.KeyVariable} {
		t.Setenv(name, "")
	}
	served := host.Open(t.TempDir(), false)
	server := New(served, "test")
	const hello = `{"jsonrpc":"2.0","id":1,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	for _, spaces := range [][]settings.Space{nil, {{URL: "https://acme.backlog.jp", Access: settings.Access{Level: settings.Read}}}} {
		err := served.Store.Update(func(current *settings.Settings) error {
			current.UseDemo, current.Spaces = true, spaces
			return nil
		})
		reply, _ := json.Marshal(server.library.HandleMessage(t.Context(), []byte(hello)))
		if err != nil || bytes.Contains(reply, []byte("sample data")) != (spaces == nil) || !bytes.Contains(reply, []byte("Nulab")) {
			t.Errorf("with %v: %s, %v", spaces, reply, err)
		}
	}
}
