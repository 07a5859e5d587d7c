package index

import (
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
	leastPassagesScored   = 10_000
	passagesScoredPerTerm = 150
)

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
