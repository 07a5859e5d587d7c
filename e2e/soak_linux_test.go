package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval/approvaltest"
	"backlog-mcp/settings"
)

var (
	soakCalls = flag.Int("soak.calls", 480, "how many calls TestSoak makes")
	soakRace  = flag.Bool("soak.race", false, "run TestSoak's servers with the race detector")
)

const (
	soakStdioServers  = 8
	soakHTTPClients   = 4
	soakCallersEach   = 2
	soakWrittenIssues = 200 // of project BULK, which no read looks at

	// What a process may gain after its warm-up. Up to five connections to
	// Backlog stay open, and each has two goroutines.
	spareHeapMB     = 2
	spareFiles      = 12
	spareGoroutines = 24
)

type soakRead struct {
	tool string
	args harness.Args
	want string
}

// soak is one run: its clients, and what they were told.
type soak struct {
	t       *testing.T
	clients []*harness.Client
	reads   []soakRead
	file    string
	made    atomic.Int64

	mu       sync.Mutex
	outcomes map[string]int    // by "tool ok" and "tool error"
	writes   map[string]string // by mark: "done", "unknown", "later" or "not made"
	later    map[string]bool   // the ids of calls whose change went on in the background
	partial  int
	slowest  time.Duration
}

func TestSoak(t *testing.T) {
	stand := demotest.Start(t, demo.Options{Bulk: soakWrittenIssues, RateLimits: demo.NoRateLimits()})
	home := harness.NewHome(t, stand.Env()...).With(settings.AccessVariable+"=write", harness.TraceHeap)
	if *soakRace {
		home = home.Using(harness.RaceBinary(t))
	}
	// Some changes attach a file from outside the upload folders, and so need approval. One in five is denied.
	asked := 0
	approvaltest.Start(t, home.Dir, func() approvaltest.Answer {
		if asked++; asked%5 == 0 {
			return approvaltest.Deny
		}
		return approvaltest.Allow
	})
	run := &soak{t: t, outcomes: map[string]int{}, writes: map[string]string{}, later: map[string]bool{}}
	run.file = filepath.Join(t.TempDir(), "note.txt")
	stopOn(t, os.WriteFile(run.file, []byte("attached"), 0o600))
	freshStdio, freshHTTP := run.learnRightAnswers(home)
	processes := run.connect(home)
	faults := injectSoakFaults(stand)

	started := time.Now()
	run.callUntil(*soakCalls / 5)
	var warmHeap, warmFiles []int
	for _, process := range processes {
		warmHeap, warmFiles = append(warmHeap, process.LiveHeap()), append(warmFiles, process.OpenFiles())
	}
	run.callUntil(*soakCalls)
	t.Logf("%d calls and %d requests in %v; the slowest call took %v",
		*soakCalls, stand.Stats().Requests, time.Since(started).Round(time.Second), run.slowest.Round(time.Millisecond))
	t.Logf("outcomes: %v; %d marked partial", run.outcomes, run.partial)
	for _, name := range slices.Sorted(maps.Keys(faults)) {
		t.Logf("fault %s: %d", name, faults[name].Load())
	}

	run.checkWrites(stand)
	run.checkLog(home)
	for _, client := range run.clients[soakStdioServers:] {
		stopOn(t, client.MCP.Close())
	}
	for i, process := range processes {
		freshGoroutines := freshStdio
		if i == soakStdioServers {
			freshGoroutines = freshHTTP
		}
		heap, files, peak := process.LiveHeap(), process.OpenFiles(), process.PeakMemory()
		goroutines := process.EndAndCountGoroutines()
		t.Logf("process %d: live heap %d -> %d MB, open files %d -> %d, goroutines %d (a fresh one has %d), peak memory %d MB",
			i, warmHeap[i], heap, warmFiles[i], files, goroutines, freshGoroutines, peak)
		if heap > warmHeap[i]+spareHeapMB || files > warmFiles[i]+spareFiles || goroutines > freshGoroutines+spareGoroutines {
			t.Errorf("process %d grew", i)
		}
	}
}

