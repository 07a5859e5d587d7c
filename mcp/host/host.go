// Package host builds the parts of one process, and owns its background loops.
package host

import (
	"context"

	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// Host is everything that serves one home folder. The window, the command line and the transports start from it.
type Host struct {
	Store     *settings.Store
	Log       *activity.Log
	Spaces    *space.Registry
	Proposals *proposal.Store
	Commits   *commit.Committer
	Pipeline  *pipeline.Pipeline
	Scripts   *script.Library
	// Author is who the log names for a change of access that this process saves.
	Author activity.Author
}

// Open builds the parts. It touches no file, keychain or network.
// With demo, it serves the demo space in place of any other.
func Open(home string, demo bool) *Host {
	h := &Host{Store: settings.Open(home), Log: activity.Open(home), Author: activity.CommandLine}
	h.Store.Observer = h.logAccess
	builtins := catalog.Tools()
	h.Spaces = space.NewRegistry(h.Store, demo)
	h.Spaces.ReadFilesWith(extract.NewDecoder(home).Text)
	h.Scripts = script.Open(h.Store, h.Spaces, builtins)
	h.Proposals = proposal.Open(home, h.Log)
	h.Commits = commit.New(commit.Config{Home: home, Proposals: h.Proposals, Spaces: h.Spaces, ApplyEffects: h.Scripts.ApplyEffects})
	h.Pipeline = pipeline.New(pipeline.Config{
		Store:   h.Store,
		Log:     h.Log,
		Spaces:  h.Spaces,
		Tools:   builtins,
		Custom:  h.Scripts,
		Commits: h.Commits,
	})
	return h
}

// Start runs every background loop until ctx ends or stop is called, which waits for them.
// A process that stays up calls it once, however many transports it serves.
func (h *Host) Start(ctx context.Context) (stop func()) {
	loops := []func(context.Context){
		h.Commits.Serve,
		h.watchAccess,
		h.fillIndexes,
		func(ctx context.Context) { h.Scripts.ServeJobs(ctx, h.Pipeline) },
	}
	ctx, cancel := context.WithCancel(ctx)
	var running safe.Group
	for _, loop := range loops {
		running.Go(func() error {
			loop(ctx)
			return nil
		})
	}
	return func() {
		cancel()
		_ = running.Wait() // A loop fails only by a panic, which is already logged.
	}
}

// Finish does the background work that is due now, for a process that makes one call and ends.
func (h *Host) Finish(ctx context.Context) { h.Scripts.FinishJobs(ctx, h.Pipeline) }
