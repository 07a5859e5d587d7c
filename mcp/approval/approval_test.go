package approval

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

const (
	childHome = "APPROVAL_TEST_HOME"
	childRole = "APPROVAL_TEST_ROLE"
)

// TestMain doubles as the process that some tests kill.
func TestMain(m *testing.M) {
	switch home := os.Getenv(childHome); os.Getenv(childRole) {
	case "asker":
		_ = Ask(context.Background(), home, aChange(1))
	case "app":
		_, _ = Listen(home, Handler{Decide: func(context.Context, Request) Decision {
			os.Exit(3)
			return Allow
		}})
		time.Sleep(time.Minute)
	default:
		m.Run()
	}
}

func startChild(t *testing.T, home, role string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), childHome+"="+home, childRole+"="+role)
	must(t, cmd.Start())
	return cmd
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func aChange(projectIDs ...int64) Request {
	request := Request{Client: "cursor", Tool: "update_issue", Space: "https://acme.backlog.jp"}
	for _, id := range projectIDs {
		request.Changes = append(request.Changes, Change{Action: Update, Kind: "issue", ProjectID: id})
	}
	return request
}

func listen(t *testing.T, home string, handler Handler) *Listener {
	t.Helper()
	listener, err := Listen(home, handler)
	must(t, err)
	t.Cleanup(func() { must(t, listener.Close()) })
	return listener
}

func always(decision Decision) Handler {
	return Handler{Decide: func(context.Context, Request) Decision { return decision }}
}

// absentUser shows a dialog until it is withdrawn, and only then says yes.
func absentUser() (handler Handler, shown, withdrawn chan struct{}) {
	shown, withdrawn = make(chan struct{}, 9), make(chan struct{}, 9)
	return Handler{Decide: func(ctx context.Context, _ Request) Decision {
		shown <- struct{}{}
		<-ctx.Done()
		withdrawn <- struct{}{}
		return AllowForAWhile
	}}, shown, withdrawn
}

func TestDecisions(t *testing.T) {
	for decision, want := range map[Decision]error{Allow: nil, AllowForAWhile: nil, Deny: ErrDenied, 99: ErrDenied} {
		home := t.TempDir()
		listen(t, home, always(decision))
		expect(t, Ask(t.Context(), home, aChange(1)), want)
	}
}

func TestLargeRequestsArriveWholeAndLargerAreRefused(t *testing.T) {
	home := t.TempDir()
	arrived := make(chan Request, 1)
	listen(t, home, Handler{Decide: func(_ context.Context, request Request) Decision {
		arrived <- request
		return Allow
	}})
	text := func(length int) []Field {
		return []Field{{Name: "content", Old: strings.Repeat("前", length), New: strings.Repeat("後", length), Long: true}}
	}
	request := aChange()
	request.Deadline = time.Now().Add(time.Minute)
	request.Changes = []Change{{Action: Update, Kind: "wiki", Fields: text(100_000)}}
	for range 500 {
		request.Changes = append(request.Changes, Change{Action: Update, Kind: "issue", ProjectID: 7, Project: "APP", Fields: text(2000)})
	}
	must(t, Ask(t.Context(), home, request))
	if !cmp.Equal(request, <-arrived) {
		t.Error("the request changed on its way")
	}
	request.Changes[0].Fields[0].New = strings.Repeat("x", MaxRequestSize)
	expect(t, Ask(t.Context(), home, request), ErrTooLarge)
}

func TestNoApp(t *testing.T) {
	home := t.TempDir()
	expect(t, Ask(t.Context(), home, aChange(1)), ErrNoApp)
	expect(t, Raise(home), ErrNoApp)
	if Running(home) {
		t.Error("Running is true")
	}
}

func TestNoAnswerInTime(t *testing.T) {
	home := t.TempDir()
	handler, _, _ := absentUser()
	listen(t, home, handler)
	request := aChange(1)
	request.Deadline = time.Now().Add(100 * time.Millisecond)
	expect(t, Ask(t.Context(), home, request), ErrNoAnswer)

	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	expect(t, Ask(ctx, home, aChange(1)), ErrNoAnswer)
}

func TestCancellingWithdrawsTheDialogAndGrantsNothing(t *testing.T) {
	home := t.TempDir()
	handler, shown, withdrawn := absentUser()
	listen(t, home, handler)
	for range 2 {
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-shown; cancel() }()
		expect(t, Ask(ctx, home, aChange(1)), context.Canceled)
		<-withdrawn
	}
}

func TestAKilledAskerWithdrawsTheDialog(t *testing.T) {
	home := t.TempDir()
	cause := make(chan error)
	listen(t, home, Handler{Decide: func(ctx context.Context, _ Request) Decision {
		cause <- nil
		<-ctx.Done()
		cause <- ctx.Err()
		return Deny
	}})
	asker := startChild(t, home, "asker")
	must(t, <-cause)
	must(t, asker.Process.Kill())
	_ = asker.Wait()
	expect(t, <-cause, context.Canceled)
}

func TestQuittingTheAppMeansNo(t *testing.T) {
	home := t.TempDir()
	handler, shown, withdrawn := absentUser()
	listener := listen(t, home, handler)
	go func() { <-shown; _ = listener.Close() }()
	expect(t, Ask(t.Context(), home, aChange(1)), ErrNoApp)
	<-withdrawn
}

