package proposal

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/change"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *Store {
	home := t.TempDir()
	return Open(home, activity.Open(home))
}

func add(t *testing.T, store *Store, state State) *Proposal {
	t.Helper()
	data := []byte("attached")
	file := change.File{Name: "a.txt", Size: len(data), Digest: change.Digest(data), Data: data}
	comment := change.Change{Action: change.Update, Target: record.IssueRef(1), Comment: "x", Files: []change.File{file}}
	id := activity.NewID()
	p, err := store.Add(Plan{ID: id, Call: id, At: time.Now(), Listed: true, Changes: []change.Change{comment, comment}}, Start{State: state})
	must(t, err)
	return p
}

// age makes everything in the store look that much older.
func age(t *testing.T, store *Store, p *Proposal, by time.Duration) {
	t.Helper()
	journal, err := os.ReadFile(store.journal(p.ID))
	must(t, err)
	var older strings.Builder
	for line := range strings.Lines(string(journal)) {
		if rest, isEvent := strings.CutPrefix(line, `{"at":"`); isEvent {
			stamp, rest, _ := strings.Cut(rest, `"`)
			at, err := time.Parse(time.RFC3339Nano, stamp)
			must(t, err)
			line = `{"at":"` + at.Add(-by).Format(time.RFC3339Nano) + `"` + rest
		}
		older.WriteString(line)
	}
	must(t, os.WriteFile(store.journal(p.ID), []byte(older.String()), 0o600))
	for _, file := range filesIn(store.changesDir(), "") {
		then := file.ModTime().Add(-by)
		must(t, os.Chtimes(filepath.Join(store.changesDir(), file.Name()), then, then))
	}
}

func TestOnlyOneOfManyAnswersCounts(t *testing.T) {
	store := newStore(t)
	for range 20 {
		id := add(t, store, Waiting).ID
		var answering sync.WaitGroup
		var counted atomic.Int32
		for n := range 6 {
			answering.Go(func() {
				own, err := store.Get(id)
				if err == nil && n%2 == 0 {
					err = store.Allow(own, nil)
				} else if err == nil {
					err = store.Deny(own, "no")
				}
				if err == nil {
					counted.Add(1)
				} else if !errors.Is(err, ErrDecided) {
					t.Error(err)
				}
			})
		}
		answering.Wait()
		if counted.Load() != 1 {
			t.Fatalf("%d answers counted", counted.Load())
		}
	}
}

func TestAProposalExpiresAndIsPruned(t *testing.T) {
	store := newStore(t)
	p := add(t, store, Waiting)
	age(t, store, p, Lifetime-time.Hour)
	if state := store.StateOf(p.ID); state != Waiting {
		t.Fatalf("after under seven days it is %s", state)
	}
	age(t, store, p, 2*time.Hour)
	p, err := store.Get(p.ID)
	must(t, err)
	if err := store.Allow(p, nil); !errors.Is(err, ErrDecided) || p.State != Expired {
		t.Fatalf("it is %s, and allowing it gave %v", p.State, err)
	}
	store.Prune()
	if _, err := os.Stat(store.uploadsDir(p.ID)); err == nil || store.StateOf(p.ID) != Expired {
		t.Error("its files are still kept, or a model can no longer learn that it expired")
	}
	age(t, store, p, Lifetime+time.Hour)
	store.Prune()
	if left := filesIn(store.changesDir(), ""); slices.ContainsFunc(left, func(file fs.FileInfo) bool { return strings.HasPrefix(file.Name(), p.ID) }) {
		t.Error("its record is still kept")
	}
}

func TestABatchThatStoodStillForAnHourWaitsAgain(t *testing.T) {
	store := newStore(t)
	p := add(t, store, Waiting)
	must(t, store.Allow(p, nil))
	age(t, store, p, 3*time.Hour)
	if state := store.StateOf(p.ID); state != Running {
		t.Fatalf("one that was allowed and not yet begun is %s", state)
	}
	p, err := store.Get(p.ID)
	must(t, err)
	must(t, store.SetOutcome(p, 0, change.Outcome{Result: change.Unknown}))
	must(t, store.SetOutcome(p, 0, change.Outcome{Result: change.Done}))
	age(t, store, p, 61*time.Minute)
	p, err = store.Get(p.ID)
	must(t, err)
	if p.State != Waiting || p.Approved || !slices.Equal(p.Pending(), []int{1}) {
		t.Errorf("%+v", p.Progress)
	}
}

// A process can be killed at any byte of a line, and what others write afterwards still counts.
func TestAJournalThatIsCutAnywhereGoesOn(t *testing.T) {
	store, random := newStore(t), rand.New(rand.NewPCG(1, 2))
	for range 60 {
		p := add(t, store, Running)
		whole := p.offset
		must(t, store.SetOutcome(p, 0, change.Outcome{Result: change.Failed, Error: "途中"}))
		must(t, os.Truncate(store.journal(p.ID), whole+random.Int64N(p.offset-whole-1)))
		next, err := store.Get(p.ID)
		must(t, err)
		must(t, store.SetOutcome(next, 1, change.Outcome{Result: change.Done}))
		if next.Outcome(0).Result != change.NotTried || next.Outcome(1).Result != change.Done {
			t.Fatalf("%+v", next.Progress)
		}
	}
}

func TestOnlyTheOwnerCanReadAProposal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the home folder's own permissions apply")
	}
	store := newStore(t)
	add(t, store, Waiting)
	must(t, filepath.WalkDir(store.home, func(path string, entry fs.DirEntry, _ error) error {
		info, err := entry.Info()
		if err == nil && path != store.home && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}

func TestAChangedCopyOrANewerFormatIsRefused(t *testing.T) {
	store := newStore(t)
	p, err := store.Get(add(t, store, Waiting).ID)
	must(t, err)
	file := p.Changes[0].Files[0]
	must(t, os.WriteFile(filepath.Join(store.uploadsDir(p.ID), file.Digest), []byte("swapped"), 0o600))
	if _, err := store.Upload(p, file); err == nil {
		t.Error("a changed copy would be sent")
	}
	must(t, os.WriteFile(store.planFile(p.ID), []byte(`{"format":2,"changes":7}`), 0o600))
	if _, err := store.Get(p.ID); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("got %v", err)
	}
	if _, err := store.Get("../settings"); !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
