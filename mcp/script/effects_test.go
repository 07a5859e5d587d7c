package script

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/mcp/proposal"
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

func TestEffectsWaitWithTheirProposal(t *testing.T) {
	r := start(t, settings.Ask)
	s := r.allowedService()
	r.put(files{"entity-extensions.json": extensions, "settings.json": secretsJSON})
	must(t, r.library.SetSecret(t.Context(), "t", "token", secretToken))
	propose := func(name string) *proposal.Proposal {
		r.throws(s.connect()+fmt.Sprintf(`new Issue(null, 'APP', %q).extensionProperties.ticket = 'T-1';
			c.bearerAuth(ctx.settings.token).postAsync('/%[1]s')`, name), "waiting")
		return r.Proposals.Unfinished()[0]
	}
	const holders = `return Issue.findByExtensionProperties({ ticket: 'T-1' }).map((issue) => issue.summary)`
	must(t, r.Proposals.Deny(propose("denied"), ""))
	waiting := propose("allowed")
	if strings.Contains(mustJSON(t, waiting), "s3cr3t") {
		t.Error("the proposal holds the secret")
	}
	r.library.FinishJobs(t.Context(), r.Pipeline)
	s.got()
	r.gives(holders, `[]`)

	r.reopen()
	must(t, r.Proposals.Allow(waiting, nil))
	_, err := r.Commits.Finish(t.Context(), waiting.ID, func(int, int) {})
	must(t, err)
	r.library.FinishJobs(t.Context(), r.Pipeline)
	s.got("POST /allowed Bearer " + secretToken)
	r.gives(holders, `["allowed"]`)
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
