package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/mcp/catalog/catalogtest"
)

// callsPerTurn is how many calls the model sends to Nulab's server at once.
const callsPerTurn = 32

// pastJob is a question about the past. Nulab's route fetches the issues that can matter with their threads,
// and answer works out from those what the model would have to.
type pastJob struct {
	name, sql string
	// narrow returns the filter for Nulab's get_issues. needsThread spares the threads that cannot matter.
	narrow                func(m *model) args
	fields, commentFields []string
	needsThread           func(pastIssue) bool
	answer                func([]demo.IssueRecord) facts
}

type pastIssue struct {
	IssueKey         string
	ActualHours      *float64
	Status           apiNamed
	CreatedUser      apiNamed
	Created, Updated time.Time
}

type pastComment struct {
	Content     string
	CreatedUser apiNamed
	Created     time.Time
	ChangeLog   []struct{ Field, OriginalValue, NewValue string }
}

func dayFromToday(days int) string {
	return time.Now().In(spaceZone).AddDate(0, 0, days).Format(time.DateOnly)
}

func dayOf(moment time.Time) string { return moment.In(spaceZone).Format(time.DateOnly) }

func pastJobs() []pastJob {
	everyIssue := func(*model) args { return args{} }
	return []pastJob{{
		name: "Hours by person and month", sql: "SELECT substr(at,1,7), author, sum(hours) FROM hours GROUP BY 1,2",
		narrow: everyIssue, fields: []string{"actualHours", "created", "createdUser"}, answer: hoursByMonth,
		commentFields: []string{"changeLog", "createdUser", "created"},
		needsThread:   func(issue pastIssue) bool { return issue.ActualHours != nil },
	}, {
		name: "Closed in the last 7 days, with cycle time",
		sql:  "SELECT key, julianday(date(closed))-julianday(date(created)) days FROM issues WHERE closed >= date(today(),'-6 days')",
		narrow: func(*model) args {
			return args{"statusId": []int{closedStatus}, "updatedSince": dayFromToday(-6)}
		},
		fields: []string{"created", "status"}, answer: closedLately,
		commentFields: []string{"changeLog", "created"},
	}, {
		name:   "Reopened and postponed",
		sql:    "SELECT key, reopened, postponed FROM issues WHERE reopened > 0 AND postponed > 0",
		narrow: everyIssue, answer: reopenedAndPostponed,
		commentFields: []string{"changeLog"},
	}, {
		name: "Burndown of a milestone",
		sql: "WITH RECURSIVE d(day) AS (SELECT date(today(),'-13 days') UNION ALL SELECT date(day,'+1 day') FROM d WHERE day < today()), " +
			"p AS MATERIALIZED (SELECT since, until FROM status_periods JOIN issue_values USING (issue) " +
			"WHERE field = 'milestone' AND value = '" + demo.BulkMilestone + "' AND NOT is_closed) " +
			"SELECT day, count(*) FROM d JOIN p ON since <= day||' 24' AND (until IS NULL OR until > day||' 24') GROUP BY 1",
		narrow: func(m *model) args {
			var milestones []apiNamed
			m.turn(listOf("get_version_milestone_list", &milestones))
			return args{"milestoneId": []int{m.find(milestones, demo.BulkMilestone).ID}}
		},
		fields: []string{"created", "updated", "status"}, answer: burndown,
		commentFields: []string{"changeLog", "created"},
		needsThread:   func(issue pastIssue) bool { return dayOf(issue.Updated) >= dayFromToday(-13) },
	}, {
		name: "Unanswered mentions",
		sql:  "SELECT issue, author, at FROM mentions JOIN issues ON key = issue WHERE person = me() AND NOT answered AND closed IS NULL",
		narrow: func(m *model) args {
			var me apiNamed
			m.turn(call{"get_myself", args{}, &me})
			return args{"keyword": "@" + me.Name, "statusId": openStatuses}
		},
		answer:        unansweredMentions,
		commentFields: []string{"content", "createdUser", "created"},
	}}
}

func (p pastJob) job() job {
	return job{
		name: p.name,
		ours: func(m *model) facts {
			var table struct{ Rows [][]any }
			m.turn(call{"query", args{"sql": p.sql}, &table})
			return mapped(table.Rows, func(row []any) string { return fact(row...) })
		},
		theirs: func(m *model) facts { return p.answer(p.fetch(m)) },
		want:   func(m *model) facts { return p.answer(m.stand.Issues(demo.BulkProject)) },
	}
}

