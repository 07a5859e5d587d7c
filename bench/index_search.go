package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/backlog/index/rank"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/internal/shareddata"
)

const judgedProject = "JUDGED"

type judgedDocument struct{ ID, Title, Text string }

type judgedQuery struct {
	ID, Query string
	Relevant  []string
}

func readLines[T any](t testing.TB, name string) (records []T) {
	t.Helper()
	file, err := os.Open(shareddata.Path(t, "search-data", name))
	must(t, err)
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var record T
		must(t, decoder.Decode(&record))
		records = append(records, record)
	}
	return records
}

// judgedSpace is a stand-in with a project that has one issue for each document.
type judgedSpace struct {
	*demotest.Stand
	keys map[string]string
}

func newJudgedSpace(t testing.TB, documents []judgedDocument) judgedSpace {
	t.Helper()
	space := judgedSpace{demotest.Start(t, demo.Options{RateLimits: demo.NoRateLimits()}), map[string]string{}}
	admin := space.As(demo.AdminID)
	_, err := admin.Do("POST", "/projects", "name=Judged", "key="+judgedProject)
	must(t, err)
	must(t, admin.AddMember(judgedProject, demo.MyID))
	for _, document := range documents {
		space.keys[document.ID], err = admin.AddIssue(judgedProject, storable(document.Title), "description="+storable(document.Text))
		must(t, err)
	}
	return space
}

// storable drops the characters above U+FFFF, which Backlog refuses.
func storable(text string) string {
	return string(slices.DeleteFunc([]rune(text), func(r rune) bool { return r > 0xffff }))
}

// place returns the rank of the first relevant result, from 0, or -1.
func (s judgedSpace) place(t testing.TB, client *harness.Client, arguments args, relevant []string) int {
	t.Helper()
	var found struct{ Results []struct{ Ref string } }
	client.MustCall("search", arguments).Decode(t, &found)
	return slices.IndexFunc(found.Results, func(result struct{ Ref string }) bool {
		return slices.ContainsFunc(relevant, func(id string) bool { return s.keys[id] == result.Ref })
	})
}

func share(places []int, within int) float64 {
	good := slices.DeleteFunc(slices.Clone(places), func(place int) bool { return place < 0 || place >= within })
	return ratio(len(good), len(places))
}

func (b bench) searchQuality(t *testing.T) {
	jsquad := newJudgedSpace(t, readLines[judgedDocument](t, "jsquad-documents.jsonl"))
	client := indexedHome(t, b.headless, jsquad.Stand, judgedProject).Stdio()
	answers := mapped(readLines[judgedQuery](t, "jsquad-queries.jsonl"), func(q judgedQuery) int {
		return jsquad.place(t, client, args{"query": q.Query}, q.Relevant)
	})
	hadoop := newJudgedSpace(t, readLines[judgedDocument](t, "hadoop-documents.jsonl"))
	client = indexedHome(t, b.headless, hadoop.Stand, judgedProject).Stdio()
	duplicates := mapped(readLines[judgedQuery](t, "hadoop-queries.jsonl"), func(q judgedQuery) int {
		return hadoop.place(t, client, args{"similar_to": hadoop.keys[q.ID]}, q.Relevant)
	})
	printTable("Ranking", "Figure", "Ours", "Goal", "")
	atLeast := func(name string, got, goal float64) {
		printRow(name, fmt.Sprintf("%.3f", got), fmt.Sprintf("%.2f", goal), verdict(got >= goal))
	}
	atLeast("JSQuAD, right at rank 1", share(answers, 1), 0.91)
	printRow("JSQuAD, in the first ten", fmt.Sprintf("%.3f", share(answers, 10)), "", "")
	atLeast("Hadoop, duplicate in the first ten", share(duplicates, 10), 0.80)
}

