package main

import (
	"slices"

	"github.com/google/go-cmp/cmp"
)

// job is one everyday task, by each server's shortest route. Nulab's is asked
// for only the fields that the task needs; ours gives its defaults, but for the count.
type job struct {
	name         string
	writes       bool
	ours, theirs route
	// want is the right answer. For a write, both routes return what the stand-in then holds.
	want route
}

type route func(*model) facts

// coreJobs is how many of the first jobs the token goals cover.
const coreJobs = 5

var jobs = []job{
	{"Review an issue", false, ourReview, theirReview, trueReview},
	{"My 44 open issues", false, ourOpenIssues, theirOpenIssues, trueOpenIssues},
	{"Count a milestone per assignee", false, ourMilestoneCount, theirMilestoneCount, trueMilestoneCount},
	{"File a bug", true, ourBug, theirBug, wantedBug},
	{"Close ten issues", true, ourClosing, theirClosing, wantedClosing},
	{"Daily report", false, ourReport, theirReport, trueReport},
	{"Workload per assignee", false, ourWorkload, theirWorkload, trueWorkload},
	{"Edit a wiki line", true, ourWikiEdit, theirWikiEdit, wantedWiki},
	{"Review a pull request", false, ourPullReview, theirPullReview, truePullReview},
	{"Create ten issues", true, ourBatch, theirBatch, wantedBatch},
}

// do takes a route, checks its answer, and returns what it took and how many requests reached Backlog.
func (m *model) do(j job, take route) (spent effort, requests int) {
	m.t.Helper()
	want := j.want(m)
	m.effort = effort{}
	m.stand.ResetRequests()
	got := take(m)
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		m.t.Fatalf("%s: wrong answer (-want +got):\n%s", j.name, diff)
	}
	m.round++
	return m.effort, m.stand.Stats().Requests
}
