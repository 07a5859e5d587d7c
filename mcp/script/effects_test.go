package script

import (
	"fmt"
	"path/filepath"
	"testing"

	"backlog-mcp/mcp/script/web"
	"backlog-mcp/settings"
)

func TestStoredEffectsChangeOnlyWhatTheyWrote(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"entity-extensions.json": `{"entityTypeExtensions":[
		{"entityType":"AppGlobalStorage","properties":{"early":{"type":"integer"},"late":{"type":"integer"},"made":{"type":"Issue"},"lost":{"type":"Issue"}}},
		{"entityType":"Issue","properties":{"note":{"type":"string"}}}]}`})
	r.gives(`return ctx.globalStorage.extensionProperties.late = 2`, `2`)

	// This is format 1, as it waits inside a proposal.
	waiting := fmt.Sprintf(`{"version":1,"package":"t","space":%q,"properties":[
		{"type":"AppGlobalStorage","id":"global","name":"early","value":1},
		{"type":"AppGlobalStorage","id":"global","name":"made","value":{"type":"Issue","id":{"new":0}}},
		{"type":"AppGlobalStorage","id":"global","name":"lost","value":{"type":"Issue","id":{"new":1}}},
		{"type":"Issue","id":{"new":0},"name":"note","value":"{\"new\":0}"}]}`, r.URL)
	const idOfAPP3 = 1010003
	must(t, r.library.ApplyEffects(t.Context(), []byte(waiting), []int64{idOfAPP3, 0}))
	r.gives(`return [ctx.globalStorage.extensionProperties, get('APP-3').extensionProperties.note]`,
		`[{"early":1,"late":2,"made":"APP-3","lost":null},"{\"new\":0}"]`)
}

func TestFormat1OfTheNetworkFileOpens(t *testing.T) {
	r := start(t, settings.Read)
	r.put(files{"settings.json": secretsJSON})
	writeFiles(t, filepath.Join(r.Home, "tools-data", "t"), files{"network.json": `{"version":1,"data":{
		"allowed":["https://a.test","https://b.test"],"unconfirmed":["https://c.test"],"refused":["https://d.test"],
		"secret_origins":{"token":"https://b.test"},"in_keychain":["token"],"keychain_id":"ID"}}`})
	found := r.installed("t")
	network, token := found.Network, found.Secrets[0]
	if len(network.Allowed) != 2 || len(network.Unconfirmed) != 1 || len(network.Refused) != 1 {
		t.Errorf("%+v", network)
	}
	if !token.IsSet || token.account != "tool t token ID" || token.Origin != web.Origin("https://b.test") {
		t.Errorf("%+v", token)
	}
}
