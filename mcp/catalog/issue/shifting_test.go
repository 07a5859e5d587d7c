package issue_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func TestAnUnreadIssueThatMovesAheadIsNamed(t *testing.T) {
	t.Parallel()
	for sort, change := range map[string]string{"updated": "summary=Touched", "due_date": "dueDate=2001-01-01"} {
		rig := catalogtest.Start(t, demo.Options{Bulk: 200})
		arguments := catalogtest.Args{"project": "BULK", "sort": sort, "limit": 200, "fields": "status"}
		all := catalogtest.SearchIssues(rig, arguments).Keys()
		arguments["limit"] = 50
		arguments["cursor"] = catalogtest.SearchIssues(rig, arguments).Next
		if quiet := catalogtest.SearchIssues(rig, arguments); quiet.Warning != "" {
			t.Errorf("%s: with no change, %s", sort, quiet.Warning)
		}
		// One leaves as the other comes, so that no offset shows it.
		must(t, rig.As(demo.AdminID).DeleteIssue(all[3]))
		must(t, rig.As(demo.AdminID).Update(all[120], change, "startDate="))
		catalogtest.Contains(t, catalogtest.SearchIssues(rig, arguments).Warning, all[120])
	}
}

func TestNoIssueSlipsBetweenTheRequestsOfOneCall(t *testing.T) {
	t.Parallel()
	for skip := 1; skip <= 4; skip++ {
		rig := catalogtest.Start(t, demo.Options{Bulk: 900})
		oldest := catalogtest.SearchIssues(rig, `{"project":"BULK","sort":"created asc","limit":3}`).Keys()
		rig.Inject(demo.Fault{Path: "/issues", Skip: skip, Times: 1, Kind: demo.Hook, Before: func() {
			for _, key := range oldest {
				_ = rig.As(demo.AdminID).DeleteIssue(key)
			}
		}})
		counts := map[any]float64{}
		const byIssue = `{"project":"BULK","group_by":"id","fields":"count"}`
		for _, row := range catalogtest.SearchIssues(rig, byIssue).Groups {
			counts[row[0]] += row[1].(float64)
		}
		for _, left := range catalogtest.SearchIssues(rig, byIssue).Groups {
			if counts[left[0]] != 1 {
				t.Fatalf("after %d requests, issue %v was counted %v times", skip, left[0], counts[left[0]])
			}
		}
	}
}

// Colleagues close, reopen and edit issues before any request, within a call and between calls.
func TestPagingUnderChangeGivesEachLastingIssueOnceOrWarns(t *testing.T) {
	t.Parallel()
	for seed, sort := range []string{"", "created asc", "", "updated", "due_date", "priority"} {
		rig := catalogtest.Start(t, demo.Options{Bulk: 700})
		arguments := catalogtest.Args{"project": "BULK", "status": "not closed", "sort": sort, "fields": "id", "limit": 1000}
		open := catalogtest.SearchIssues(rig, arguments).Keys()
		var mu sync.Mutex
		random, left := rand.New(rand.NewPCG(uint64(seed), 1)), map[string]bool{}
		rig.Inject(demo.Fault{Path: "/issues", Kind: demo.Hook, Before: func() {
			mu.Lock()
			defer mu.Unlock()
			for range random.IntN(4) {
				key := fmt.Sprint("BULK-", 1+random.IntN(700))
				change := []string{"statusId=4", "statusId=2", "priorityId=2"}[random.IntN(3)]
				left[key] = left[key] || change == "statusId=4"
				_ = rig.As(demo.AdminID).Update(key, change) // It fails if it changes nothing.
			}
		}})
		arguments["limit"] = 150
		seen, warned := map[string]int{}, false
		for _, table := range catalogtest.FollowNext[catalogtest.IssueTable](t, rig, "get_issues", arguments) {
			warned = warned || table.Warning != ""
			for _, key := range table.Keys() {
				seen[key]++
			}
		}
		mustBeExact := !warned || sort == "" || sort == "created asc"
		for _, key := range open {
			if mustBeExact && !left[key] && seen[key] != 1 {
				t.Errorf("sort %q: %s came %d times", sort, key, seen[key])
			}
		}
	}
}
