package main

import (
	"fmt"
	"strings"

	"backlog-mcp/backlog/demo"
)

const (
	batchSize      = 10
	bugAssignee    = "山田 花子"
	bugEnvironment = "本番"
	bugDescription = "請求書を続けて出力すると、二通目の宛名が一通目のままになる。"
)

// marker is in the summary of each issue that this round creates, and in no other.
func (m *model) marker() string { return fmt.Sprintf("第%d回受付", m.round+1) }

func (m *model) created() []apiIssue { return trueIssues(m, "keyword="+m.marker()) }

func (m *model) bugSummary() string { return m.marker() + " 請求書の宛名が変わらない" }

func ourBug(m *model) facts {
	m.turn(call{"add_issue", args{"project": demo.BulkProject, "summary": m.bugSummary(), "description": bugDescription, "type": demo.BulkBugType,
		"assignee": bugAssignee, "milestone": demo.BulkMilestone, "custom_fields": []args{{"name": demo.BulkField, "value": bugEnvironment}}}, nil})
	return filedBugs(m)
}

func theirBug(m *model) facts {
	var types, people, milestones, fields []apiNamed
	m.lookUp(listOf("get_issue_types", &types), listOf("get_project_users", &people),
		listOf("get_version_milestone_list", &milestones), listOf("get_custom_fields", &fields, "items", "projectId"))
	field := m.find(fields, demo.BulkField)
	m.turn(call{"add_issue", args{"projectId": field.ProjectID, "summary": m.bugSummary(), "description": bugDescription,
		"issueTypeId": m.find(types, demo.BulkBugType).ID, "priorityId": normalPriority,
		"assigneeId": m.find(people, bugAssignee).ID, "milestoneId": []int{m.find(milestones, demo.BulkMilestone).ID},
		"customFields": []args{{"id": field.ID, "value": m.find(field.Items, bugEnvironment).ID}}}, nil})
	return filedBugs(m)
}

func filedBugs(m *model) facts {
	return mapped(m.created(), func(issue apiIssue) string {
		filed := fact(issue.Summary, issue.Description, issue.IssueType.Name, issue.Priority.ID, issue.Assignee.Name)
		for _, milestone := range issue.Milestone {
			filed = fact(filed, milestone.Name)
		}
		for _, field := range truth[struct{ CustomFields []struct{ Value *apiNamed } }](m, "/issues/%d", issue.ID).CustomFields {
			if field.Value != nil {
				filed = fact(filed, field.Value.Name)
			}
		}
		return filed
	})
}

func wantedBug(m *model) facts {
	return facts{fact(m.bugSummary(), bugDescription, demo.BulkBugType, normalPriority, bugAssignee, demo.BulkMilestone, bugEnvironment)}
}

func openKeys(m *model) []string {
	return mapped(trueIssues(m, openFilter), func(issue apiIssue) string { return issue.IssueKey })
}

func ourClosing(m *model) facts {
	m.turn(call{"update_issue", args{"issues": openKeys(m)[:batchSize], "status": "Closed"}, nil})
	return openKeys(m)
}

func theirClosing(m *model) facts {
	m.turn(mapped(openKeys(m)[:batchSize], func(key string) call {
		return call{"update_issue", args{"issueKey": key, "statusId": closedStatus}, nil}
	})...)
	return openKeys(m)
}

func wantedClosing(m *model) facts { return openKeys(m)[batchSize:] }

func (m *model) batchSummaries() (summaries []string) {
	for n := range batchSize {
		summaries = append(summaries, fmt.Sprintf("%s 帳票%dの宛名が変わらない", m.marker(), n+1))
	}
	return summaries
}

func ourBatch(m *model) facts {
	issues := mapped(m.batchSummaries(), func(summary string) args { return args{"summary": summary} })
	m.turn(call{"add_issue", args{"project": demo.BulkProject, "type": demo.BulkBugType, "issues": issues}, nil})
	return createdBatch(m)
}

func theirBatch(m *model) facts {
	var types []apiNamed
	m.lookUp(listOf("get_issue_types", &types, "projectId"))
	bug := m.find(types, demo.BulkBugType)
	m.turn(mapped(m.batchSummaries(), func(summary string) call {
		return call{"add_issue", args{"projectId": bug.ProjectID, "summary": summary, "issueTypeId": bug.ID, "priorityId": normalPriority}, nil}
	})...)
	return createdBatch(m)
}

func createdBatch(m *model) facts {
	return mapped(m.created(), func(issue apiIssue) string { return fact(issue.Summary, issue.IssueType.Name) })
}

func wantedBatch(m *model) facts {
	return mapped(m.batchSummaries(), func(summary string) string { return fact(summary, demo.BulkBugType) })
}

// The page is a short one. Nulab's server carries the whole text three times, so a long one would favour ours.
func (m *model) wikiEdit() (find, replace string) {
	const line = "Roll out to %d%% of customers"
	return fmt.Sprintf(line, 10+m.round), fmt.Sprintf(line, 11+m.round)
}

func (m *model) edited(text string) string {
	find, replace := m.wikiEdit()
	return strings.Replace(text, find, replace, 1)
}

func wikiText(m *model) string { return truth[apiWiki](m, "/wikis/%d", demo.ReleaseWikiID).Content }

func ourWikiEdit(m *model) facts {
	find, replace := m.wikiEdit()
	address := fmt.Sprintf("%s/alias/wiki/%d", m.stand.URL, demo.ReleaseWikiID)
	m.turn(call{"update_wiki", args{"wiki": address, "edits": []args{{"find": find, "replace": replace}}}, nil})
	return facts{wikiText(m)}
}

func theirWikiEdit(m *model) facts {
	var page apiWiki
	m.turn(call{"get_wiki", args{"wikiId": demo.ReleaseWikiID}, &page})
	m.turn(call{"update_wiki", args{"wikiId": demo.ReleaseWikiID, "content": m.edited(page.Content)}, nil})
	return facts{wikiText(m)}
}

func wantedWiki(m *model) facts {
	text := wikiText(m)
	if m.edited(text) == text {
		m.t.Fatal("the page lacks the line to edit")
	}
	return facts{m.edited(text)}
}
