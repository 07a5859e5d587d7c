package index

import (
	"cmp"
	"context"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index/rank"
)

// Entry is an item as a search shows it.
type Entry struct {
	Project int64
	Kind    Kind
	// Ref is what the tool that reads the item takes. A file's is that of the item it is attached to.
	Ref, Title string
	// Status has an id only for an issue.
	Status backlog.Item
	// Updated is a time in the space's zone.
	Updated string
}

// Candidate is an item with the passages that it is scored by.
type Candidate struct {
	Entry
	Passages []rank.Passage
}

// Hit is one result of a search.
type Hit struct {
	Entry
	rank.Ranked
}

// Search is a question to the index.
type Search struct {
	// Projects are the ids of those that may be shown. An empty list shows nothing.
	Projects []int64
	Wordings []rank.Query
	// Accepts, if set, narrows the results.
	Accepts func(Entry) bool
	// Live are items read from Backlog, to be ranked with those of the index.
	Live []Candidate
}

func (q Search) shows(entry Entry) bool {
	return slices.Contains(q.Projects, entry.Project) && (q.Accepts == nil || q.Accepts(entry))
}

// RankLive ranks the live candidates alone, where there is no index.
func (q Search) RankLive() []Hit {
	passages := make([][]rank.Passage, len(q.Live))
	for i, candidate := range q.Live {
		passages[i] = candidate.Passages
	}
	return q.order(q.scorers(rank.CorpusOf(passages)), q.liveBesides(nil))
}

// Search returns the best matches, the best first.
func (x *Index) Search(ctx context.Context, search Search) (hits []Hit, err error) {
	err = x.use(ctx, func(s *store) error {
		hits = s.search(search, x.corpus(s))
		return nil
	})
	return hits, err
}

func (s *store) search(search Search, corpus rank.Corpus) []Hit {
	if corpus.Passages == 0 {
		return search.RankLive()
	}
	// All its statements see the index as it is now, whatever another process writes meanwhile.
	s.Script("BEGIN")
	scorers := search.scorers(corpus)
	finder := finder{store: s, search: search, keys: s.keptKeys(), found: map[int64]*foundItem{}}
	for i, scorer := range scorers {
		finder.find(search.Wordings[i], scorer)
	}
	candidates := finder.candidates()
	return search.order(scorers, append(candidates, search.liveBesides(candidates)...))
}

func (q Search) scorers(corpus rank.Corpus) []*rank.Scorer {
	scorers := make([]*rank.Scorer, len(q.Wordings))
	for i, wording := range q.Wordings {
		scorers[i] = rank.NewScorer(wording, corpus)
	}
	return scorers
}

// liveBesides returns the live candidates that may be shown and are not among held.
func (q Search) liveBesides(held []Candidate) []Candidate {
	return slices.DeleteFunc(slices.Clone(q.Live), func(live Candidate) bool {
		var texts []string
		for _, passage := range live.Passages {
			texts = append(texts, passage.Title, passage.Body)
		}
		fits := slices.ContainsFunc(q.Wordings, func(wording rank.Query) bool { return wording.HasPhrases(texts...) })
		isHeld := slices.ContainsFunc(held, func(other Candidate) bool { return other.Kind == live.Kind && other.Ref == live.Ref })
		return isHeld || !fits || !q.shows(live.Entry)
	})
}

func (q Search) order(scorers []*rank.Scorer, candidates []Candidate) []Hit {
	// Of equal matches, the newer comes first.
	slices.SortFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(b.Updated, a.Updated), cmp.Compare(b.Ref, a.Ref), cmp.Compare(a.Title, b.Title))
	})
	passages := make([][]rank.Passage, len(candidates))
	for i, candidate := range candidates {
		passages[i] = candidate.Passages
	}
	var hits []Hit
	for _, ranked := range rank.Order(scorers, passages) {
		hits = append(hits, Hit{candidates[ranked.Item].Entry, ranked})
	}
	return hits
}

// IssueText returns the summary and description of an issue, if it is in one of the projects.
func (x *Index) IssueText(ctx context.Context, projects []int64, keyOrID string) (issue Candidate, found bool, err error) {
	err = x.use(ctx, func(s *store) error {
		rows := s.Rows(`SELECT project_id, key, summary, body, r.status, status_id, r.updated
			FROM issue_rows r JOIN items ON items.id = r.item JOIN texts USING (item)
			WHERE (key = ?1 OR r.id = ?1) AND comment = 0 AND project_id IN (SELECT value FROM json_each(?2))`, keyOrID, projects)
		for row := range rows {
			issue.Entry = Entry{
				Project: row.ColumnInt64(0), Kind: Issue, Ref: row.ColumnText(1), Title: row.ColumnText(2),
				Status: backlog.Item{Name: row.ColumnText(4), ID: row.ColumnInt64(5)}, Updated: row.ColumnText(6),
			}
			issue.Passages = []rank.Passage{{Title: issue.Title, Body: row.ColumnText(3)}}
			found = true
		}
		return nil
	})
	return issue, found, err
}
