package mcp

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

const modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

// smallLibrary has a tool that answers at once, one that waits to be cancelled, and one that changes the list.
func smallLibrary() *server.MCPServer {
	library := server.NewMCPServer("test", "1", server.WithToolCapabilities(true))
	for name, work := range map[string]func(context.Context){
		"quick": func(context.Context) {},
		"wait":  func(ctx context.Context) { <-ctx.Done() },
		"change": func(context.Context) {
			library.SendNotificationToAllClients(protocol.MethodNotificationToolsListChanged, nil)
		},
	} {
		library.AddTool(protocol.NewTool(name), func(ctx context.Context, _ protocol.CallToolRequest) (*protocol.CallToolResult, error) {
			work(ctx)
			return protocol.NewToolResultText(name + " is done"), nil
		})
	}
	return library
}

func modernCall(id int, tool string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,%s}}`+"\n", id, tool, modernMeta)
}

func listen(id, notifications string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"subscriptions/listen","params":{"notifications":` + notifications + `,` + modernMeta + "}}\n"
}

func cancelLine(id string) string {
	return `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":` + id + "}}\n"
}

func pipeThrough(t *testing.T, input string) string {
	t.Helper()
	var output bytes.Buffer
	if err := serveLines(t.Context(), smallLibrary(), strings.NewReader(input), &output); err != nil {
		t.Fatal(err)
	}
	return output.String()
}

func TestEveryPipedRequestIsAnswered(t *testing.T) {
	var input strings.Builder
	input.WriteString("\ufeff" + listen(`"open"`, `{"toolsListChanged":true}`))
	for id := range 3 * maxOpenCalls {
		input.WriteString(modernCall(id, "quick"))
	}
	output := pipeThrough(t, strings.TrimSpace(input.String()))
	if got := strings.Count(output, "quick is done"); got != 3*maxOpenCalls || strings.Contains(output, `"error"`) {
		t.Errorf("%d answers: %.500s", got, output)
	}
}

func TestOversizedLineIsRefusedAndTheNextOnePasses(t *testing.T) {
	output := pipeThrough(t, strings.Repeat("x", maxMessageBytes)+"\n"+modernCall(1, "quick"))
	if strings.Count(output, "over the limit") != 1 || !strings.Contains(output, "quick is done") {
		t.Errorf("got %s", output)
	}
}

func TestACancelledCallGetsNoReplyAndItsIDIsNotShared(t *testing.T) {
	output := pipeThrough(t, modernCall(1, "wait")+modernCall(1, "quick")+cancelLine("1"))
	if strings.Count(output, "\n") != 1 || !strings.Contains(output, "still running") {
		t.Errorf("got %s", output)
	}
}

func TestListChangesGoOnlyToSubscribers(t *testing.T) {
	input, send := io.Pipe()
	receive, output := io.Pipe()
	go func() { _ = output.CloseWithError(serveLines(t.Context(), smallLibrary(), input, output)) }()
	defer send.Close()
	lines := bufio.NewReader(receive)
	exchange := func(request string, wantLines ...string) {
		t.Helper()
		_, _ = io.WriteString(send, request)
		for _, want := range wantLines {
			if line, err := lines.ReadString('\n'); err != nil || !strings.Contains(line, want) {
				t.Fatalf("after %s: got %s, %v; want %s", request, line, err, want)
			}
		}
	}
	const tagged = `list_changed","params":{"_meta":{"io.modelcontextprotocol/subscriptionId":`

	exchange(modernCall(1, "change"), "change is done")
	exchange(listen("2", `{"promptsListChanged":true}`), "acknowledged", `"result"`)
	exchange(modernCall(3, "change"), "change is done")
	exchange(listen("4", `{"toolsListChanged":true}`), "acknowledged")
	exchange(listen(`"five"`, `{"toolsListChanged":true}`), "acknowledged")
	exchange(modernCall(6, "change"), tagged+"4}", tagged+`"five"}`, "change is done")
	exchange(cancelLine("4")+modernCall(7, "change"), tagged+`"five"}`, "change is done")
}

func TestAClientThatInitializesGetsEveryListChange(t *testing.T) {
	output := pipeThrough(t, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"x","version":"1"}}}
{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"change"}}`)
	if strings.Count(output, "list_changed") != 1 || strings.Contains(output, "subscriptionId") {
		t.Errorf("got %s", output)
	}
}
