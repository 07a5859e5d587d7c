package resolve

import (
	"context"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

// MaxGathered caps the projects or repositories of a list that costs a request for each.
const MaxGathered = 100

// Gather joins, in order, the rows that Backlog lists only for one place at a time.
func Gather[Place, Row any](ctx context.Context, places []Place, list func(context.Context, Place) ([]Row, error)) ([]Row, error) {
	if len(places) > MaxGathered {
		return nil, tool.BadInput(
			"That would search %d projects or repositories, and the limit is %d at once. Name the ones to search.",
			len(places), MaxGathered)
	}
	lists, err := backlog.Each(ctx, places, list)
	return slices.Concat(lists...), err
}

// KeyUnlessNamed returns the key for a row, which needs none in a list of one named project.
func KeyUnlessNamed(project backlog.Project, named []string) string {
	if len(named) == 1 {
		return ""
	}
	return project.Key
}