// fetch takes Nulab's shortest route: a count, every page at once, and then the threads, each with only the fields needed.
func (p pastJob) fetch(m *model) []demo.IssueRecord {
	filter := p.narrow(m)
	var projects []struct{ ID int }
	m.turn(call{"get_project_list", args{"archived": false, "fields": []string{"id", "projectKey"}}, &projects})
	filter["projectId"] = []int{demo.BulkProjectID}
	var counted struct{ Count int }
	m.turn(call{"count_issues", filter, &counted})
	pages := make([][]pastIssue, (counted.Count+pageSize-1)/pageSize)
	var calls []call
	for i := range pages {
		page := args{"sort": "created", "offset": i * pageSize, "count": pageSize, "fields": append([]string{"issueKey"}, p.fields...)}
		maps.Copy(page, filter)
		calls = append(calls, call{"get_issues", page, &pages[i]})
	}
	m.turn(calls...)
	issues := slices.Concat(pages...)
	threads := make([][]pastComment, len(issues))
	calls = nil
	for i, issue := range issues {
		if p.needsThread == nil || p.needsThread(issue) {
			thread := args{"issueKey": issue.IssueKey, "order": "asc", "count": pageSize, "fields": p.commentFields}
			calls = append(calls, call{"get_issue_comments", thread, &threads[i]})
		}
	}
	for turn := range slices.Chunk(calls, callsPerTurn) {
		m.turn(turn...)
	}
	records := make([]demo.IssueRecord, len(issues))
	for i, issue := range issues {
		records[i] = recordOf(issue, threads[i])
	}
	return records
}

func recordOf(issue pastIssue, thread []pastComment) demo.IssueRecord {
	record := demo.IssueRecord{
		Key: issue.IssueKey, Created: issue.Created, CreatedBy: issue.CreatedUser.Name,
		StatusID: int64(issue.Status.ID), ActualHours: issue.ActualHours, Milestones: []string{demo.BulkMilestone},
	}
	for _, comment := range thread {
		entry := demo.CommentRecord{Author: comment.CreatedUser.Name, At: comment.Created, Text: comment.Content}
		for _, change := range comment.ChangeLog {
			entry.Changes = append(entry.Changes, demo.ChangeRecord{Field: change.Field, Old: change.OriginalValue, New: change.NewValue})
		}
		record.Comments = append(record.Comments, entry)
	}
	return record
}

// eachChange calls visit for the changes of one field, oldest first.
func eachChange(issue demo.IssueRecord, field string, visit func(demo.CommentRecord, demo.ChangeRecord)) {
	for _, comment := range issue.Comments {
		for _, change := range comment.Changes {
			if change.Field == field {
				visit(comment, change)
			}
		}
	}
}

const closedName, resolvedName = "完了", "処理済み"

func hoursByMonth(issues []demo.IssueRecord) (answer facts) {
	sums := map[string]float64{}
	for _, issue := range issues {
		// What no change accounts for was given at creation.
		var atCreation float64
		if issue.ActualHours != nil {
			atCreation = *issue.ActualHours
		}
		eachChange(issue, "actualHours", func(comment demo.CommentRecord, change demo.ChangeRecord) {
			before, _ := strconv.ParseFloat(change.Old, 64)
			after, _ := strconv.ParseFloat(change.New, 64)
			sums[fact(dayOf(comment.At)[:7], comment.Author)] += after - before
			atCreation -= after - before
		})
		if atCreation != 0 {
			sums[fact(dayOf(issue.Created)[:7], issue.CreatedBy)] += atCreation
		}
	}
	for group, hours := range sums {
		answer = append(answer, fact(group, hours))
	}
	return answer
}

func closedLately(issues []demo.IssueRecord) (answer facts) {
	for _, issue := range issues {
		var closed time.Time
		eachChange(issue, "status", func(comment demo.CommentRecord, _ demo.ChangeRecord) { closed = comment.At })
		if issue.StatusID == closedStatus && dayOf(closed) >= dayFromToday(-6) {
			first, _ := time.Parse(time.DateOnly, dayOf(issue.Created))
			last, _ := time.Parse(time.DateOnly, dayOf(closed))
			answer = append(answer, fact(issue.Key, last.Sub(first).Hours()/24))
		}
	}
	return answer
}

func reopenedAndPostponed(issues []demo.IssueRecord) (answer facts) {
	isDone := func(status string) bool { return status == closedName || status == resolvedName }
	for _, issue := range issues {
		reopened, postponed := 0, 0
		eachChange(issue, "status", func(_ demo.CommentRecord, change demo.ChangeRecord) {
			if isDone(change.Old) && !isDone(change.New) {
				reopened++
			}
		})
		eachChange(issue, "limitDate", func(_ demo.CommentRecord, change demo.ChangeRecord) {
			if change.Old != "" && change.New > change.Old {
				postponed++
			}
		})
		if reopened > 0 && postponed > 0 {
			answer = append(answer, fact(issue.Key, reopened, postponed))
		}
	}
	return answer
}

