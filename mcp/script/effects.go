package script

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"backlog-mcp/mcp/script/jobs"
	"backlog-mcp/mcp/script/web"
	"backlog-mcp/settings"
)

const effectsVersion = 1

// effects are what a run leaves on this computer once its changes to Backlog are made.
// They may wait for days beside those changes, so they hold no secret and no time of day.
type effects struct {
	Version    int             `json:"version"`
	Package    string          `json:"package"`
	SpaceURL   string          `json:"space"`
	Properties []propertyWrite `json:"properties,omitempty"`

	Job *jobs.Job `json:"job,omitempty"`
	// DelayMS counts from when the effects are applied.
	DelayMS          int64  `json:"delay_ms,omitempty"`
	DeduplicationKey string `json:"deduplication_key,omitempty"`
}

// kept is a script's last message: its part of the effects.
type kept struct {
	Properties []propertyWrite `json:"properties"`
	Job        *struct {
		Function string          `json:"function"`
		DelayMS  int64           `json:"delay"`
		Key      string          `json:"key"`
		Stored   json.RawMessage `json:"stored"`
		Request  *web.Request    `json:"request"`
	} `json:"job"`
}

// effects returns what the finished run leaves behind, for ApplyEffects, or nil if that is nothing.
func (e *execution) effects(ctx context.Context) (json.RawMessage, error) {
	if len(e.kept.Properties) == 0 && e.kept.Job == nil {
		return nil, nil
	}
	left := effects{Version: effectsVersion, Package: e.found.Name, SpaceURL: e.call.Space.URL, Properties: e.kept.Properties}
	if asked := e.kept.Job; asked != nil {
		if e.run.Hops >= jobs.MaxHops || asked.DelayMS > jobs.MaxDelay.Milliseconds() {
			return nil, fmt.Errorf("a chain may have %d async functions, each within %v", jobs.MaxHops, jobs.MaxDelay)
		}
		user, err := e.call.Backlog.Myself(ctx)
		if err != nil {
			return nil, err
		}
		left.DelayMS, left.DeduplicationKey = asked.DelayMS, asked.Key
		left.Job = &jobs.Job{
			Package: e.found.Name, Module: e.run.Module, Tool: e.toolName, Function: asked.Function,
			Request: asked.Request, Stored: asked.Stored, Hops: e.run.Hops + 1,
			Client: e.call.Client, UserID: user.ID, Space: e.call.Space, Writes: e.writes,
		}
	}
	return json.Marshal(left)
}

// ApplyEffects saves a run's extension properties, and queues its async function or request.
// Call it once, in any process, after the run's changes are made. With no effects it does nothing.
//
// created has the ids of the issues and pages that those changes created. Effects refer to the
// one at index N as {"new":N}. A reference to one that was not created reads as null.
func (l *Library) ApplyEffects(_ context.Context, encoded json.RawMessage, created []int64) error {
	if len(encoded) == 0 {
		return nil
	}
	encoded, err := withIDs(encoded, created)
	if err != nil {
		return err
	}
	var left effects
	if err := json.Unmarshal(encoded, &left); err != nil {
		return err
	}
	if left.Version > effectsVersion {
		return settings.ErrNewer
	}
	if _, err := l.find(left.Package); errors.Is(err, ErrNotInstalled) {
		// Its data has gone with it, and must not come back for another package of that name.
		return nil
	}
	if err := saveProperties(l.propertiesFile(left.Package, left.SpaceURL), left.Properties); err != nil {
		return fmt.Errorf("the extension properties were not saved: %w", err)
	}
	if left.Job == nil {
		return nil
	}
	delay := max(time.Duration(left.DelayMS)*time.Millisecond, headStart)
	if err := l.jobs.Add(*left.Job, time.Now().Add(delay), left.DeduplicationKey); err != nil {
		return fmt.Errorf("the async function or request was not scheduled: %w", err)
	}
	return nil
}

// withIDs replaces each {"new":N} in JSON. Scripts cannot store objects, so nothing else has that form.
func withIDs(encoded json.RawMessage, created []int64) (json.RawMessage, error) {
	var replace func(value any) any
	replace = func(value any) any {
		switch typed := value.(type) {
		case []any:
			for i, item := range typed {
				typed[i] = replace(item)
			}
		case map[string]any:
			if index, isPlaceholder := typed["new"].(float64); isPlaceholder && len(typed) == 1 {
				if index < 0 || int(index) >= len(created) {
					return 0
				}
				return created[int(index)]
			}
			for name, member := range typed {
				typed[name] = replace(member)
			}
		}
		return value
	}
	var decoded any
	if err := json.Unmarshal(encoded, &decoded); err != nil {
		return nil, err
	}
	return json.Marshal(replace(decoded))
}
