package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
)

const scriptPrelude = `const api = (name) => require('@jetbrains/youtrack-scripting-api/' + name);
const search = (query) => api('search').search('BULK', query);
const chat = (ctx) => new (api('http').Connection)(%q).bearerAuth(ctx.settings.token);
exports.aiTool = { name: %q, annotations: { readOnlyHint: true }, execute: (ctx) => %s };`

// scriptAPI times what custom tools do most: reading an issue, searching, and calling another server.
func (b bench) scriptAPI(t *testing.T) {
	large := strings.Repeat(`{"text":"\u65e5\u672c a+b %20 https:\/\/a.test\/x?y=1&z"},`, 18_000)
	chat := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/large" {
			_, _ = io.WriteString(reply, large)
		}
	}))
	defer chat.Close()
	jobs := []struct{ name, expression string }{
		{"One issue's status", `api('entities').Issue.findById('APP-3').State`},
		{"Count the unresolved of 5,000 issues", `search('#Unresolved').size`},
		{"Sum the hours of all 5,000", `search('').map((issue) => issue.fields.actual_hours).reduce((a, b) => a + b)`},
		{"One request with a secret", `chat(ctx).getSync('/').code`},
		{"A response of 1 MB, searched for the secret", `chat(ctx).getSync('/large').body.length`},
	}
	files := map[string]string{
		"manifest.json": `{"name":"api"}`,
		"settings.json": `{"properties":{"token":{"format":"secret"}}}`,
	}
	for i, job := range jobs {
		files[fmt.Sprint("job", i, ".js")] = fmt.Sprintf(scriptPrelude, chat.URL, fmt.Sprint("job", i), job.expression)
	}
	stand := demotest.Start(t, demo.Options{Bulk: 5000, RateLimits: demo.NoRateLimits()})
	home := ours(b.headless).home(t, stand).With("BACKLOG_MCP_SECRET_API_TOKEN=xoxb-0123456789-abcdefghij")
	dir := t.TempDir()
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	home.MustRun("tools", "add", dir)
	home.RunOnTerminal("y\n", "tools", "allow", "api", chat.URL).Want(t, 0)
	server := spawn(t, home, "--custom-tool-packages=api")

	printTable("A custom tool that does this", "Job", "ms", "Requests to Backlog")
	for i, job := range jobs {
		call := func() { server.Client.MustCall(fmt.Sprint("api_job", i), nil) }
		call()
		var times []time.Duration
		for range b.runs {
			times = append(times, timed(call))
		}
		entries := home.Entries()
		printRow(job.name, millis(median(times)), fmt.Sprint(entries[len(entries)-1].Requests))
	}
}