func TestAnAppThatDiesMeansNoAndItsSocketIsReplaced(t *testing.T) {
	home := t.TempDir()
	app := startChild(t, home, "app")
	for deadline := time.Now().Add(time.Minute); !Running(home) && time.Now().Before(deadline); {
		time.Sleep(retryDelay)
	}
	expect(t, Ask(t.Context(), home, aChange(1)), ErrNoApp)
	_ = app.Wait()
	if _, err := os.Lstat(filepath.Join(runDir(home), socketName)); err != nil || Running(home) {
		t.Fatalf("want a stale socket: %v", err)
	}
	listen(t, home, always(Allow))
	must(t, Ask(t.Context(), home, aChange(1)))
}

func TestSimultaneousStartsLeaveOneApp(t *testing.T) {
	const starts = 8
	home := t.TempDir()
	var raised atomic.Int32
	var group sync.WaitGroup
	for range starts {
		group.Go(func() {
			listener, err := Listen(home, Handler{Raise: func() { raised.Add(1) }})
			if err == nil {
				t.Cleanup(func() { must(t, listener.Close()) })
			} else if errors.Is(err, ErrAlreadyRunning) {
				err = Raise(home)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := raised.Load(); got != starts-1 {
		t.Errorf("%d of %d starts raised the first", got, starts)
	}
}

func TestLongHomePathAndOwnerOnlyFolder(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege on Windows, which has no mode bits either")
	}
	home := filepath.Join(t.TempDir(), strings.Repeat("長い名前 ", 15), strings.Repeat("x", 120))
	must(t, os.MkdirAll(runDir(home), 0o777))
	for _, temporary := range []string{os.TempDir(), home} {
		t.Setenv("TMPDIR", temporary)
		listener := listen(t, home, always(Allow))
		must(t, Ask(t.Context(), home, aChange(1)))
		_, err := Listen(home, Handler{})
		expect(t, err, ErrAlreadyRunning)
		for _, path := range []string{runDir(home), filepath.Join(runDir(home), socketName)} {
			info, err := os.Stat(path)
			must(t, err)
			if info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s is %v", path, info.Mode())
			}
		}
		must(t, listener.Close())
	}
}

func TestMalformedQuestionsAreNotAllowed(t *testing.T) {
	home := t.TempDir()
	listen(t, home, always(Allow))
	for name, text := range map[string]string{
		"not JSON":      "hello\n",
		"no request":    `{"version":1}`,
		"other version": `{"version":2,"request":{"deadline":"2999-01-01T00:00:00Z"}}`,
		"deeply nested": `{"version":1,"x":` + strings.Repeat("[", 1<<20),
		"oversized":     `{"version":1,"x":"` + strings.Repeat("x", MaxRequestSize),
	} {
		conn, err := dial(t.Context(), home)
		must(t, err)
		_, _ = io.WriteString(conn, text) // the app may hang up first
		var reply answer
		if _ = json.NewDecoder(conn).Decode(&reply); reply.Allowed {
			t.Errorf("%s was allowed", name)
		}
		must(t, conn.Close())
	}
	must(t, Ask(t.Context(), home, aChange(1)))
}

func TestAGrantCoversOnlyItsClientSpaceAndProjects(t *testing.T) {
	home := t.TempDir()
	var asked atomic.Int32
	listener := listen(t, home, Handler{Decide: func(context.Context, Request) Decision {
		if asked.Add(1) == 1 {
			return AllowForAWhile
		}
		return Deny
	}})
	must(t, Ask(t.Context(), home, aChange(1, 2)))
	must(t, Ask(t.Context(), home, aChange(2)))
	for name, alter := range map[string]func(*Request){
		"another client":  func(r *Request) { r.Client = "codex" },
		"another space":   func(r *Request) { r.Space = "https://other.backlog.jp" },
		"the demo":        func(r *Request) { r.Demo = true },
		"another project": func(r *Request) { r.Changes[1].ProjectID = 3 },
		"no project":      func(r *Request) { r.Changes[1].ProjectID = 0 },
		"a delete":        func(r *Request) { r.Changes[1].Action = Delete },
		"always ask":      func(r *Request) { r.Changes[1].AlwaysAsk = true },
		"no changes":      func(r *Request) { r.Changes = nil },
	} {
		request := aChange(1, 2)
		alter(&request)
		if err := Ask(t.Context(), home, request); !errors.Is(err, ErrDenied) {
			t.Errorf("%s: %v", name, err)
		}
	}
	listener.RevokeGrants()
	expect(t, Ask(t.Context(), home, aChange(1)), ErrDenied)
}

func TestAGrantEndsAndADeleteStartsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var held grants
		deletion := aChange(2)
		deletion.Changes[0].Action = Delete
		held.add(deletion)
		held.add(aChange(1))
		time.Sleep(GrantLifetime - time.Second)
		if !held.cover(aChange(1)) || held.cover(aChange(2)) {
			t.Error("want project 1 covered and project 2 not")
		}
		time.Sleep(time.Second)
		if held.cover(aChange(1)) {
			t.Error("the grant outlived its time")
		}
	})
}
