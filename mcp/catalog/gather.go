package catalog

import (
	"context"
	"slices"
	"sync"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

// maxGathered caps the projects or repositories of a list that costs a request for each.
const maxGathered = 100

// gather joins, in order, the rows that Backlog lists only for one place at a time.
func gather[Place, Row any](ctx context.Context, places []Place, list func(context.Context, Place) ([]Row, error)) ([]Row, error) {
	if len(places) > maxGathered {
		return nil, tool.BadInput("That would search %d projects or repositories, and the limit is %d at once. Name the ones to search.", len(places), maxGathered)
	}
	lists, err := backlog.Each(ctx, places, list)
	return slices.Concat(lists...), err
}

// startNow lets a request travel with those that follow, and returns the function that awaits it.
func startNow[T any](fetch func() (T, error)) func() (T, error) {
	await := sync.OnceValues(fetch)
	go func() { _, _ = await() }()
	return await
}

// keyUnlessNamed returns the key for a row, which needs none in a list of one named project.
func keyUnlessNamed(project backlog.Project, named []string) string {
	if len(named) == 1 {
		return ""
	}
	return project.Key
}
