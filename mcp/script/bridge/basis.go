package bridge

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/script/stored"
	"backlog-mcp/mcp/tool"
)

// stillFresh is how old a check may be when its write leaves.
const stillFresh = time.Second

// basis is what an update of an issue builds on.
type basis struct {
	Seen []seenValue `json:"seen"`
	// Minutes are work to add to the actual hours, whatever those are by now.
	Minutes float64 `json:"minutes"`
}

// seenValue is a field of an issueView as the script read it.
type seenValue struct {
	Name     string `json:"name"`
	Key      string `json:"key"`
	CustomID int64  `json:"customId"`
	Value    any    `json:"value"`
}

// takeTurn keeps other scripts from updating between this one's read and its write,
// since Backlog has no conditional write.
func (b *Bridge) takeTurn(ctx context.Context, calls ...toolCall) (release func(), err error) {
	if !slices.ContainsFunc(calls, func(call toolCall) bool { return strings.HasPrefix(call.Tool, "update_") }) {
		return func() {}, nil
	}
	unlock, err := stored.Lock(ctx, b.turnFile)
	if err != nil {
		return nil, fmt.Errorf("nothing was sent while waiting for another custom tool's changes: %w", err)
	}
	return func() { _ = unlock() }, nil
}

// plan plans a write, and holds an update to its basis both now and when it leaves.
func (b *Bridge) plan(ctx context.Context, write buffered) ([]tool.Change, error) {
	seen := write.Basis.Seen
	if len(seen) == 0 && write.Basis.Minutes == 0 {
		return b.call.Plan(ctx, write.Tool, write.Arguments)
	}
	checked := time.Now()
	issue, err := b.stillAsSeen(ctx, write.Target, seen)
	if err != nil {
		return nil, err
	}
	if write.Basis.Minutes > 0 {
		total := seenValue{Name: "actual_hours", Key: "actual_hours"}
		var hours float64
		if issue.ActualHours != nil {
			hours, total.Value = *issue.ActualHours, *issue.ActualHours
		}
		seen = append(seen, total)
		if write.Arguments, err = withArgument(write.Arguments, total.Key, plusMinutes(hours, write.Basis.Minutes)); err != nil {
			return nil, err
		}
	}
	changes, err := b.call.Plan(ctx, write.Tool, write.Arguments)
	for i, change := range changes {
		changes[i].Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
			if time.Since(checked) > stillFresh {
				if _, err := b.stillAsSeen(ctx, write.Target, seen); err != nil {
					return tool.Item{}, err
				}
			}
			return change.Apply(ctx, session)
		}
	}
	return changes, err
}

// plusMinutes reads 0.33 as the 20 minutes that Backlog's two decimals made it of.
func plusMinutes(hours, minutes float64) float64 {
	if whole := math.Round(hours*60) / 60; math.Abs(whole-hours) < 0.005 {
		hours = whole
	}
	return hours + minutes/60
}

func withArgument(raw json.RawMessage, name string, value any) (json.RawMessage, error) {
	arguments := map[string]any{}
	if err := json.Unmarshal(raw, &arguments); err != nil {
		return nil, err
	}
	arguments[name] = value
	return json.Marshal(arguments)
}

// stillAsSeen reads an issue again, and fails if a value is no longer what the script read.
func (b *Bridge) stillAsSeen(ctx context.Context, key string, seen []seenValue) (issueView, error) {
	issue, err := b.session.Issue(ctx, key)
	views, err := b.viewIssues(ctx, []backlog.Issue{issue}, err)
	if err != nil {
		return issueView{}, err
	}
	var now map[string]any
	encoded, err := json.Marshal(views[0])
	if err == nil {
		err = json.Unmarshal(encoded, &now)
	}
	for _, field := range seen {
		if err == nil && !reflect.DeepEqual(identity(field.in(now)), identity(field.Value)) {
			err = backlog.Errorf(backlog.Conflict, "%s changed after the script read it, and writing it would lose that change. Run the tool again.", field.Name)
		}
	}
	return views[0], err
}

func (s seenValue) in(view map[string]any) any {
	if s.CustomID == 0 {
		return view[s.Key]
	}
	fields, _ := view["custom"].([]any)
	for _, field := range fields {
		if custom, _ := field.(map[string]any); custom["id"] == float64(s.CustomID) {
			return custom["value"]
		}
	}
	return nil
}

// identity leaves out what Backlog gives of a user in some replies only.
func identity(value any) any {
	if named, ok := value.(map[string]any); ok {
		return []any{named["id"], named["name"]}
	}
	return value
}
