package index

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index/rank"
)

const (
	// candidatesPerWording is how many items SQLite picks, by a wording's rarest terms, for scoring by all of them.
	candidatesPerWording = 100
	// fewCandidates is so few that the common terms are tried as well.
	fewCandidates   = 30
	passagesPerItem = 4
	// SQLite's time goes with the number of passages that it scores, which these two bound.
	leastPassagesScored   = 5000
	passagesScoredPerTerm = 150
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
		hits = s.search(search, s.corpus())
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

func (s *store) corpus() rank.Corpus {
	having := map[string]int{}
	return rank.Corpus{
		Passages: int(s.Int("SELECT passages FROM state")),
		Terms:    int(s.Int("SELECT terms FROM state")),
		Having: func(term string) int {
			if _, counted := having[term]; !counted {
				having[term] = int(s.Int("SELECT doc FROM vocabulary WHERE term = ?", term))
			}
			return having[term]
		},
	}
}

// finder collects the candidates of one search.
type finder struct {
	*store
	search Search
	keys   map[int64]string
	// found has nil for an item that may not be shown.
	found map[int64]*foundItem
}

type foundItem struct {
	Entry
	passages []int64
}

func (f *finder) find(wording rank.Query, scorer *rank.Scorer) {
	telling := scorer.TellingTerms(max(leastPassagesScored, passagesScoredPerTerm*len(wording.Terms)))
	if len(telling) == 0 {
		return
	}
	count := f.collect(wording, telling)
	if all := scorer.TellingTerms(math.MaxInt); count < fewCandidates && len(all) > len(telling) && len(wording.Phrases) == 0 {
		f.collect(wording, all)
	}
}

// collect adds the items whose passages match terms best, and returns how many there were.
func (f *finder) collect(wording rank.Query, terms []string) int {
	fits := map[int64]bool{}
	count := 0
	rows := f.Rows("SELECT rowid FROM passage_terms(?) ORDER BY bm25(passage_terms, ?, 1), rowid", matchExpression(wording, terms), rank.TitleWeight)
	for row := range rows {
		passage := row.ColumnInt64(0)
		id := f.Int("SELECT item FROM passages WHERE id = ?", passage)
		item := f.item(id)
		if item == nil {
			continue
		}
		if _, checked := fits[id]; !checked {
			fits[id] = len(wording.Phrases) == 0 || wording.HasPhrases(f.textsOf(id, item.Title)...)
			if fits[id] {
				count++
			}
		}
		if fits[id] && len(item.passages) < passagesPerItem && !slices.Contains(item.passages, passage) {
			item.passages = append(item.passages, passage)
		}
		if count == candidatesPerWording {
			break
		}
	}
	return count
}

// matchExpression asks FTS5 for any of the terms, in passages that may have the first phrase.
// A term has only letters, digits and underscores, so quotes around it are safe.
func matchExpression(wording rank.Query, terms []string) string {
	quoted := func(terms []string, operator string) string {
		return `("` + strings.Join(terms, `" `+operator+` "`) + `")`
	}
	for _, phrase := range wording.Phrases {
		if required := rank.PhraseTerms(phrase); len(required) > 0 {
			return quoted(required, "AND") + " AND " + quoted(append(required[:1:1], terms...), "OR")
		}
	}
	return quoted(terms, "OR")
}

func (f *finder) textsOf(item int64, title string) []string {
	return append(f.Texts("SELECT body FROM texts WHERE item = ?", item), title)
}

func (f *finder) item(id int64) *foundItem {
	if item, known := f.found[id]; known {
		return item
	}
	f.found[id] = nil
	rows := f.Rows(`
		SELECT it.project, it.kind, it.title, it.status, it.status_id, it.updated, named.ref, named.suffix
		FROM items it JOIN items named ON named.id = coalesce(it.owner, it.id) WHERE it.id = ?`, id)
	for row := range rows {
		entry := Entry{
			Project: row.ColumnInt64(0), Kind: Kind(row.ColumnText(1)), Title: row.ColumnText(2),
			Status: backlog.Item{Name: row.ColumnText(3), ID: row.ColumnInt64(4)}, Updated: row.ColumnText(5), Ref: row.ColumnText(6),
		}
		if suffix := row.ColumnText(7); suffix != "" {
			entry.Ref = f.keys[entry.Project] + suffix
		}
		if f.search.shows(entry) {
			f.found[id] = &foundItem{Entry: entry}
		}
	}
	return f.found[id]
}

// candidates loads the passages that matched. Each item's first is added, since its title says what the others are about.
func (f *finder) candidates() []Candidate {
	var candidates []Candidate
	for id, item := range f.found {
		if item == nil || len(item.passages) == 0 {
			continue
		}
		first := f.Int("SELECT min(id) FROM passages WHERE text = (SELECT id FROM texts WHERE item = ? AND comment = 0)", id)
		if !slices.Contains(item.passages, first) {
			item.passages = append(item.passages, first)
		}
		candidate := Candidate{Entry: item.Entry}
		for _, passageID := range item.passages {
			passage := f.passage(passageID)
			if passageID == first {
				passage.Title = item.Title
			}
			candidate.Passages = append(candidate.Passages, passage)
		}
		candidates = append(candidates, candidate)
	}
	return candidates
}

func (s *store) passage(id int64) (passage rank.Passage) {
	rows := s.Rows(`SELECT max(comment, 0), substr(CAST(body AS BLOB), start + 1, length)
		FROM passages JOIN texts ON texts.id = passages.text WHERE passages.id = ?`, id)
	for row := range rows {
		passage = rank.Passage{Comment: row.ColumnInt64(0), Body: row.ColumnText(1)}
	}
	return passage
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
