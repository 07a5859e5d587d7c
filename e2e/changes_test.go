package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/change"
	"backlog-mcp/settings"
)

var (
	changesSeed = flag.Uint64("changes.seed", 1, "the seed of TestFourProcessesLeaveWhatTheirResultsClaim")
	changesEach = flag.Int("changes.each", 12, "how many changes each of its processes asks for")
)

var contendedIssues = []string{"APP-5", "APP-6"}

// markedChange is a call that leaves a mark of its own in Backlog.
type markedChange struct {
	tool string
	args harness.Args
	mark string
	// hours, on issue, stand in for the mark of a relative value.
	issue string
	hours float64
}

// randomChange returns the change with this number. Hours differ from one number to the next, or they would be repeats.
func randomChange(random *rand.Rand, number int) markedChange {
	mark, issue := fmt.Sprintf("mark-%d-end", number), contendedIssues[random.IntN(len(contendedIssues))]
	switch random.IntN(6) {
	case 0:
		return markedChange{tool: "update_wiki", args: harness.Args{"wiki": fmt.Sprint(demo.HomeWikiID), "append": mark}, mark: mark}
	case 1:
		edits := []harness.Args{{"find": fmt.Sprintf("[slot %d]", number), "replace": mark}}
		return markedChange{tool: "update_issue", args: harness.Args{"issues": issue, "edits": edits}, mark: mark}
	case 2:
		return markedChange{tool: "add_issue_comment", args: harness.Args{"issue": issue, "content": mark}, mark: mark}
	case 3:
		return markedChange{tool: "add_issue", args: harness.Args{"project": "APP", "type": "Task", "summary": mark}, mark: mark}
	case 4:
		return markedChange{tool: "update_issue", args: harness.Args{"issues": issue, "priority": "Low", "comment": mark}, mark: mark}
	}
	hours := float64(number+1) / 4
	return markedChange{tool: "update_issue", args: harness.Args{"issues": issue, "actual_hours": fmt.Sprintf("+%g", hours)}, issue: issue, hours: hours}
}

func TestFourProcessesLeaveWhatTheirResultsClaim(t *testing.T) {
	t.Parallel()
	const processes = 4
	stand := demotest.Start(t, demo.Options{RateLimits: demo.NoRateLimits(), Jitter: 300 * time.Millisecond, Seed: *changesSeed})
	home := harness.NewHome(t, stand.Env()...).With(settings.AccessVariable + "=write")
	random := rand.New(rand.NewPCG(*changesSeed, 0))
	changes := make([]markedChange, processes**changesEach)
	var slots strings.Builder
	for number := range changes {
		changes[number] = randomChange(random, number)
		fmt.Fprintf(&slots, "[slot %d]\n", number)
	}
	for _, key := range contendedIssues {
		stopOn(t, stand.As(demo.MyID).Update(key, "description="+slots.String(), "actualHours=0"))
	}
	for _, method := range []string{http.MethodPost, http.MethodPatch} {
		stand.Inject(demo.Fault{Method: method, Kind: demo.DropAfter, Chance: 0.2})
		stand.Inject(demo.Fault{Method: method, Kind: demo.DropBefore, Chance: 0.1})
	}

	timesDone := make([]atomic.Int32, len(changes))
	var running sync.WaitGroup
	for process := range processes {
		// A third of the calls repeat one that another process sends at about the same time.
		var numbers []int
		for number := process; number < len(changes); number += processes {
			numbers = append(numbers, number)
			if random.IntN(2) == 0 {
				numbers = append(numbers, (number+1+random.IntN(processes-1))%len(changes))
			}
		}
		client := home.Stdio()
		running.Go(func() {
			for _, number := range numbers {
				if sendUntilSure(t, client, changes[number]) == change.Done {
					timesDone[number].Add(1)
				}
			}
		})
	}
	running.Wait()

	held, hours := everyText(stand), map[string]float64{}
	for number, made := range changes {
		hours[made.issue] += made.hours
		if count := strings.Count(held, made.mark); made.mark != "" && count != 1 || timesDone[number].Load() > 1 {
			t.Errorf("%s %v is held %d times, and was reported as done %d times", made.tool, made.args, count, timesDone[number].Load())
		}
	}
	for _, key := range contendedIssues {
		if issue, _ := stand.Issue(key); *issue.ActualHours != hours[key] {
			t.Errorf("%s has %g hours, and the results claim %g", key, *issue.ActualHours, hours[key])
		}
	}
}

// sendUntilSure repeats a call, as a model does, until its result says that Backlog holds the change.
func sendUntilSure(t *testing.T, client *harness.Client, call markedChange) change.Result {
	var answer harness.Result
	for range 10 {
		var item change.Item
		answer, _ = client.Try(t.Context(), call.tool, call.args)
		if !answer.IsError && json.Unmarshal([]byte(answer.Text), &item) == nil && item.Result != "" {
			return item.Result
		}
	}
	t.Errorf("%s %v never succeeded: %s", call.tool, call.args, answer.Text)
	return change.Failed
}

func everyText(stand *demotest.Stand) string {
	var texts []string
	for _, issue := range stand.Issues() {
		texts = append(texts, issue.Summary, issue.Description)
		for _, comment := range issue.Comments {
			texts = append(texts, comment.Text)
		}
	}
	for _, page := range stand.Pages() {
		texts = append(texts, page.Text)
	}
	return strings.Join(texts, "\n")
}

func TestABatchOutlivesTheProcessThatStartedIt(t *testing.T) {
	t.Parallel()
	const issues = 300
	// The plan's own counts, in windows of two seconds in place of a minute.
	stand := demotest.Start(t, demo.Options{Bulk: issues, RateLimits: demo.PaidPlan(2 * time.Second)})
	home := harness.NewHome(t, stand.Env()...).With(settings.AccessVariable + "=write")
	var keys []string
	for number := range issues {
		keys = append(keys, fmt.Sprint(demo.BulkProject, "-", number+1))
	}
	batch := harness.Args{"issues": keys, "summary": "Renamed", "comment": "Exactly once"}
	victim := home.Stdio()
	stand.Inject(demo.Fault{Method: http.MethodPatch, Kind: demo.Hook, Skip: issues/2 - 10, Times: 1, Before: victim.Process.Kill})
	go func() { _, _ = victim.Try(t.Context(), "update_issue", batch) }()
	victim.Process.Wait()

	next := home.Stdio()
	next.Process.Await("the rest of the batch", func() bool { return strings.Contains(next.MustCall("get_changes", nil).Text, `"state":"done"`) })
	harness.WantText(t, next.MustCall("update_issue", batch).Text, `"already_done":300`)
	isOurs := func(comment demo.CommentRecord) bool { return comment.Text == "Exactly once" }
	for _, key := range keys {
		issue, _ := stand.Issue(key)
		if others := slices.DeleteFunc(slices.Clone(issue.Comments), isOurs); issue.Summary != "Renamed" || len(issue.Comments)-len(others) != 1 {
			t.Errorf("%s is %q, with %d of the comments", key, issue.Summary, len(issue.Comments)-len(others))
		}
	}
}
