package backlog

import (
	"context"
	"time"

	"backlog-mcp/internal/safe"
)

// Space is a Backlog installation.
type Space struct {
	Key        string `json:"spaceKey"`
	Name       string `json:"name"`
	Language   string `json:"lang"`
	Timezone   string `json:"timezone"`
	TextFormat string `json:"textFormattingRule"`
}

// zonedSpace loads the zone once, with the cached reply.
type zonedSpace struct {
	Space
	zone *time.Location
}

func (z *zonedSpace) UnmarshalJSON(data []byte) (err error) {
	if z.Space, err = filled(decode[Space](reply{body: data})); err == nil {
		z.zone, err = time.LoadLocation(z.Timezone)
	}
	return err
}

// Space returns the space's name and defaults.
func (s *Session) Space(ctx context.Context) (Space, error) {
	space, err := cached[zonedSpace](ctx, s, "/space", false)
	return space.Space, err
}

// Zone returns the space's time zone.
func (s *Session) Zone(ctx context.Context) (*time.Location, error) {
	space, err := cached[zonedSpace](ctx, s, "/space", false)
	return space.zone, err
}

// PrefetchZone starts fetching the zone, so that it travels with other requests.
func (s *Session) PrefetchZone(ctx context.Context) { safe.Go(func() { _, _ = s.Zone(ctx) }) }
