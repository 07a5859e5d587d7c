package activity

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"
)

// follow returns a function that awaits the next batch.
func follow(t *testing.T, log *Log, limit int) func() []Entry {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	batches, ended := make(chan []Entry, 10000), make(chan error)
	go func() { ended <- log.FollowLast(ctx, limit, func(batch []Entry) { batches <- batch }) }()
	t.Cleanup(func() {
		cancel()
		must(t, <-ended)
	})
	return func() []Entry {
		t.Helper()
		select {
		case batch := <-batches:
			return batch
		case <-time.After(time.Minute):
			t.Fatal("no batch came")
			return nil
		}
	}
}

func expect(t *testing.T, batch []Entry, want string) {
	t.Helper()
	if got := states(batch); got != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestFollowGivesHistoryThenUpdates(t *testing.T) {
	log := Open(t.TempDir())
	must(t, log.Append(Entry{ID: "a", Outcome: OK}))
	must(t, log.Append(Entry{ID: "b", Outcome: Running}))
	next := follow(t, log, 1)
	expect(t, next(), "b:running")
	must(t, log.Append(Entry{ID: "b", Outcome: OK}))
	expect(t, next(), "b:ok")

	appendRaw(t, log.segment, `{"v":1,"id":"torn","ti`)
	must(t, log.Append(Entry{ID: "c", Outcome: Refused}))
	expect(t, next(), "c:refused")
	must(t, log.NoteClient("cursor", "stdio"))
	expect(t, next(), "")
}

func TestFollowMissesAndRepeatsNothingAcrossFiles(t *testing.T) {
	const calls = 1500
	home := t.TempDir()
	writer := smallFiles(Open(home))
	var next func() []Entry
	for i := range calls {
		if i == 100 {
			next = follow(t, Open(home), 0)
		}
		must(t, writer.Append(Entry{ID: fmt.Sprint(i), Outcome: OK}))
	}
	for count := 0; count < calls; {
		for _, entry := range next() {
			if entry.ID != fmt.Sprint(count) {
				t.Fatalf("entry %d is %s", count, entry.ID)
			}
			count++
		}
	}
}

func TestFollowSeesAProcessDie(t *testing.T) {
	home := t.TempDir()
	next := follow(t, Open(home), 0)
	expect(t, next(), "")
	cmd := child(t, home, "stuck")
	must(t, cmd.Start())
	expect(t, next(), "stuck:running")
	must(t, cmd.Process.Kill())
	_ = cmd.Wait()
	for _, batch := range [][]Entry{next(), entries(t, Open(home), 0)} {
		expect(t, batch, "stuck:error")
		if batch[0].Reason != ReasonInterrupted {
			t.Errorf("the reason is %q", batch[0].Reason)
		}
	}
}

func TestFollowOutlivesTheFolder(t *testing.T) {
	log := Open(t.TempDir())
	must(t, log.Append(Entry{ID: "a", Outcome: OK}))
	next := follow(t, log, 0)
	expect(t, next(), "a:ok")
	must(t, os.RemoveAll(log.Dir()))
	must(t, log.Append(Entry{ID: "b", Outcome: OK}))
	expect(t, next(), "b:ok")
	must(t, log.Append(Entry{ID: "c", Outcome: OK}))
	expect(t, next(), "c:ok")
}