// learnRightAnswers makes each read before any fault, on servers of its own, and counts their goroutines.
func (s *soak) learnRightAnswers(home *harness.Home) (stdioGoroutines, httpGoroutines int) {
	s.reads = []soakRead{
		{tool: "get_issue_context", args: harness.Args{"backlog_url": demo.ReviewIssue}},
		{tool: "get_issue_context", args: harness.Args{"backlog_url": demo.JapaneseIssue}},
		{tool: "get_issue_comments", args: reviewIssueArgs},
		{tool: "get_issues", args: harness.Args{"project": "APP", "status": "not closed", "assignee": "me"}},
		{tool: "get_issues", args: harness.Args{"project": "SHOP", "group_by": "status"}},
		{tool: "get_project", args: harness.Args{"project": "SHOP"}},
		{tool: "get_wiki", args: harness.Args{"wiki": strconv.Itoa(demo.HomeWikiID)}},
	}
	for number := 1; number <= 8; number++ {
		s.reads = append(s.reads, soakRead{tool: "get_issue", args: harness.Args{"issue": fmt.Sprint("APP-", number)}})
	}
	home = home.With(settings.HomeVariable + "=" + s.t.TempDir())
	stdio, server := home.Stdio(), home.Serve()
	overHTTP := server.Connect(harness.Identity{Protocol: harness.Modern}, "")
	for i, read := range s.reads {
		s.reads[i].want = stdio.MustCall(read.tool, read.args).Text
		if got := overHTTP.MustCall(read.tool, read.args).Text; got != s.reads[i].want {
			s.t.Fatalf("%s answers differently over HTTP: %s", read.tool, got)
		}
	}
	return stdio.Process.EndAndCountGoroutines(), server.EndAndCountGoroutines()
}

// connect returns the stdio servers, then the HTTP server.
func (s *soak) connect(home *harness.Home) (processes []*harness.Process) {
	for i := range soakStdioServers {
		client := home.StdioAs(harness.Identity{Protocol: bothEras[i%2]})
		s.clients, processes = append(s.clients, client), append(processes, client.Process)
	}
	server := home.Serve()
	for i := range soakHTTPClients {
		s.clients = append(s.clients, server.Connect(harness.Identity{Protocol: bothEras[i%2]}, ""))
	}
	return append(processes, server.Process)
}

// injectSoakFaults returns each fault's count of hits. Prime periods keep them from falling into step.
func injectSoakFaults(stand *demotest.Stand) map[string]*atomic.Int64 {
	hits := map[string]*atomic.Int64{}
	for name, fault := range map[string]demo.Fault{
		"dropped":                  {Kind: demo.DropBefore, Every: 97},
		"cut short":                {Kind: demo.Truncated, Every: 101},
		"500":                      {Kind: demo.Reply, Every: 103},
		"HTML 502":                 {Kind: demo.EchoHTML, Status: http.StatusBadGateway, Every: 107},
		"HTML 200":                 {Kind: demo.EchoHTML, Status: http.StatusOK, Every: 211},
		"429":                      {Kind: demo.RateLimited, Every: 401},
		"slow":                     {Kind: demo.Stall, Wait: 300 * time.Millisecond, Every: 109},
		"never answered":           {Kind: demo.Stall, Method: http.MethodGet, Every: 4999},
		"write made, then dropped": {Kind: demo.DropAfter, Method: http.MethodPost, Every: 13},
		"write made, then 504":     {Kind: demo.ReplyAfter, Status: http.StatusGatewayTimeout, Method: http.MethodPost, Every: 17},
		"write dropped unmade":     {Kind: demo.DropBefore, Method: http.MethodPost, Every: 19},
	} {
		count := new(atomic.Int64)
		hits[name], fault.Before = count, func() { count.Add(1) }
		stand.Inject(fault)
	}
	return hits
}

// callUntil keeps every client busy until the run has made that many calls. Every tenth is a write.
func (s *soak) callUntil(total int) {
	var callers sync.WaitGroup
	for _, client := range slices.Repeat(s.clients, soakCallersEach) {
		callers.Go(func() {
			for number := s.made.Add(1); number <= int64(total) && !s.t.Failed(); number = s.made.Add(1) {
				if number%10 == 0 {
					s.write(client, int(number/10))
				} else {
					s.read(client, s.reads[rand.New(rand.NewPCG(1, uint64(number))).IntN(len(s.reads))])
				}
			}
		})
	}
	callers.Wait()
	s.made.Store(int64(total))
	if s.t.Failed() {
		s.t.FailNow()
	}
}

var goesOnLater = regexp.MustCompile(`(?:"state":"running","id":"|The user allowed proposal )(\w+)`)

