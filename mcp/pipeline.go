package mcp

import (
	"context"
	"sync"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

// NewPipeline returns the pipeline of a home folder, with every tool.
func NewPipeline(home string, demo bool) *tool.Pipeline {
	return tool.NewPipeline(tool.Config{
		Store:  settings.Open(home),
		Log:    activity.Open(home),
		Demo:   demo,
		Tools:  catalog.Tools(),
		Custom: script.Open(home),
		Undo:   catalog.PlanUndo,
	})
}

// StartJobs runs custom tools' async functions as they fall due, until ctx ends
// or stop is called. stop waits for those that have begun.
func StartJobs(ctx context.Context, pipeline *tool.Pipeline) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	if library := script.Of(pipeline); library != nil {
		running.Go(func() { library.ServeJobs(ctx, pipeline) })
	}
	return func() { cancel(); running.Wait() }
}

// FinishJobs runs the async functions that are due now, for a process that is about to end.
func FinishJobs(ctx context.Context, pipeline *tool.Pipeline) {
	script.Of(pipeline).FinishJobs(ctx, pipeline)
}
