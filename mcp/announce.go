package mcp

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/settings"
)

const handshakeTime = 200 * time.Millisecond

// announceChanges sends list_changed when the tools on offer, or the access
// that they work under, change.
func (s *Server) announceChanges(ctx context.Context, filter pipeline.Filter) {
	var mu sync.Mutex
	last := s.fingerprint(ctx, filter)
	watch := s.host.Store.Watch
	if len(filter.Packages) > 0 {
		watch = s.host.Pipeline.Watch
		// A watch begins by reading every package again, which can wait until the client has its list.
		select {
		case <-ctx.Done():
			return
		case <-time.After(handshakeTime):
		}
	}
	err := watch(ctx, func() {
		mu.Lock()
		defer mu.Unlock()
		if now := s.fingerprint(ctx, filter); now != last {
			last = now
			s.library.SendNotificationToAllClients(protocol.MethodNotificationToolsListChanged, nil)
		}
	})
	if err != nil {
		slog.Warn("changes of the tool list will not be announced", "cause", err)
	}
}

func (s *Server) fingerprint(ctx context.Context, filter pipeline.Filter) [sha256.Size]byte {
	var offer struct {
		Tools  []protocol.Tool
		Access []settings.Access
	}
	offer.Tools = s.list(ctx, filter)
	state, _ := s.host.Spaces.State()
	for _, space := range state.Spaces {
		offer.Access = append(offer.Access, space.Access)
	}
	encoded, _ := json.Marshal(offer)
	return sha256.Sum256(encoded)
}