// searchSpeed hides JSQuAD's paragraphs among made-up texts with the same vocabulary.
func (b bench) searchSpeed(t *testing.T) {
	const texts, textsPerIssue, everyNthQuestion = 100_000, 10, 6
	documents := readLines[judgedDocument](t, "jsquad-documents.jsonl")
	noise := newNoise(documents)
	space := newJudgedSpace(t, documents)
	plain := slices.Clone(documents)
	for admin := space.As(demo.AdminID); len(plain) < texts; {
		issue := judgedDocument{Title: noise.text(3), Text: noise.text(20)}
		key, err := admin.AddIssue(judgedProject, issue.Title, "description="+issue.Text)
		must(t, err)
		plain = append(plain, issue)
		for range textsPerIssue - 1 {
			comment := judgedDocument{Text: noise.text(23)}
			_, err := admin.Comment(key, comment.Text)
			must(t, err)
			plain = append(plain, comment)
		}
	}
	client := indexedHome(t, b.headless, space.Stand, judgedProject).Stdio()
	baseline := plainFTS(t, plain)

	var ourTimes, plainTimes, ourCPU []time.Duration
	var ourPlaces, plainPlaces []int
	for questions := range slices.Chunk(readLines[judgedQuery](t, "jsquad-queries.jsonl"), everyNthQuestion) {
		q := questions[0]
		before := cpuTime(t, client.Process)
		ourTimes = append(ourTimes, timed(func() { ourPlaces = append(ourPlaces, space.place(t, client, args{"query": q.Query}, q.Relevant)) }))
		ourCPU = append(ourCPU, cpuTime(t, client.Process)-before)
		plainTimes = append(plainTimes, timed(func() { plainPlaces = append(plainPlaces, slices.Index(baseline(q.Query), q.Relevant[0])) }))
	}
	slowest := func(times []time.Duration) string {
		return millis(slices.Sorted(slices.Values(times))[len(times)*95/100])
	}
	speedup := ratio(median(plainTimes), median(ourTimes))
	ourRecall, plainRecall := share(ourPlaces, 10), share(plainPlaces, 10)
	printTable("A sentence over 100,000 texts", "Figure", "Plain FTS5", "Ours", "Goal", "")
	printRow("Median, ms", millis(median(plainTimes)), millis(median(ourTimes)), "under 25", verdict(median(ourTimes) < 25*time.Millisecond))
	printRow("Median CPU, ms", "", millis(median(ourCPU)), "", "")
	printRow("95th percentile, ms", slowest(plainTimes), slowest(ourTimes), "", "")
	printRow("Faster by", "", factor(speedup), "2×", verdict(speedup >= 2))
	printRow("Right at rank 1", fmt.Sprintf("%.3f", share(plainPlaces, 1)), fmt.Sprintf("%.3f", share(ourPlaces, 1)), "", "")
	printRow("In the first ten", fmt.Sprintf("%.3f", plainRecall), fmt.Sprintf("%.3f", ourRecall), "no worse", verdict(ourRecall >= plainRecall))
}

// noise makes texts out of short pieces of real ones.
type noise struct {
	characters []rune
	random     *rand.Rand
}

func newNoise(documents []judgedDocument) noise {
	all := strings.Join(mapped(documents, func(document judgedDocument) string { return document.Text }), "")
	return noise{[]rune(storable(all)), rand.New(rand.NewPCG(1, 2))}
}

func (n noise) text(pieces int) string {
	const pieceLength = 5
	var text []rune
	for range pieces {
		start := n.random.IntN(len(n.characters) - pieceLength)
		text = append(text, n.characters[start:start+pieceLength]...)
	}
	return string(text)
}

// plainFTS returns a search that gives FTS5 all of our terms joined by OR, on an open connection to an unencrypted file.
func plainFTS(t testing.TB, documents []judgedDocument) func(query string) (ids []string) {
	t.Helper()
	db, err := sqlite3.Open(filepath.Join(t.TempDir(), "plain.db"))
	must(t, err)
	must(t, fts5.Register(db))
	must(t, db.Exec(`PRAGMA cache_size = -100000;
		CREATE VIRTUAL TABLE texts USING fts5 (title, body, content = '', tokenize = "ascii tokenchars '_'"); BEGIN`))
	for i, document := range documents {
		title, _ := rank.Terms(document.Title)
		body, _ := rank.Terms(document.Text)
		must(t, db.Exec(fmt.Sprintf("INSERT INTO texts (rowid, title, body) VALUES (%d, %s, %s)", i, sqlite3.Quote(title), sqlite3.Quote(body))))
	}
	must(t, db.Exec("COMMIT"))
	best, _, err := db.Prepare("SELECT rowid FROM texts(?) ORDER BY bm25(texts, 3, 1) LIMIT 10")
	must(t, err)
	t.Cleanup(func() {
		must(t, best.Close())
		must(t, db.Close())
	})
	return func(query string) (ids []string) {
		terms := mapped(rank.Parse(query).Terms, func(term rank.Term) string { return `"` + term.Text + `"` })
		must(t, best.BindText(1, strings.Join(terms, " OR ")))
		for best.Step() {
			ids = append(ids, documents[best.ColumnInt(0)].ID)
		}
		must(t, best.Reset())
		return ids
	}
}