// call fails the test on a protocol error, which is also how a hang or a crash shows.
func (s *soak) call(client *harness.Client, tool string, args harness.Args) harness.Result {
	started := time.Now()
	result, err := client.Try(s.t.Context(), tool, args)
	if err != nil || strings.Contains(result.Text, demo.APIKey) {
		s.t.Errorf("%s %v: %v %s", tool, args, err, result.Text)
	}
	outcome := activity.OK
	if result.IsError {
		outcome = activity.Error
	}
	if strings.Contains(result.Text, "The user denied") {
		outcome = activity.Denied
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := goesOnLater.FindStringSubmatch(result.Text); found != nil {
		s.later[found[1]], outcome = true, activity.Waiting
	}
	s.outcomes[tool+" "+string(outcome)]++
	s.slowest = max(s.slowest, time.Since(started))
	return result
}

// read takes an error, or an answer that says it is partial. Anything else must be right to the byte.
func (s *soak) read(client *harness.Client, read soakRead) {
	switch result := s.call(client, read.tool, read.args); {
	case result.IsError || result.Text == read.want:
	case strings.Contains(result.Text, `"warnings":["`):
		s.mu.Lock()
		defer s.mu.Unlock()
		s.partial++
	default:
		s.t.Errorf("%s %v gave a wrong answer:\n%s\nwant:\n%s", read.tool, read.args, result.Text, read.want)
	}
}

func soakIssue(number int) string {
	return fmt.Sprint(demo.BulkProject, "-", 1+number%soakWrittenIssues)
}

func (s *soak) write(client *harness.Client, number int) {
	mark := fmt.Sprintf("soak-%d-mark", number)
	tool, args := "add_issue_comment", harness.Args{"issue": soakIssue(number), "content": mark}
	if number%3 == 0 {
		tool, args = "add_issue", harness.Args{"project": demo.BulkProject, "type": demo.BulkBugType, "summary": mark}
	}
	if number%4 == 1 {
		args["files"] = s.file
	}
	told := "done"
	switch result := s.call(client, tool, args); {
	case goesOnLater.MatchString(result.Text):
		told = "later"
	case strings.Contains(result.Text, "may have happened"):
		told = "unknown"
	case result.IsError:
		told = "not made"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes[mark] = told
}

// checkWrites compares what each writer was told with what the space holds.
func (s *soak) checkWrites(stand *demotest.Stand) {
	held := map[string]int{}
	marks := regexp.MustCompile(`soak-\d+-mark`)
	count := func(path string, query url.Values) int {
		query.Set("count", "100")
		_, body := stand.Do(demo.APIKey, http.MethodGet, path, query)
		var items []struct{ Summary, Content string }
		stopOn(s.t, json.Unmarshal(body, &items))
		for _, item := range items {
			held[marks.FindString(item.Summary+item.Content)]++
		}
		return len(items)
	}
	for number := range soakWrittenIssues {
		count("/issues/"+soakIssue(number)+"/comments", url.Values{})
	}
	for offset := 0; count("/issues", url.Values{"keyword": {"soak-"}, "offset": {strconv.Itoa(offset)}}) > 0; {
		offset += 100
	}

	tally := map[string]int{}
	for mark, told := range s.writes {
		tally[fmt.Sprintf("%s and held %d times", told, held[mark])]++
		if held[mark] > 1 || told == "done" && held[mark] == 0 || told == "not made" && held[mark] == 1 {
			s.t.Errorf("%s was reported as %s, and the space holds it %d times", mark, told, held[mark])
		}
	}
	s.t.Logf("writes: %v", tally)
	if tally["done and held 1 times"] < len(s.writes)/2 {
		s.t.Error("want most writes done")
	}
}

// checkLog wants one entry for each call, with the outcome that its client saw.
func (s *soak) checkLog(home *harness.Home) {
	logged, reasons, failures := map[string]int{}, map[string]int{}, 0
	for _, entry := range home.Entries() {
		if s.later[entry.ID] { // Its line has moved on since its client was answered.
			logged[entry.Tool+" "+string(activity.Waiting)]++
			continue
		}
		logged[entry.Tool+" "+string(entry.Outcome)]++
		if entry.Outcome != activity.OK {
			reasons[entry.Reason]++
			failures++
		}
	}
	s.t.Logf("reasons for failure: %v", reasons)
	if torn := tornLogLines(s.t, home); !maps.Equal(logged, s.outcomes) || len(torn) > 0 {
		s.t.Errorf("the log holds %v and these torn lines: %q", logged, torn)
	}
	for reason := range reasons {
		if !slices.Contains([]string{"network", "server_fault", "bad_reply", "rate_limit", "timeout", "outcome_unknown", "denied"}, reason) {
			s.t.Errorf("no fault that was injected explains %q", reason)
		}
	}
	if failures > *soakCalls/10 {
		s.t.Errorf("%d calls failed, though most faults pass on a retry", failures)
	}
}
