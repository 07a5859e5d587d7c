package main

import (
	"fmt"
	"slices"
	"time"

	"backlog-mcp/backlog/demo"
)

var (
	rowFields         = []string{"issueKey", "summary", "issueType", "status", "priority", "dueDate"}
	assignedRowFields = append(slices.Clone(rowFields), "assignee")
	commentFields     = []string{"content", "changeLog", "createdUser", "created"}
)

// listOf is a look-up of ids by name in the large project.
func listOf(tool string, into *[]apiNamed, moreFields ...string) call {
	return call{tool, args{"projectKey": demo.BulkProject, "fields": append(moreFields, "id", "name")}, into}
}

// projectID is a look-up of the large project's id. The trimmed list is shorter than get_project's one record.
func projectID(m *model, alongside call) int {
	type project struct {
		ID         int
		ProjectKey string
	}
	var projects []project
	m.lookUp(alongside, call{"get_project_list", args{"archived": false, "fields": []string{"id", "projectKey"}}, &projects})
	return projects[slices.IndexFunc(projects, func(p project) bool { return p.ProjectKey == demo.BulkProject })].ID
}

func ourReview(m *model) facts {
	var got struct {
		Issue         ourIssue
		Comments      []ourComment
		ChangeLogs    []struct{ Changes []struct{} } `json:"change_logs"`
		Relationships struct {
			Parent            ourIssue
			Children, Related []ourIssue
		}
	}
	m.turn(call{"get_issue_context", args{"backlog_url": m.stand.URL + "/view/" + demo.BulkReviewIssue}, &got})
	changes := 0
	for _, log := range got.ChangeLogs {
		changes += len(log.Changes)
	}
	issues := slices.Concat([]ourIssue{got.Issue, got.Relationships.Parent}, got.Relationships.Children, got.Relationships.Related)
	return slices.Concat(facts{got.Issue.Description, fact("changes", changes)}, mapped(issues, ourIssue.assignedRow), mapped(got.Comments, ourComment.said))
}

func theirReview(m *model) facts {
	var issue, parent apiIssue
	var children, related []apiIssue
	var comments []apiComment
	m.turn(call{"get_issue", args{"issueKey": demo.BulkReviewIssue}, &issue},
		call{"get_issue_comments", args{"issueKey": demo.BulkReviewIssue, "count": pageSize, "fields": commentFields}, &comments},
		call{"get_related_issues", args{"issueKey": demo.BulkReviewIssue, "fields": assignedRowFields}, &related})
	m.turn(call{"get_issue", args{"issueId": issue.ParentIssueID}, &parent},
		call{"get_issues", args{"parentIssueId": []int{issue.ID}, "fields": assignedRowFields}, &children})
	return reviewFacts(issue, slices.Concat(children, related, []apiIssue{parent}), comments)
}

func trueReview(m *model) facts {
	issue := truth[apiIssue](m, "/issues/%s", demo.BulkReviewIssue)
	relatives := slices.Concat(truth[[]apiIssue](m, "/issues?parentIssueId[]=%d", issue.ID), truth[[]apiIssue](m, "/issues/%d/relatedIssues", issue.ID))
	return reviewFacts(issue, append(relatives, truth[apiIssue](m, "/issues/%d", issue.ParentIssueID)), truth[[]apiComment](m, "/issues/%d/comments?count=100", issue.ID))
}

func reviewFacts(issue apiIssue, relatives []apiIssue, comments []apiComment) facts {
	changes := 0
	for _, comment := range comments {
		changes += len(comment.ChangeLog)
	}
	return slices.Concat(facts{issue.Description, fact("changes", changes), issue.assignedRow()}, mapped(relatives, apiIssue.assignedRow), mapped(comments, apiComment.said))
}

func ourOpenIssues(m *model) facts {
	var table ourTable
	m.turn(call{"get_issues", args{"project": demo.BulkProject, "assignee": "me", "status": "not closed"}, &table})
	return table.pick("key", "summary", "type", "status", "priority", "due_date")
}

func theirOpenIssues(m *model) facts {
	var me apiNamed
	var issues []apiIssue
	project := projectID(m, call{"get_myself", args{}, &me})
	m.turn(call{"get_issues", args{"projectId": []int{project}, "assigneeId": []int{me.ID}, "statusId": openStatuses, "count": pageSize, "fields": rowFields}, &issues})
	return mapped(issues, apiIssue.row)
}

func trueOpenIssues(m *model) facts {
	return mapped(trueIssues(m, fmt.Sprintf("assigneeId[]=%d&%s", demo.MyID, openFilter)), apiIssue.row)
}

func ourMilestoneCount(m *model) facts {
	var table ourTable
	m.turn(call{"get_issues", args{"project": demo.BulkProject, "milestone": demo.BulkMilestone, "group_by": "assignee", "fields": "count"}, &table})
	return table.pick("assignee", "count")
}

