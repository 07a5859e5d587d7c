package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"

	"backlog-mcp/settings"
)

// The two protocol eras: requests that each stand alone, and sessions that open with initialize.
const (
	Modern = "2026-07-28"
	Legacy = "2025-11-25"
)

const (
	// ClientName is how a Client introduces itself, unless its Identity says otherwise.
	ClientName = "e2e-client"
	// Token is the bearer token of a server that Serve starts.
	Token = "e2e-token-0123456789abcdef"
)

// Identity is who a client says it is. The zero value is ClientName in the Legacy era.
type Identity struct{ Name, Protocol string }

// Args are the arguments of a tool call.
type Args = map[string]any

// Client is a real MCP client, connected and past its handshake.
type Client struct {
	MCP     *client.Client
	Process *Process // the server, over stdio only
	// Instructions is what the server said as the client connected.
	Instructions string

	t             testing.TB
	mu            sync.Mutex
	notifications []string
}

// Result is a tool's answer.
type Result struct {
	Text    string
	IsError bool
	Raw     *mcp.CallToolResult
}

// Decode reads the text as JSON.
func (r Result) Decode(t testing.TB, target any) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.Text), target); err != nil {
		t.Fatalf("the result is not the JSON expected: %v\n%.2000s", err, r.Text)
	}
}

// Stdio starts `backlog-mcp stdio` with these flags and connects to it.
func (h *Home) Stdio(flags ...string) *Client {
	h.t.Helper()
	return h.StdioAs(Identity{}, flags...)
}

// StdioAs is Stdio for a client of another name or era.
func (h *Home) StdioAs(who Identity, flags ...string) *Client {
	h.t.Helper()
	process, stdin, stdout := h.StdioPipes(flags...)
	c := connect(h.t, transport.NewIO(stdout, stdin, nil), who)
	c.Process = process
	return c
}

// StdioPipes starts `backlog-mcp stdio` for a test that speaks the protocol itself.
func (h *Home) StdioPipes(flags ...string) (process *Process, stdin, stdout *os.File) {
	h.t.Helper()
	theirStdin, stdin, err := os.Pipe()
	must(h.t, err)
	stdout, theirStdout, err := os.Pipe()
	must(h.t, err)
	h.t.Cleanup(func() { closeAll(stdin, stdout) })
	defer closeAll(theirStdin, theirStdout)
	cmd := h.Command(append([]string{"stdio"}, flags...)...)
	cmd.Stdin, cmd.Stdout = theirStdin, theirStdout
	return Start(h.t, cmd), stdin, stdout
}

func closeAll(files ...io.Closer) {
	for _, file := range files {
		_ = file.Close()
	}
}

// Server is a running `backlog-mcp serve`.
type Server struct {
	*Process
	Port int
	URL  string
}

// Serve starts `backlog-mcp serve` on a free port, with Token, and waits until it listens.
func (h *Home) Serve(flags ...string) *Server {
	h.t.Helper()
	port := FreePort(h.t)
	process := h.With(settings.TokenVariable + "=" + Token).Start(append([]string{"serve", "--port", strconv.Itoa(port)}, flags...)...)
	process.Await("the HTTP port", func() bool { return Listening(port) })
	return &Server{Process: process, Port: port, URL: Endpoint(port)}
}

// Connect returns a client of the server. The query, if any, starts with "?".
func (s *Server) Connect(who Identity, query string) *Client {
	s.t.Helper()
	return HTTP(s.t, s.URL+query, Token, who)
}

// Endpoint returns the MCP address for a port.
func Endpoint(port int) string { return fmt.Sprintf("http://127.0.0.1:%d/mcp", port) }

// Listening reports whether a loopback port takes connections.
func Listening(port int) bool {
	conn, err := net.Dial("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err == nil {
		closeAll(conn)
	}
	return err == nil
}

// HTTP connects to an endpoint, such as the window's.
func HTTP(t testing.TB, url, token string, who Identity) *Client {
	t.Helper()
	wire, err := transport.NewStreamableHTTP(url, transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
	must(t, err)
	return connect(t, wire, who)
}

func connect(t testing.TB, wire transport.Interface, who Identity) *Client {
	t.Helper()
	c := &Client{t: t, MCP: client.NewClient(wire,
		client.WithProtocolVersion(cmp.Or(who.Protocol, Legacy)), client.WithDiscoverTimeout(Patience))}
	c.MCP.OnNotification(func(notification mcp.JSONRPCNotification) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.notifications = append(c.notifications, notification.Method)
	})
	must(t, c.MCP.Start(t.Context()))
	t.Cleanup(func() { closeAll(c.MCP) })

	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	var hello mcp.InitializeRequest
	hello.Params.ClientInfo = mcp.Implementation{Name: cmp.Or(who.Name, ClientName), Version: Version}
	welcome, err := c.MCP.Initialize(ctx, hello)
	must(t, err)
	c.Instructions = welcome.Instructions
	return c
}

// Try calls a tool and returns a protocol error as such. Any goroutine may use it.
func (c *Client) Try(ctx context.Context, tool string, args Args) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	raw, err := c.MCP.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: args}})
	if err != nil {
		return Result{}, err
	}
	result := Result{IsError: raw.IsError, Raw: raw}
	for _, content := range raw.Content {
		if text, ok := mcp.AsTextContent(content); ok {
			result.Text += text.Text
		}
	}
	return result, nil
}

// Call calls a tool, whose result may be a tool error.
func (c *Client) Call(tool string, args Args) Result {
	c.t.Helper()
	return c.Begin(tool, args)()
}

// Begin starts a call that has to wait, as for approval, and returns the function that awaits it.
func (c *Client) Begin(tool string, args Args) (await func() Result) {
	var result Result
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = c.Try(c.t.Context(), tool, args)
		done <- err
	}()
	return func() Result {
		c.t.Helper()
		if err := <-done; err != nil {
			c.t.Fatalf("call %s: %v", tool, err)
		}
		return result
	}
}

// MustCall returns the result of a call that has to succeed.
func (c *Client) MustCall(tool string, args Args) Result {
	c.t.Helper()
	result := c.Call(tool, args)
	if result.IsError {
		c.t.Fatalf("%s failed: %s", tool, result.Text)
	}
	return result
}

// Tools returns the tools that the server lists now.
func (c *Client) Tools() []mcp.Tool {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), Patience)
	defer cancel()
	list, err := c.MCP.ListTools(ctx, mcp.ListToolsRequest{})
	must(c.t, err)
	return list.Tools
}

// ToolNames returns the names of Tools, sorted.
func (c *Client) ToolNames() []string {
	c.t.Helper()
	var names []string
	for _, tool := range c.Tools() {
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	return names
}

// Notifications returns the method of each notification so far.
func (c *Client) Notifications() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.notifications)
}
