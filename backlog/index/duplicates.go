package index

import (
	"context"

	"backlog-mcp/backlog/index/rank"
)

const (
	maxDuplicates = 3
	// likelyOverlap is how much of each other's telling words two issues must have to be worth a look.
	likelyOverlap = 0.5
)

// Duplicates returns the issues of some projects that are likely about the same thing as a new one, the likeliest first.
func (x *Index) Duplicates(ctx context.Context, projects []int64, summary, description string) (likely []Entry, err error) {
	search := Search{
		Projects: projects,
		Wordings: []rank.Query{rank.Like(summary, description)},
		Accepts:  func(entry Entry) bool { return entry.Kind == Issue },
	}
	err = x.use(ctx, func(s *store) error {
		corpus := x.corpus(s)
		hits := s.search(search, corpus)
		// The best match is often a poor one, so each is measured by itself.
		for _, hit := range hits[:min(len(hits), maxDuplicates)] {
			if overlap(corpus, summary, description, hit) >= likelyOverlap {
				likely = append(likely, hit.Entry)
			}
		}
		return nil
	})
	return likely, err
}

// overlap is the mean of how much of each issue's summary is in the other issue.
func overlap(corpus rank.Corpus, summary, description string, other Hit) float64 {
	ours := rank.NewScorer(rank.Like(summary, ""), corpus).Overlap(other.Title + "\n" + other.Best.Body)
	theirs := rank.NewScorer(rank.Like(other.Title, ""), corpus).Overlap(summary + "\n" + description)
	return (ours + theirs) / 2
}
