package index

import (
	"sync"

	"backlog-mcp/backlog/index/rank"
)

// commonTerm is the number of passages from which counting a term takes long enough to remember the answer.
const commonTerm = 500

// commonTerms remembers how many passages have each common term, until the index has grown or shrunk by a hundredth.
type commonTerms struct {
	mu       sync.Mutex
	passages int
	having   *sync.Map
}

func (c *commonTerms) at(passages int) *sync.Map {
	c.mu.Lock()
	defer c.mu.Unlock()
	if drift := max(passages-c.passages, c.passages-passages); c.having == nil || 100*drift > c.passages {
		c.passages, c.having = passages, &sync.Map{}
	}
	return c.having
}

// corpus returns the counts that ranking needs. It can be asked only while s is open.
func (x *Index) corpus(s *store) rank.Corpus {
	corpus := rank.Corpus{Passages: int(s.Int("SELECT passages FROM state")), Terms: int(s.Int("SELECT terms FROM state"))}
	common := x.common.at(corpus.Passages)
	corpus.Having = func(term string) int {
		remembered, _ := common.Load(term)
		having, isKnown := remembered.(int)
		if !isKnown {
			having = int(s.Int("SELECT doc FROM vocabulary WHERE term = ?", term))
		}
		if !isKnown && having >= commonTerm {
			common.Store(term, having)
		}
		return having
	}
	return corpus
}
