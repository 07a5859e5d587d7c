package script

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/script/jobs"
	"backlog-mcp/settings"
)

// schedule calls a tool that has the async function "later".
func (r *rig) schedule(execute, later string) {
	r.t.Helper()
	r.put(files{"job.js": prelude + fmt.Sprintf(`exports.aiTool = { name: 'job', execute(ctx) { %s }, asyncFunctions: { later(ctx) { %s } } }`, execute, later)})
	r.OK("t_job", "{}")
}

const (
	invokeLater  = `ctx.invokeAsync('later')`
	commentLater = `get('APP-7').addComment('Later')`
)

// ranJobs runs what is due, and checks the outcome of every job so far.
func (r *rig) ranJobs(want ...activity.Outcome) {
	r.t.Helper()
	r.library.FinishJobs(r.t.Context(), r.Pipeline)
	entries, err := r.Pipeline.Log().Entries(0)
	must(r.t, err)
	var got []activity.Outcome
	for _, entry := range entries {
		if entry.Transport == jobTransport && entry.Tool == "t_job" && entry.Client == "test" {
			got = append(got, entry.Outcome)
		}
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("jobs ended %v, want %v", got, want)
	}
}

func TestAJobGetsWhatWasStored(t *testing.T) {
	r := start(t, settings.Write)
	r.schedule(`ctx.store('issue', new Issue(null, 'APP', 'New')); ctx.store('who', ctx.currentUser); ctx.store('n', 0);`+invokeLater,
		`ctx.load('issue').addComment(JSON.stringify([ctx.load('who').fullName, ctx.load('n'), typeof ctx.load('none'), typeof ctx.arguments]));
		if (ctx.load('n') === 0) { ctx.store('n', 1); ctx.invokeAsync('later') }`)
	r.wrote(postIssue)
	r.ranJobs(activity.OK, activity.OK)
	r.gives(`return get('APP-19').comments.map((c) => JSON.parse(c.text))`, `[["Mika Tanaka",0,"undefined","undefined"],["Mika Tanaka",1,"undefined","undefined"]]`)
}

func TestAnIdleProcessWakesForAnothersJob(t *testing.T) {
	r := start(t, settings.Write)
	idle := Open(r.Store, r.Spaces, catalog.Tools())
	ctx, cancel := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	defer watching.Wait()
	defer cancel()
	watching.Go(func() { _ = idle.jobs.Watch(ctx) })
	<-idle.jobs.Added()
	if wait := idle.newJobRunner(r.Pipeline).runDue(ctx); wait != untilWoken {
		t.Errorf("with no job, it looks again after %v", wait)
	}
	r.schedule(invokeLater, commentLater)
	<-idle.jobs.Added()
	if wait := idle.newJobRunner(r.Pipeline).runDue(ctx); wait > busyPoll {
		t.Errorf("with another's job, it looks again after %v", wait)
	}
}

func TestTheLimitsOfAChain(t *testing.T) {
	r := start(t, settings.Read)
	for execute, wanted := range map[string]string{
		`ctx.invokeAsync('nope')`:                        "It has: later",
		`ctx.invokeAsync('later', 8 * 864e5)`:            "7 days",
		invokeLater + ";" + invokeLater:                  "one async function",
		`ctx.store('a', {})`:                             "JSON.stringify",
		`ctx.store('a', 'x'.repeat(2e6));` + invokeLater: "the limit is",
		invokeLater + `; throw 'dropped'`:                "dropped",
	} {
		r.put(files{"job.js": `exports.aiTool = { name: 'job', execute(ctx) { ` + execute + ` }, asyncFunctions: { later() {} } }`})
		r.Fails("t_job", "{}", wanted)
	}
	r.ranJobs()
	r.schedule(invokeLater, invokeLater)
	r.ranJobs(append(slices.Repeat([]activity.Outcome{activity.OK}, jobs.MaxHops-1), activity.Error)...)
}

