package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/tool"
)

const (
	maxWrites     = 500
	parallelPlans = 4
)

// buffered is one write that the entities API held back.
type buffered struct {
	toolCall
	// Later marks one whose arguments name an issue that an earlier write
	// makes, as {"new": the index of that write}.
	Later bool `json:"later"`
	// Target is the key or id of what it changes, or words for what is new.
	Target string `json:"target"`
	Basis  basis  `json:"basis"`
}

// made is what a write created.
type made struct {
	ID  int64  `json:"id"`
	Key string `json:"key"`
}

// batch is the buffered writes of one send.
type batch struct {
	*Bridge
	plans   [][]tool.Change
	results []made
}

// send plans every write before the first leaves, and commits them as one approval.
func (b *Bridge) send(ctx context.Context, writes []buffered) (_ []made, err error) {
	if len(writes) > maxWrites {
		return nil, tool.BadInput("The script made %d changes, and the limit is %d at once, so none was sent. Do the rest in another call, or with ctx.invokeAsync.", len(writes), maxWrites)
	}
	release, err := b.takeTurn(ctx, mapped(writes, func(write buffered) toolCall { return write.toolCall })...)
	if err != nil {
		return nil, err
	}
	defer release()
	run := batch{Bridge: b, plans: make([][]tool.Change, len(writes)), results: make([]made, len(writes))}
	var planning safe.Group
	planning.SetLimit(parallelPlans)
	for i, write := range writes {
		if !write.Later {
			planning.Go(func() (err error) {
				if run.plans[i], err = b.plan(ctx, write); err != nil {
					return fmt.Errorf("%s: %w\nNone of the waiting changes was sent.", write.Target, err)
				}
				return nil
			})
		}
	}
	if err := planning.Wait(); err != nil {
		return nil, err
	}
	for i, write := range writes {
		if write.Later {
			if run.plans[i], err = run.planLater(ctx, write.toolCall); err != nil {
				return nil, err
			}
		}
		for j := range run.plans[i] {
			noteResult(&run.plans[i][j], &run.results[i])
		}
	}
	_, err = b.commit(ctx, slices.Concat(run.plans...))
	return run.results, err
}

func noteResult(change *tool.Change, result *made) {
	apply := change.Apply
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		item, err := apply(ctx, session)
		*result = made{ID: item.ID, Key: item.Key}
		return item, err
	}
}

// planLater stands for a write that cannot be planned before an issue exists.
// The user approves its arguments with the rest, and it is planned in its turn.
func (b batch) planLater(ctx context.Context, write toolCall) ([]tool.Change, error) {
	var arguments map[string]any
	if err := json.Unmarshal(write.Arguments, &arguments); err != nil {
		return nil, err
	}
	change, target := tool.Change{Action: approval.Update, Kind: "issue"}, "issues"
	switch write.Tool {
	case "add_issue_comment":
		change.Action, change.Kind, target = approval.Comment, "comment", "issue"
	case "update_issue":
	default:
		return nil, fmt.Errorf("%s cannot name a new issue", write.Tool)
	}
	if err := b.aim(ctx, &change, arguments[target]); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		if name == target {
			continue
		}
		shown := b.replaceNew(arguments[name], func(index int) string {
			creation := b.plans[index][0]
			change.Linked = append(change.Linked, creation.Project)
			return creation.Title + " (new)"
		})
		change.Fields = append(change.Fields, shownField(name, shown))
	}
	change.Apply = func(ctx context.Context, session *backlog.Session) (tool.Item, error) {
		return b.applyLater(ctx, session, change, write.Tool, arguments)
	}
	return []tool.Change{change}, nil
}

// aim names the issue that a later write changes.
func (b batch) aim(ctx context.Context, change *tool.Change, target any) error {
	if index, isNew := b.newIssue(target); isNew {
		change.Project, change.Title = b.plans[index][0].Project, b.plans[index][0].Title
		return nil
	}
	issue, err := b.session.Issue(ctx, fmt.Sprint(target))
	if err != nil {
		return err
	}
	change.Key, change.Title = issue.Key, issue.Summary
	change.Project, err = b.session.ProjectByID(ctx, issue.ProjectID)
	return err
}

func (b batch) applyLater(ctx context.Context, session *backlog.Session, approved tool.Change, name string, arguments map[string]any) (tool.Item, error) {
	var missing error
	resolved, err := json.Marshal(b.replaceNew(arguments, func(index int) string {
		if b.results[index].Key == "" {
			missing = backlog.Errorf(backlog.Conflict, "The issue that it needs was not created.")
		}
		return b.results[index].Key
	}))
	if err := errors.Join(missing, err); err != nil {
		return tool.Item{}, err
	}
	changes, err := b.call.Plan(ctx, name, resolved)
	if err != nil {
		return tool.Item{}, err
	}
	change := changes[0]
	isForeign := func(project backlog.Project) bool {
		return project.ID != approved.Project.ID && !slices.ContainsFunc(approved.Linked, func(linked backlog.Project) bool { return linked.ID == project.ID })
	}
	switch {
	case len(changes) > 1 || change.AlwaysAsk || arguments["files"] != nil || slices.ContainsFunc(change.Linked, isForeign):
		return tool.Item{}, backlog.Errorf(backlog.Conflict, "The change reaches further than was approved, so it was not made.")
	case change.Unchanged:
		return tool.Item{Key: change.Key}, nil
	}
	item, err := change.Apply(ctx, session)
	item.Key = change.Key
	return item, err
}

// newIssue returns the index of the write that makes the issue which value stands for.
func (b batch) newIssue(value any) (index int, ok bool) {
	object, _ := value.(map[string]any)
	number, ok := object["new"].(float64)
	index = int(number)
	return index, ok && index >= 0 && index < len(b.plans) && len(b.plans[index]) == 1
}

func (b batch) replaceNew(value any, with func(index int) string) any {
	if index, ok := b.newIssue(value); ok {
		return with(index)
	}
	switch typed := value.(type) {
	case []any:
		return mapped(typed, func(item any) any { return b.replaceNew(item, with) })
	case map[string]any:
		replaced := map[string]any{}
		for name, item := range typed {
			replaced[name] = b.replaceNew(item, with)
		}
		return replaced
	}
	return value
}

// shownField words an argument as the built-in tools' own plans do.
func shownField(argument string, value any) approval.Field {
	if argument == "content" {
		return approval.Field{Name: "comment", New: inWords(value), Long: true}
	}
	if linked, ok := strings.CutPrefix(inWords(value), "related: "); ok && argument == "add" {
		return approval.Field{Name: "related", New: linked}
	}
	return approval.Field{Name: argument, New: inWords(value)}
}

func inWords(value any) string {
	switch typed := value.(type) {
	case []any:
		return strings.Join(mapped(typed, inWords), ", ")
	case map[string]any:
		return strings.Join(mapped(slices.Sorted(maps.Keys(typed)), func(name string) string { return inWords(typed[name]) }), ": ")
	}
	return fmt.Sprint(value)
}
