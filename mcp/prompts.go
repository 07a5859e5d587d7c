package mcp

import (
	"context"
	"fmt"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"backlog-mcp/mcp/catalog"
)

func (s *Server) addPrompts() {
	for _, prompt := range catalog.Prompts() {
		described := protocol.Prompt{Name: prompt.Name, Description: prompt.Description}
		for _, argument := range prompt.Arguments {
			described.Arguments = append(described.Arguments,
				protocol.PromptArgument{Name: argument.Name, Description: argument.Description, Required: argument.Default == ""})
		}
		s.library.AddPrompt(described, func(_ context.Context, request protocol.GetPromptRequest) (*protocol.GetPromptResult, error) {
			var values []any
			for _, argument := range prompt.Arguments {
				value := strings.TrimSpace(request.Params.Arguments[argument.Name])
				if value == "" {
					value = argument.Default
				}
				if value == "" {
					return nil, fmt.Errorf("%w: the argument %s is required", protocol.ErrInvalidParams, argument.Name)
				}
				values = append(values, value)
			}
			message := protocol.NewPromptMessage(protocol.RoleUser, protocol.NewTextContent(fmt.Sprintf(prompt.Template, values...)))
			return protocol.NewGetPromptResult(prompt.Description, []protocol.PromptMessage{message}), nil
		})
	}
}
