package activity

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const (
	childHome      = "ACTIVITY_TEST_HOME"
	childRole      = "ACTIVITY_TEST_ROLE"
	callsPerWriter = 200
	writers        = 3 // goroutines in each child
)

// TestMain doubles as the other process of the tests that need one.
func TestMain(m *testing.M) {
	home := os.Getenv(childHome)
	if home == "" {
		m.Run()
		return
	}
	log := smallFiles(Open(home))
	write := func(id string, outcome Outcome) {
		if err := log.Append(Entry{ID: id, Outcome: outcome}); err != nil {
			panic(err)
		}
	}
	switch os.Getenv(childRole) {
	case "writer":
		var group sync.WaitGroup
		for range writers {
			group.Go(func() {
				for range callsPerWriter {
					id := NewID()
					write(id, Running)
					write(id, OK)
				}
			})
		}
		group.Wait()
	case "endless":
		for {
			id := NewID()
			write(id, OK)
			fmt.Println(id)
		}
	case "stuck":
		write("stuck", Running)
		time.Sleep(time.Minute)
	}
}

func child(t *testing.T, home, role string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), childHome+"="+home, childRole+"="+role)
	cmd.Stderr = os.Stderr
	return cmd
}

func smallFiles(log *Log) *Log {
	log.limits.segmentSize = 16 << 10
	return log
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func entries(t testing.TB, log *Log, limit int) []Entry {
	t.Helper()
	found, err := log.Entries(limit)
	must(t, err)
	return found
}

// states spells entries as "id:outcome id:outcome".
func states(entries []Entry) string {
	var words []string
	for _, entry := range entries {
		words = append(words, entry.ID+":"+string(entry.Outcome))
	}
	return strings.Join(words, " ")
}

func appendRaw(t *testing.T, path, text string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	must(t, err)
	_, err = file.WriteString(text)
	must(t, errors.Join(err, file.Close()))
}

func backdate(t *testing.T, path string, age time.Duration) {
	t.Helper()
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
}

func TestEveryFieldSurvives(t *testing.T) {
	log := Open(t.TempDir())
	want := Entry{
		ID: NewID(), Time: time.Now(), Client: "クライアント\n\"x\"", Transport: "stdio", Tool: "update_issue",
		Space: "https://acme.backlog.jp", Target: "APP-3", Outcome: Error, Reason: "not_found", Duration: 1234567,
		Requests: 3, Writes: 1, Bytes: 99, Undoable: true, Undoes: "earlier", Demo: true,
		Rate: &Rate{Bucket: "read", Remaining: 0, Limit: 600, Reset: time.Unix(1800000000, 0)},
	}
	must(t, log.Append(want))
	if diff := cmp.Diff([]Entry{want}, entries(t, log, 0)); diff != "" {
		t.Error(diff)
	}
	found, err := log.Find(" " + strings.ToUpper(want.ID) + "\r\n")
	must(t, err)
	if diff := cmp.Diff(want, found); diff != "" {
		t.Error(diff)
	}
	if _, err := log.Find(want.ID[:5]); !errors.Is(err, ErrNoEntry) {
		t.Errorf("Find of half an id: %v", err)
	}
}

func TestCallsAreMergedAndOrderedByStart(t *testing.T) {
	log := Open(t.TempDir())
	start := time.Now()
	for _, entry := range []Entry{
		{ID: "slow", Time: start, Outcome: Running},
		{ID: "quick", Time: start.Add(1), Outcome: Running},
		{ID: "quick", Time: start.Add(1), Outcome: OK},
		{ID: "slow", Time: start, Outcome: Denied},
		{ID: "open", Time: start.Add(2), Outcome: Running},
	} {
		must(t, log.Append(entry))
	}
	for limit, want := range map[int]string{
		0: "slow:denied quick:ok open:running",
		1: "open:running",
		9: "slow:denied quick:ok open:running",
	} {
		if got := states(entries(t, log, limit)); got != want {
			t.Errorf("limit %d: got %s, want %s", limit, got, want)
		}
	}
}

func TestReadingCreatesNothing(t *testing.T) {
	home := filepath.Join(t.TempDir(), "absent")
	seen, err := Open(home).LastSeen()
	if found := entries(t, Open(home), 0); len(found) > 0 || len(seen) > 0 || err != nil {
		t.Errorf("got %v, %v, %v", found, seen, err)
	}
	if _, err := os.Stat(home); err == nil {
		t.Error("the home folder was created")
	}
}

func TestProcessesLoseAndTearNoLine(t *testing.T) {
	const processes = 4
	home := t.TempDir()
	var children []*exec.Cmd
	for range processes {
		children = append(children, child(t, home, "writer"))
		must(t, children[len(children)-1].Start())
	}
	for _, cmd := range children {
		must(t, cmd.Wait())
	}
	log := Open(home)
	segments, err := log.segments()
	must(t, err)
	lines := 0
	for _, segment := range segments {
		data, err := os.ReadFile(segment.path)
		must(t, err)
		for text := range bytes.Lines(data) {
			if _, ok := decodeLine(text); !ok {
				t.Fatalf("torn line: %s", text)
			}
			lines++
		}
	}
	const calls = processes * writers * callsPerWriter
	finished := slices.DeleteFunc(entries(t, log, 0), func(e Entry) bool { return e.Outcome != OK })
	if lines != 2*calls || len(finished) != calls || len(segments) < 2 {
		t.Errorf("%d calls left %d lines and %d finished entries in %d files", calls, lines, len(finished), len(segments))
	}
}

func TestKilledWritersLoseNoAcknowledgedLine(t *testing.T) {
	home := t.TempDir()
	var acknowledged []string
	for round := range 8 {
		cmd := child(t, home, "endless")
		stdout, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		for count, ids := 0, bufio.NewScanner(stdout); ids.Scan(); count++ {
			acknowledged = append(acknowledged, ids.Text())
			if count == round*17 {
				must(t, cmd.Process.Kill())
			}
		}
		_ = cmd.Wait()
	}
	logged := states(entries(t, Open(home), 0))
	if len(acknowledged) < 8 {
		t.Fatalf("only %d lines were written", len(acknowledged))
	}
	for _, id := range acknowledged {
		if !strings.Contains(logged, id+":ok") {
			t.Fatalf("%s was lost", id)
		}
	}
}

func TestDamageDoesNotSwallowOtherLines(t *testing.T) {
	for name, damage := range map[string]string{
		"torn line":             `{"v":1,"id":"before","time":"2027-`,
		"zeros after power cut": strings.Repeat("\x00", 3*readBlock),
		"newer format":          `{"v":2,"id":"before","outcome":"error"}` + "\n",
		"blank lines":           "\r\n\n",
	} {
		t.Run(name, func(t *testing.T) {
			log := Open(t.TempDir())
			must(t, log.Append(Entry{ID: "before", Outcome: OK}))
			appendRaw(t, log.segment, damage)
			must(t, log.Append(Entry{ID: "after", Outcome: OK}))
			if got := states(entries(t, log, 0)); got != "before:ok after:ok" {
				t.Error(got)
			}
		})
	}
}

func TestAnOldRunningLineIsInterruptedThoughItsProcessIDLives(t *testing.T) {
	log := Open(t.TempDir())
	must(t, log.Append(Entry{ID: "old", Time: time.Now().Add(-time.Hour), Outcome: Running}))
	if got := entries(t, log, 0)[0]; got.Outcome != Error || got.Reason != ReasonInterrupted {
		t.Errorf("%+v", got)
	}
}

func TestSizeCapDropsTheOldest(t *testing.T) {
	log := Open(t.TempDir())
	log.limits = limits{segmentSize: 4 << 10, totalSize: 32 << 10}
	const calls = 2000
	for i := range calls {
		must(t, log.Append(Entry{ID: fmt.Sprint(i), Outcome: OK}))
	}
	segments, err := log.segments()
	must(t, err)
	var total int64
	for _, segment := range segments {
		total += segment.Size()
	}
	if total > 33<<10 || total < 20<<10 {
		t.Errorf("the log holds %d bytes", total)
	}
	kept := entries(t, log, 0)
	for i, entry := range kept {
		if want := fmt.Sprint(calls - len(kept) + i); entry.ID != want {
			t.Fatalf("entry %d is %s, want %s", i, entry.ID, want)
		}
	}
}

func TestOldDaysGo(t *testing.T) {
	log := Open(t.TempDir())
	must(t, log.Append(Entry{ID: "ancient", Outcome: OK}))
	ancient := log.segment
	backdate(t, ancient, 2*day)
	must(t, log.Append(Entry{ID: "recent", Outcome: OK}))
	backdate(t, ancient, maxAge+time.Hour)
	backdate(t, log.segment, 2*day)

	if got := states(entries(t, log, 0)); got != "recent:ok" {
		t.Error(got)
	}
	must(t, log.Append(Entry{ID: "today", Outcome: OK}))
	if _, err := os.Stat(ancient); err == nil {
		t.Errorf("%s is still there", ancient)
	}
}

func TestLastSeen(t *testing.T) {
	log := Open(t.TempDir())
	must(t, log.NoteClient("early", "stdio"))
	must(t, os.WriteFile(filepath.Join(log.Dir(), clientsFile), []byte("[{"), 0o600))
	for i := range maxClients + 10 {
		must(t, log.NoteClient(fmt.Sprint("client", i), "http"))
	}
	before := time.Now()
	must(t, log.NoteClient("client50", "stdio"))
	seen, err := log.LastSeen()
	must(t, err)
	if len(seen) != maxClients || !seen["client0"].IsZero() || seen["client50"].Before(before) {
		t.Errorf("%d clients; the first at %v, the last at %v", len(seen), seen["client0"], seen["client50"])
	}
}

func TestEverythingIsOwnerOnly(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no mode bits")
	}
	home := filepath.Join(t.TempDir(), "home")
	log := Open(home)
	must(t, errors.Join(log.Append(Entry{ID: "a"}), log.NoteClient("c", "stdio")))
	must(t, filepath.Walk(home, func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is %v", path, info.Mode())
		}
		return err
	}))
}

func TestLongNamesAreClipped(t *testing.T) {
	log := Open(t.TempDir())
	must(t, log.Append(Entry{ID: "a", Client: strings.Repeat("あ", 1<<20)}))
	if got := entries(t, log, 0)[0].Client; got != strings.Repeat("あ", maxFieldLength)+"…" {
		t.Errorf("%.300s", got)
	}
}

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"課題\u3000APP-3 👩\u200d💻": "課題\u3000APP-3 👩\u200d💻",
		"a\r\nb\tc\u2028d":       "a  b c d",
		"\x1b[2J\u009b\x00":      "\ufffd[2J\ufffd\ufffd",
		"txt\u202eexe":           "txt\ufffdexe",
		"\xff":                   "\ufffd",
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}
