package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
)

const (
	chatToken = "xoxb-s3cr3t/0123+456789"
	// marker shows that a search of a process's memory can find what a script holds.
	marker = "held by the script"
)

// savePostingPackage writes the package "team", whose tool sends its secret to an address and then asks for /wait.
func savePostingPackage(t *testing.T, address string) string {
	return saveScripts(t, t.TempDir(), map[string]string{
		"manifest.json": `{"name": "team"}`,
		"settings.json": `{"properties": {"token": {"type": "string", "format": "secret"}}}`,
		"remind.js":     `exports.rule = require('@jetbrains/youtrack-scripting-api/entities').Issue.onSchedule({});`,
		"ping.js": teamTool("ping", fmt.Sprintf(`annotations: { readOnlyHint: true }, execute(ctx) {
			const chat = new (require('@jetbrains/youtrack-scripting-api/http').Connection)(%q);
			const response = chat.bearerAuth(ctx.settings.token).getSync('/', { token: ctx.settings.token });
			console.log(response);
			chat.getSync('/wait');
			return response;
		}`, address)),
	})
}

// memoryOf returns all that a process of this test can have written.
func memoryOf(pid string) []byte {
	regions, _ := os.ReadFile("/proc/" + pid + "/maps")
	memory, err := os.Open("/proc/" + pid + "/mem")
	if err != nil {
		return nil
	}
	defer memory.Close()
	var all []byte
	for line := range strings.Lines(string(regions)) {
		var start, end int64
		var rights string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &start, &end, &rights); err == nil && strings.HasPrefix(rights, "rw") {
			region := make([]byte, end-start)
			read, _ := memory.ReadAt(region, start)
			all = append(all, region[:read]...)
		}
	}
	return all
}

func TestASecretIsInNoResultLogFileOrWorker(t *testing.T) {
	var server atomic.Pointer[harness.Process]
	workerMemory := make(chan []byte, 1)
	chat := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/wait" {
			workerMemory <- memoryOf(childrenOf(server.Load())[0])
			return
		}
		sent := request.Header.Get("Authorization")
		fmt.Fprintln(reply, marker, sent == "Bearer "+chatToken, sent, request.URL, url.PathEscape(sent),
			strings.ReplaceAll(sent, "/", `\/`), base64.StdEncoding.EncodeToString([]byte(sent)))
	}))
	defer chat.Close()
	home := harness.NewHome(t, append(demotest.Start(t, demo.Options{}).Env(), harness.NewSession(t).Env()...)...)
	home.MustRun("tools", "add", savePostingPackage(t, chat.URL))
	home.RunInput(chatToken+"\r\n", "tools", "set", "team", "token").Want(t, 0, "Saved")
	home.RunOnTerminal("y\n", "tools", "allow", "team", chat.URL).Want(t, 0, "Allowed")

	client := home.Stdio(offerTeamTools)
	server.Store(client.Process)
	answer := client.MustCall("team_ping", nil).Text
	harness.WantText(t, answer, marker+" true Bearer <***>")
	memory := <-workerMemory
	if !bytes.Contains(memory, []byte(marker)) {
		t.Fatal("the worker's memory could not be read")
	}
	log := home.MustRun("log")
	harness.WantText(t, log, "2 to "+chat.URL)
	shown := answer + log + client.Process.Stderr() + home.MustRun("tools", "list")
	for _, telltale := range []string{"s3cr3t", base64.StdEncoding.EncodeToString([]byte("Bearer " + chatToken))[12:28]} {
		if strings.Contains(shown, telltale) || bytes.Contains(memory, []byte(telltale)) || len(home.FilesContaining(telltale)) > 0 {
			t.Errorf("%q has leaked", telltale)
		}
	}
}

func TestOriginsAreAllowedOnlyOnATerminalAndAgainAfterAReplacement(t *testing.T) {
	var requests atomic.Int32
	chat := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer chat.Close()
	stand := demotest.Start(t, demo.Options{})
	home := harness.NewHome(t, append(stand.Env(), "BACKLOG_MCP_SECRET_TEAM_TOKEN="+chatToken)...)
	source := savePostingPackage(t, chat.URL)
	refused := func() {
		t.Helper()
		home.Run("call", "team_ping").Want(t, 1, "may not reach "+chat.URL)
	}

	home.Run("tools", "add", source).Want(t, 0, "remind.js never fire", "from BACKLOG_MCP_SECRET_TEAM_TOKEN")
	refused()
	home.Run("tools", "list").Want(t, 0, "refused  "+chat.URL, "remind.js never fire")
	home.RunInput("y\n", "tools", "allow", "team", chat.URL).Want(t, 1, "terminal")
	home.RunOnTerminal("\n", "tools", "allow", "team", chat.URL).Want(t, 1, "anything that it can read in Backlog", "not encrypted", "token")
	home.RunOnTerminal("y\n", "tools", "allow", "team", stand.URL).Want(t, 1, "connected Backlog space")
	refused()
	if requests.Load() > 0 {
		t.Fatal("a request left before it was allowed")
	}

	home.RunOnTerminal("ｙ\n", "tools", "allow", "team", chat.URL+"/a/path").Want(t, 0)
	home.MustRun("call", "team_ping")
	home.RunOnTerminal("y\n", "tools", "add", source).Want(t, 0, "allowed  "+chat.URL)
	home.MustRun("call", "team_ping")
	home.Run("tools", "add", source).Want(t, 0, "which the former version had")
	refused()
	home.RunOnTerminal("y\n", "tools", "allow", "team", chat.URL, "--secret", "token").Want(t, 0)
	home.MustRun("tools", "deny", "team", chat.URL)
	refused()
}
