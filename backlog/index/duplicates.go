package index

import (
	"context"

	"backlog-mcp/backlog/index/rank"
)

const (
	maxDuplicates = 3
	// likelyDuplicate is the score from which an issue is worth a look. One with every term of the new issue scores about 1.
	likelyDuplicate = 0.6
)

// Duplicates returns the issues of some projects that are likely about the same thing as a new one, the likeliest first.
func (x *Index) Duplicates(ctx context.Context, projects []int64, summary, description string) ([]Entry, error) {
	hits, err := x.Search(ctx, Search{
		Projects: projects,
		// The same summary is a sign by itself, however long and different the descriptions are.
		Wordings: []rank.Query{rank.Like(summary, description), rank.Like(summary, "")},
		Accepts:  func(entry Entry) bool { return entry.Kind == Issue },
	})
	var likely []Entry
	for _, hit := range hits {
		if hit.Score >= likelyDuplicate && len(likely) < maxDuplicates {
			likely = append(likely, hit.Entry)
		}
	}
	return likely, err
}