// A count for each person takes more calls than listing the issues, but far fewer tokens and no more turns.
func theirMilestoneCount(m *model) (answer facts) {
	var people, milestones []apiNamed
	m.lookUp(listOf("get_project_users", &people), listOf("get_version_milestone_list", &milestones))
	counts, calls := make([]struct{ Count int }, len(people)), make([]call, len(people))
	for i, person := range people {
		calls[i] = call{"count_issues", args{"milestoneId": []int{m.find(milestones, demo.BulkMilestone).ID}, "assigneeId": []int{person.ID}}, &counts[i]}
	}
	m.turn(calls...)
	for i, person := range people {
		answer = append(answer, fact(person.Name, counts[i].Count))
	}
	return answer
}

func trueMilestoneCount(m *model) (answer facts) {
	milestone := m.find(truth[[]apiNamed](m, "/projects/%s/versions", demo.BulkProject), demo.BulkMilestone)
	for name, issues := range byAssignee(trueIssues(m, fmt.Sprint("milestoneId[]=", milestone.ID))) {
		answer = append(answer, fact(name, len(issues)))
	}
	return answer
}

func byAssignee(issues []apiIssue) map[string][]apiIssue {
	groups := map[string][]apiIssue{}
	for _, issue := range issues {
		groups[issue.Assignee.Name] = append(groups[issue.Assignee.Name], issue)
	}
	return groups
}

func ourWorkload(m *model) facts {
	var table ourTable
	m.turn(call{"get_issues", args{"project": demo.BulkProject, "status": "not closed", "group_by": "assignee"}, &table})
	return table.pick("assignee", "count", "estimated_hours")
}

// A list for each person spares a user record on every issue.
func theirWorkload(m *model) (answer facts) {
	var people []apiNamed
	project := projectID(m, listOf("get_project_users", &people))
	lists, calls := make([][]apiIssue, len(people)), make([]call, len(people))
	for i, person := range people {
		calls[i] = call{"get_issues", args{"projectId": []int{project}, "assigneeId": []int{person.ID}, "statusId": openStatuses,
			"count": pageSize, "fields": []string{"estimatedHours"}}, &lists[i]}
	}
	m.turn(calls...)
	for i, person := range people {
		answer = append(answer, workload(person.Name, lists[i]))
	}
	return answer
}

func trueWorkload(m *model) (answer facts) {
	for name, issues := range byAssignee(trueIssues(m, openFilter)) {
		answer = append(answer, workload(name, issues))
	}
	return answer
}

func workload(name string, issues []apiIssue) string {
	hours := 0.0
	for _, issue := range issues {
		hours += issue.EstimatedHours
	}
	return fact(name, len(issues), hours)
}

func ourReport(m *model) (answer facts) {
	var report struct {
		Items []struct{ Events []struct{ At string } }
	}
	m.turn(call{"get_space_activities", args{"user": "me", "period": "yesterday"}, &report})
	for _, item := range report.Items {
		for _, event := range item.Events {
			answer = append(answer, event.At)
		}
	}
	return answer
}

// The feed has no filter by date. Its default page of 20 covers the day.
func theirReport(m *model) facts {
	var me apiNamed
	var feed []apiActivity
	m.lookUp(call{"get_myself", args{}, &me})
	m.turn(call{"get_user_recent_updates", args{"userId": me.ID, "fields": []string{"type", "content", "created"}}, &feed})
	return yesterdays(feed)
}

func trueReport(m *model) facts {
	return yesterdays(truth[[]apiActivity](m, "/users/%d/activities?count=100", demo.MyID))
}

func yesterdays(feed []apiActivity) (times facts) {
	yesterday := time.Now().In(spaceZone).AddDate(0, 0, -1).Format(time.DateOnly)
	for _, activity := range feed {
		if at := activity.Created.In(spaceZone); at.Format(time.DateOnly) == yesterday {
			times = append(times, at.Format(minuteLayout))
		}
	}
	return times
}

func ourPullReview(m *model) facts {
	var got struct {
		Summary, Description, Branch string
		Issue                        ourIssue
		Comments                     []ourComment
	}
	address := fmt.Sprintf("%s/git/%s/%s/pullRequests/%d", m.stand.URL, demo.AppProject, demo.Repository, demo.OpenPullRequest)
	m.turn(call{"get_pull_request", args{"pull_request": address}, &got})
	return append(mapped(got.Comments, ourComment.said), got.Summary, got.Description, got.Branch, got.Issue.row(), got.Issue.Description)
}

func theirPullReview(m *model) facts {
	var pull apiPullRequest
	var comments []apiComment
	m.turn(call{"get_pull_request", args{"projectKey": demo.AppProject, "repoName": demo.Repository, "number": demo.OpenPullRequest}, &pull},
		call{"get_pull_request_comments", args{"projectKey": demo.AppProject, "repoName": demo.Repository, "number": demo.OpenPullRequest,
			"fields": []string{"content", "createdUser", "created"}}, &comments})
	return pullFacts(pull, comments)
}

func truePullReview(m *model) facts {
	path := fmt.Sprintf("/projects/%s/git/repositories/%s/pullRequests/%d", demo.AppProject, demo.Repository, demo.OpenPullRequest)
	return pullFacts(truth[apiPullRequest](m, "%s", path), truth[[]apiComment](m, "%s/comments", path))
}

func pullFacts(pull apiPullRequest, comments []apiComment) facts {
	return append(mapped(comments, apiComment.said), pull.Summary, pull.Description, pull.Branch, pull.Issue.row(), pull.Issue.Description)
}
