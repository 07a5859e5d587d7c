// Package mcp serves the tools over the Model Context Protocol, on stdio and
// on localhost. It is the only package that imports the protocol library.
package mcp

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/tool"
)

// Server answers MCP clients from one pipeline.
type Server struct {
	host    *host.Host
	library *server.MCPServer
}

// connection is what a transport knows about the client behind a request.
type connection struct {
	transport string
	filter    pipeline.Filter
}

type connectionKey struct{}

func withConnection(ctx context.Context, known connection) context.Context {
	return context.WithValue(ctx, connectionKey{}, known)
}

func connectionOf(ctx context.Context) connection {
	known, _ := ctx.Value(connectionKey{}).(connection)
	return known
}

// New returns a server. It touches no file, keychain or network.
func New(host *host.Host, version string) *Server {
	s := &Server{host: host}
	hooks := &server.Hooks{}
	hooks.AddAfterInitialize(func(ctx context.Context, _ any, request *protocol.InitializeRequest, result *protocol.InitializeResult) {
		result.Capabilities.Resources = nil
		result.Instructions = s.instructions()
		s.noteClient(ctx, request.Params.ClientInfo.Name)
	})
	// There are no resources. Clients that list them regardless get an empty
	// list, and the others are not told of them, which would cost tokens.
	hooks.AddAfterDiscover(func(_ context.Context, _ any, _ *protocol.DiscoverRequest, result *protocol.DiscoverResult) {
		result.Capabilities.Resources = nil
		result.Instructions = s.instructions()
	})
	// The list depends on the settings and the connection, so the pipeline
	// makes it for each request, and the library only routes names.
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *protocol.ListToolsRequest, result *protocol.ListToolsResult) {
		result.Tools = s.list(ctx, connectionOf(ctx).filter)
		if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.Modern {
			s.noteClient(ctx, clientName(ctx))
		}
	})
	hooks.AddBeforeCallTool(s.routeCustomTool)

	s.library = server.NewMCPServer("backlog", version,
		server.WithTitle("Backlog"), server.WithHooks(hooks),
		server.WithToolCapabilities(true), server.WithPromptCapabilities(false),
		server.WithResourceCapabilities(false, false), server.WithRecovery())
	s.route(host.Pipeline.Builtin()...)
	s.addPrompts()
	return s
}

// instructions are worded for each client that connects, since the spaces change while a server runs.
func (s *Server) instructions() string {
	state, _ := s.host.Spaces.State()
	switch {
	case len(state.Spaces) == 1 && state.Spaces[0].Demo:
		return "This is a demo space with sample data, not the user's Backlog. " + catalog.Instructions
	case len(state.Offered()) > 1:
		return catalog.Instructions + ` Several spaces are connected: pass "space" unless an argument is a URL.`
	}
	return catalog.Instructions
}

func (s *Server) route(tools ...tool.Tool) {
	var routes []server.ServerTool
	for _, routed := range tools {
		routes = append(routes, server.ServerTool{Tool: protocol.NewTool(routed.Name), Handler: s.call})
	}
	s.library.AddTools(routes...)
}

// routeCustomTool teaches the library a custom tool's name at its first call.
// The library answers an unknown name itself, so that refusal is logged here.
func (s *Server) routeCustomTool(ctx context.Context, _ any, request *protocol.CallToolRequest) {
	name := request.Params.Name
	if s.library.GetTool(name) != nil {
		return
	}
	found, err := s.host.Pipeline.Find(ctx, connectionOf(ctx).filter, name)
	if err != nil {
		found, err = s.findInstalled(ctx, name)
	}
	if errors.Is(err, pipeline.ErrUnknownTool) {
		s.host.Pipeline.Call(ctx, callerOf(ctx), name, nil)
		return
	}
	s.route(found)
}

// findInstalled also looks in the packages that the connection did not ask for.
func (s *Server) findInstalled(ctx context.Context, name string) (tool.Tool, error) {
	return s.host.Pipeline.Find(ctx, pipeline.Filter{Packages: []string{pipeline.AllPackages}}, name)
}

func (s *Server) list(ctx context.Context, filter pipeline.Filter) []protocol.Tool {
	listed := []protocol.Tool{}
	for _, offered := range s.host.Pipeline.List(ctx, filter) {
		described := protocol.Tool{
			Name: offered.Name, Description: offered.Description,
			RawInputSchema: offered.InputSchema(), RawOutputSchema: offered.OutputSchema,
			Annotations: protocol.ToolAnnotation{
				Title: offered.Title, ReadOnlyHint: new(!offered.Writes), DestructiveHint: new(offered.Destructive),
				IdempotentHint: new(offered.Idempotent), OpenWorldHint: new(offered.OpenWorld),
			},
		}
		if offered.ReturnDirect {
			described.Meta = protocol.NewMetaFromMap(map[string]any{"returnDirect": true})
		}
		listed = append(listed, described)
	}
	return listed
}

func (s *Server) call(ctx context.Context, request protocol.CallToolRequest) (*protocol.CallToolResult, error) {
	caller := callerOf(ctx)
	if meta := request.Params.Meta; meta != nil && meta.ProgressToken != nil {
		caller.Progress = func(done, total int) {
			// The last step gets no notice, since that could arrive after the result.
			if done < total {
				_ = s.library.SendNotificationToClient(ctx, "notifications/progress",
					map[string]any{"progressToken": meta.ProgressToken, "progress": done, "total": total})
			}
		}
	}
	result := s.host.Pipeline.Call(ctx, caller, request.Params.Name, request.Params.RawArguments)
	if errors.Is(result.Err, pipeline.ErrUnknownTool) {
		if found, err := s.findInstalled(ctx, request.Params.Name); err == nil {
			result.Text = fmt.Sprintf(
				"%s is in the package %s, which this connection did not ask for. "+
					"The user can add --custom-tool-packages %[2]s to its command, or customToolPackages=%[2]s to its URL.",
				found.Name, found.Package)
		}
	}
	answer := &protocol.CallToolResult{IsError: result.IsError, Content: []protocol.Content{}}
	// Model APIs reject an empty text block.
	if result.Text != "" {
		answer.Content = append(answer.Content, protocol.NewTextContent(result.Text))
	}
	if result.Note != "" {
		answer.Content = append(answer.Content, protocol.NewTextContent(result.Note))
	}
	if result.Structured {
		answer.RawStructuredContent = json.RawMessage(result.Text)
	}
	if image := result.Image; image != nil {
		answer.Content = append(answer.Content, protocol.NewImageContent(base64.StdEncoding.EncodeToString(image.Data), image.MIMEType))
	}
	return answer, nil
}

func callerOf(ctx context.Context) pipeline.Caller {
	known := connectionOf(ctx)
	return pipeline.Caller{Client: displayName(clientName(ctx)), Transport: known.transport, Filter: known.filter}
}

func clientName(ctx context.Context) string {
	if info := server.RequestProtocolInfoFromContext(ctx); info != nil && info.ClientInfo != nil {
		return info.ClientInfo.Name
	}
	if session, ok := server.ClientSessionFromContext(ctx).(server.SessionWithClientInfo); ok {
		return session.GetClientInfo().Name
	}
	return ""
}

func displayName(clientName string) string {
	if clientName == "" {
		return "unknown client"
	}
	return activity.Printable(text.Shorten(clientName, 64))
}

func (s *Server) noteClient(ctx context.Context, name string) {
	if err := s.host.Log.NoteClient(displayName(name), connectionOf(ctx).transport); err != nil {
		slog.Warn("the client's connection was not noted", "cause", err)
	}
}