func burndown(issues []demo.IssueRecord) (answer facts) {
	for days := -13; days <= 0; days++ {
		day, open := dayFromToday(days), 0
		for _, issue := range issues {
			// The first change after that day tells what the status was until then.
			isClosed, isKnown := issue.StatusID == closedStatus, false
			eachChange(issue, "status", func(comment demo.CommentRecord, change demo.ChangeRecord) {
				if dayOf(comment.At) > day && !isKnown {
					isClosed, isKnown = change.Old == closedName, true
				}
			})
			if !isClosed && dayOf(issue.Created) <= day && slices.Contains(issue.Milestones, demo.BulkMilestone) {
				open++
			}
		}
		answer = append(answer, fact(day, open))
	}
	return answer
}

func unansweredMentions(issues []demo.IssueRecord) (answer facts) {
	for _, issue := range issues {
		var waiting facts
		for _, comment := range issue.Comments {
			if comment.Author == demo.MyName && comment.Text != "" {
				waiting = nil
			} else if strings.Contains(comment.Text, "@"+demo.MyName) {
				waiting = append(waiting, fact(issue.Key, comment.Author, comment.At.In(spaceZone).Format(minuteLayout)))
			}
		}
		if issue.StatusID != closedStatus {
			answer = append(answer, waiting...)
		}
	}
	return answer
}

// duplicateJob looks for an issue from a sentence that has its words in another order, among others.
// Nulab's route is given the luck of guessing the screen's name as the issue has it.
func duplicateJob(stand *demotest.Stand) job {
	original, _ := stand.Issue(demo.BulkProject + "-1001")
	screen, fault, _ := strings.Cut(original.Summary, "画面で")
	sentence := fault + "という問い合わせが、" + screen + "について来ています。前にもありましたか？"
	ifAmong := func(keys []string) facts {
		return slices.DeleteFunc(keys, func(key string) bool { return key != original.Key })
	}
	return job{
		name: "A duplicate from a sentence",
		ours: func(m *model) facts {
			var found struct{ Results []struct{ Ref string } }
			m.turn(call{"search", args{"query": sentence}, &found})
			return ifAmong(mapped(found.Results, func(result struct{ Ref string }) string { return result.Ref }))
		},
		theirs: func(m *model) facts {
			var found []apiIssue
			m.turn(call{"get_issues", args{"keyword": screen, "count": pageSize, "fields": []string{"issueKey", "summary", "status"}}, &found})
			return ifAmong(mapped(found, func(issue apiIssue) string { return issue.IssueKey }))
		},
		want: func(*model) facts { return facts{original.Key} },
	}
}

func (b bench) indexJobs(t *testing.T) {
	stand := demotest.Start(t, demo.Options{Bulk: 2000, RateLimits: demo.NoRateLimits()})
	home := indexedHome(t, b.headless, stand, demo.BulkProject)
	stand.Inject(demo.Fault{Kind: demo.Stall, Wait: networkDelay})
	jobs := append(mapped(pastJobs(), pastJob.job), duplicateJob(stand))
	measure := func(m *model, j job, take route) (f figures) {
		spent, requests := m.do(j, take)
		for _, result := range spent.results {
			f.tokens += catalogtest.Tokens(t, result.Text)
		}
		f.calls, f.requests, f.cold = len(spent.results), requests, spent.waited
		return f
	}
	// Ours go first, and their server ends, so that none of its background requests count as Nulab's.
	ourModel := &model{t: t, client: home.Stdio(), stand: stand}
	ourFigures := mapped(jobs, func(j job) figures { return measure(ourModel, j, j.ours) })
	ourModel.client.Process.Kill()
	theirModel := &model{t: t, client: spawn(t, nulab(t).home(t, stand), leanMode).Client, stand: stand}

	printTable("Questions about 2,000 issues: Nulab's / ours", "Job", "Calls", "Requests", "Result tokens", "Time, ms")
	var theirTotal, ourTotal figures
	for i, j := range jobs {
		theirs, ours := measure(theirModel, j, j.theirs), ourFigures[i]
		printRow(j.name, count(theirs.calls)+" / "+count(ours.calls), count(theirs.requests)+" / "+count(ours.requests),
			count(theirs.tokens)+" / "+count(ours.tokens), millis(theirs.cold)+" / "+millis(ours.cold))
		theirTotal.tokens, theirTotal.cold = theirTotal.tokens+theirs.tokens, theirTotal.cold+theirs.cold
		ourTotal.tokens, ourTotal.cold = ourTotal.tokens+ours.tokens, ourTotal.cold+ours.cold
	}
	fewer, faster := ratio(theirTotal.tokens, ourTotal.tokens), ratio(theirTotal.cold, ourTotal.cold)
	printRow("Over the six", "", "", fmt.Sprintf("%s; 1,000× %s", factor(fewer), verdict(fewer >= 1000)),
		fmt.Sprintf("%s; 20× %s", factor(faster), verdict(faster >= 20)))
}
