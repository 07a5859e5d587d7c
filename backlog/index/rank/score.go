package rank

import (
	"cmp"
	"math"
	"slices"
)

const (
	// TitleWeight is how many times a term in a title counts.
	TitleWeight = 3
	// saturation and lengthEffect are BM25's k1 and b.
	saturation   = 0.9
	lengthEffect = 0.75
	// otherPassages is the weight of a match outside an item's best passage.
	otherPassages = 0.5
)

// Passage is a part of an item: its title with the start of its text, a later part, or a comment.
type Passage struct {
	Title, Body string
	// Unseen are words that the item is known to have, in a text that is not at hand.
	Unseen string
	// Comment is the id of the comment that Body is from, or 0.
	Comment int64
}

// Corpus is what scoring needs to know about all passages.
type Corpus struct {
	Passages, Terms int
	// Having counts the passages that have a term.
	Having func(term string) int
}

// CorpusOf measures a few items.
func CorpusOf(items [][]Passage) Corpus {
	having := map[string]int{}
	corpus := Corpus{Having: func(term string) int { return having[term] }}
	for _, passage := range slices.Concat(items...) {
		corpus.Passages++
		seen := map[string]bool{}
		for term := range split(Fold(passage.Title + "\n" + passage.Body + "\n" + passage.Unseen)) {
			corpus.Terms++
			if !seen[term] {
				seen[term] = true
				having[term]++
			}
		}
	}
	return corpus
}

// Scorer scores passages for one query.
type Scorer struct {
	// terms are in order of worth, the most first.
	terms         []scoredTerm
	position      map[string]int
	phrases       []string
	averageLength float64
}

type scoredTerm struct {
	text   string
	having int
	// worth is the term's weight in the query times its rarity.
	worth float64
}

// NewScorer weighs a query's terms by how rare they are in a corpus.
func NewScorer(query Query, corpus Corpus) *Scorer {
	scorer := &Scorer{position: map[string]int{}, phrases: query.Phrases}
	scorer.averageLength = float64(max(corpus.Terms, 1)) / float64(max(corpus.Passages, 1))
	for _, term := range query.Terms {
		having := corpus.Having(term.Text)
		lacking := max(corpus.Passages-having, 0)
		rarity := math.Log(1 + (float64(lacking)+0.5)/(float64(having)+0.5))
		scorer.terms = append(scorer.terms, scoredTerm{term.Text, having, term.Weight * rarity})
	}
	slices.SortStableFunc(scorer.terms, func(a, b scoredTerm) int { return cmp.Compare(b.worth, a.worth) })
	for i, term := range scorer.terms {
		scorer.position[term.text] = i
	}
	return scorer
}

// TellingTerms returns the terms of most worth that together occur in at most the given
// number of passages. It returns at least one term, unless no passage has any.
func (s *Scorer) TellingTerms(passages int) []string {
	const mostTerms = 64
	var telling []string
	for _, term := range s.terms {
		fits := term.having <= passages && len(telling) < mostTerms
		if term.having > 0 && (fits || len(telling) == 0) {
			telling = append(telling, term.text)
			passages -= term.having
		}
	}
	return telling
}

// Match is how well an item answers a query.
type Match struct {
	// Score is about 1 for an item that has every term once, and 0 for one that has none.
	Score float64
	// Best is the passage that matches most.
	Best Passage
}

// Overlap returns how much of the query's worth is in a text, from 0 to 1.
func (s *Scorer) Overlap(text string) float64 {
	counts := make([]float64, len(s.terms))
	s.count(text, 1, counts)
	var present, attainable float64
	for i, term := range s.terms {
		present += min(counts[i], 1) * term.worth
		attainable += term.worth
	}
	if present == 0 {
		return 0
	}
	return present / attainable
}

// Score scores an item by its best passage, and adds a part of what only its other passages match.
func (s *Scorer) Score(item []Passage) Match {
	var best Match
	bestByTerm := make([]float64, len(s.terms))
	for _, passage := range item {
		var total float64
		for i, score := range s.scoreTerms(passage) {
			total += score
			bestByTerm[i] = max(bestByTerm[i], score)
		}
		if total > best.Score {
			best = Match{total, passage}
		}
	}
	if best.Score == 0 {
		return best
	}
	var overAll, attainable float64
	for i, term := range s.terms {
		overAll += bestByTerm[i]
		attainable += term.worth
	}
	best.Score = (best.Score + otherPassages*(overAll-best.Score)) / attainable
	return best
}

func (s *Scorer) scoreTerms(passage Passage) []float64 {
	counts := make([]float64, len(s.terms))
	length := s.count(passage.Title, TitleWeight, counts) + s.count(passage.Body, 1, counts)
	if s.count(passage.Unseen, 1, counts) > 0 {
		// Assume that the unseen words come from a long text.
		length += int(2 * s.averageLength)
	}
	damping := saturation * (1 - lengthEffect + lengthEffect*float64(length)/s.averageLength)
	scores := make([]float64, len(s.terms))
	for i, count := range counts {
		scores[i] = s.terms[i].worth * count * (saturation + 1) / (count + damping)
	}
	return scores
}

// count adds weight to counts for each of the query's terms in text, and returns how many terms text has in all.
func (s *Scorer) count(text string, weight float64, counts []float64) (length int) {
	for term := range split(Fold(text)) {
		length++
		if i, wanted := s.position[term]; wanted {
			counts[i] += weight
		}
	}
	return length
}