func TestAKeyReplacesTheWaitingJob(t *testing.T) {
	r := start(t, settings.Write)
	const later = `get('APP-7').summary = ctx.load('text')`
	r.schedule(`ctx.store('text', 'First'); ctx.invokeAsync('later', 3600000, 'k')`, later)
	r.schedule(`ctx.store('text', 'Second'); ctx.invokeAsync('later', 0, 'k')`, later)
	r.ranJobs(activity.OK)
	r.gives(`return [get('APP-7').summary]`, `["Second"]`)
	if waiting := r.library.jobs.Waiting(); len(waiting) > 0 {
		t.Errorf("still waiting: %v", waiting)
	}
}

func TestAJobStaysWithItsProcessAndThenRunsOnce(t *testing.T) {
	r := start(t, settings.Write)
	r.schedule(invokeLater, commentLater)
	first := r.library
	r.reopen()
	r.ranJobs()

	first.jobs.Release()
	var others sync.WaitGroup
	for range 4 {
		others.Go(func() { Open(r.Store, r.Spaces, catalog.Tools()).FinishJobs(t.Context(), r.Pipeline) })
	}
	others.Wait()
	r.ranJobs(activity.OK)
	r.wrote(postComment)
}

func TestAJobHasTheNarrowerAccess(t *testing.T) {
	for name, levels := range map[string][2]settings.Level{"raised": {settings.Read, settings.Write}, "lowered": {settings.Write, settings.Read}} {
		t.Run(name, func(t *testing.T) {
			r := start(t, levels[0])
			r.schedule(invokeLater, commentLater)
			r.Allow(levels[1])
			r.ranJobs(activity.Refused)
			r.wrote()
		})
	}
}

func TestAJobWaitsForTheSwitchAndForItsUsersKey(t *testing.T) {
	r := start(t, settings.Write)
	r.schedule(invokeLater, commentLater)
	r.ResetRequests()
	r.Configure(func(stored *settings.Settings) { stored.On = false })
	r.ranJobs()
	if requests := r.Requests(); len(requests) > 0 {
		t.Errorf("sent %v while off", requests)
	}
	r.Configure(func(stored *settings.Settings) { stored.On = true })
	r.UseKey(demo.ColleagueAPIKey)
	r.ranJobs()
	r.UseKey(demo.APIKey)
	r.ranJobs(activity.OK)
	r.wrote(postComment)
}

func TestAJobOfADisabledOrRemovedPackageIsDropped(t *testing.T) {
	r := start(t, settings.Write)
	r.schedule(invokeLater, commentLater)
	r.Configure(func(stored *settings.Settings) { stored.DisabledPackages = []string{"t"} })
	r.ranJobs(activity.Refused)
	r.Configure(func(stored *settings.Settings) { stored.DisabledPackages = nil })
	r.schedule(invokeLater, commentLater)
	must(t, r.library.Remove("t"))
	r.ranJobs(activity.Refused, activity.Refused)
	r.wrote()
}

func TestAJobThatIsLongOverdueExpires(t *testing.T) {
	r := start(t, settings.Write)
	must(t, r.library.jobs.Add(jobs.Job{Tool: "t_job", Client: "test"}, time.Now().Add(-maxOverdue-time.Minute), ""))
	r.ranJobs(activity.Cancelled)
}

// formatOneJob is a waiting job as the first release wrote it. It must run for ever, so never edit it.
const formatOneJob = `{"version":1,"data":{"package":"t","module":"job.js","tool":"t_job","function":"later",
"stored":[["issue",{"type":"Issue","id":1010007}],["words","後で"]],"hops":1,"client":"test","user_id":410001,
"space":{"url":%q,"access":{"level":"write"}},"writes":true}}`

func TestAJobOfFormatOneRuns(t *testing.T) {
	r := start(t, settings.Write)
	r.schedule("", `ctx.load('issue').addComment(ctx.load('words'))`)
	due := time.Now().Add(-time.Minute).UnixMilli()
	name := fmt.Sprintf("%015d-c1c61823e533e4a33e4f620044ecf619-FXMWWQX7K73S5ML6A62BW34G64.json", due)
	writeFiles(t, filepath.Join(r.Home, "tools-jobs"), files{name: fmt.Sprintf(formatOneJob, r.URL)})
	r.ranJobs(activity.OK)
	r.gives(`return [get('APP-7').comments.last().text]`, `["後で"]`)
}
