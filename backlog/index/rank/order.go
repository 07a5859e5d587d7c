package rank

import (
	"cmp"
	"slices"
)

// Ranked is an item's place in an answer.
type Ranked struct {
	// Item is the item's position in what Order was given.
	Item int
	// Match is that of the wording which the item answers best.
	Match
	fused  float64
	scorer *Scorer
}

// Order returns the items that match any wording, the best first. Ties keep their order.
//
// Each wording's best item gets 1, and the others the square of their share of its score.
// So one close match beats loose matches of several wordings.
func Order(wordings []*Scorer, items [][]Passage) []Ranked {
	ranked := make([]Ranked, len(items))
	for _, scorer := range wordings {
		matches := make([]Match, len(items))
		var top float64
		for i, item := range items {
			matches[i] = scorer.Score(item)
			top = max(top, matches[i].Score)
		}
		for i, match := range matches {
			if match.Score == 0 {
				continue
			}
			share := match.Score / top
			ranked[i].Item = i
			ranked[i].fused += share * share
			if match.Score > ranked[i].Score {
				ranked[i].Match, ranked[i].scorer = match, scorer
			}
		}
	}
	ranked = slices.DeleteFunc(ranked, func(item Ranked) bool { return item.Score == 0 })
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Compare(b.fused, a.fused) })
	return ranked
}
