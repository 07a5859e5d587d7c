package activity

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestLinesBackwardAtAnyBlockBoundary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	log := Open(t.TempDir())
	must(t, os.MkdirAll(log.Dir(), 0o700))
	for round := range 60 {
		var want []string
		for range random.IntN(12) {
			sizes := []int{0, 1, random.IntN(readBlock), readBlock - 2, readBlock - 1}
			want = append(want, strings.Repeat(string(rune('a'+len(want))), sizes[random.IntN(len(sizes))]))
		}
		content := strings.Join(want, "\n")
		must(t, os.WriteFile(filepath.Join(log.Dir(), "1"+segmentSuffix), []byte(content), 0o600))
		segments, err := log.segments()
		must(t, err)
		var got []string
		for data, err := range linesBackward(segments) {
			must(t, err)
			got = append(got, string(data))
		}
		slices.Reverse(got)
		if strings.Join(got, "\n") != content {
			t.Fatalf("round %d: %d lines came back as %d others", round, len(want), len(got))
		}
	}
}

func typicalEntry(outcome Outcome) Entry {
	entry := Entry{
		ID: NewID(), Time: time.Now(), Client: "claude-code", Transport: "stdio", Tool: "get_issue_context",
		Space: "https://acme.backlog.jp", Target: "APP-1234", Outcome: outcome,
	}
	if outcome == OK {
		entry.Duration, entry.Requests, entry.Bytes = 180*time.Millisecond, 5, 6000
		entry.Rate = &Rate{Bucket: "read", Remaining: 590, Limit: 600, Reset: time.Now().Truncate(time.Second)}
	}
	return entry
}

func typicalCall(t testing.TB) []byte {
	running, finished := typicalEntry(Running), typicalEntry(OK)
	finished.ID = running.ID
	first, err := encodeLine(running)
	must(t, err)
	second, err := encodeLine(finished)
	must(t, err)
	return slices.Concat(first, second)
}

func TestTheCapHoldsFourHundredThousandCalls(t *testing.T) {
	if calls := maxTotalSize / len(typicalCall(t)); calls < 400_000 {
		t.Errorf("the log holds %d calls", calls)
	}
}

func BenchmarkAppend(b *testing.B) {
	log, entry := Open(b.TempDir()), typicalEntry(OK)
	for b.Loop() {
		must(b, log.Append(entry))
	}
}

func BenchmarkEntries(b *testing.B) {
	for _, calls := range []int{100_000, 1_000_000} {
		log := Open(b.TempDir())
		must(b, os.MkdirAll(log.Dir(), 0o700))
		var content bytes.Buffer
		for i := 1; i <= calls; i++ {
			if content.Write(typicalCall(b)); content.Len() >= segmentSize || i == calls {
				must(b, os.WriteFile(filepath.Join(log.Dir(), fmt.Sprint(i, segmentSuffix)), content.Bytes(), 0o600))
				content.Reset()
			}
		}
		for _, limit := range []int{50, calls} {
			b.Run(fmt.Sprintf("last %d of %d", limit, calls), func(b *testing.B) {
				for b.Loop() {
					if got := len(entries(b, log, limit)); got != limit {
						b.Fatalf("got %d entries", got)
					}
				}
			})
		}
	}
}
