package mcp

import (
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

// NewPipeline returns the pipeline of a home folder, with every tool.
func NewPipeline(home string, demo bool) *tool.Pipeline {
	return tool.NewPipeline(tool.Config{
		Store: settings.Open(home),
		Log:   activity.Open(home),
		Demo:  demo,
		Tools: catalog.Tools(),
	})
}
