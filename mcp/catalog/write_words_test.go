package catalog_test

import (
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
)

func TestNonePointsToClear(t *testing.T) {
	w := startWriter(t, demo.Options{})
	const steps = `"custom_fields":[{"name":"Steps to reproduce","value":"none"}]`
	for _, given := range []string{
		`"assignee":"none"`, `"assignee":"未設定"`, `"due_date":"None"`, `"milestone":"none"`, `"parent":"none"`, `"related":"none"`, `"description":"none"`,
		`"estimated_hours":"none"`, `"actual_hours":"なし"`,
		steps, `"custom_fields":[{"name":"Platforms","value":"none"}]`, `"remove":[{"name":"category"}]`,
	} {
		w.Fails("update_issue", `{"issues":"APP-3",`+given+`}`, "name it in clear")
	}
	w.Fails("update_version_milestone", `{"project":"APP","milestone":"Sprint 12","due_date":"none"}`, "name it in clear")
	w.Fails("update_pull_request", `{"pull_request":"APP/mobile-app#1","assignee":"none"}`, "name it in clear")
	w.Fails("add_issue", `{"project":"APP","summary":"x","estimated_hours":"none"}`, "must be a number", "leave it out")
	w.wantWrites(0)
	w.change("update_issue", `{"issues":"APP-3","clear":"Steps to reproduce"}`)
	w.change("update_issue", `{"issues":"APP-3",`+steps+`}`)
	w.wantIssue("APP-3", nil, `{"Steps to reproduce":"none"}`)
}

func TestTheCurrentMilestoneIsTakenWhenOneFits(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.change("update_issue", `{"issues":"APP-6","milestone":"current"}`)
	w.wantIssue("APP-6", nil, `{"milestone":["Sprint 12"]}`)
	w.change("update_issue", `{"issues":"APP-6","remove":[{"name":"milestone","value":"current"}]}`)
	w.wantIssue("APP-6", nil, `{"milestone":null}`)
	w.change("add_version_milestone", `{"project":"APP","name":"Always","start_date":"2000-01-01","due_date":"2099-01-01"}`)
	w.Fails("add_issue", `{"project":"APP","summary":"x","milestone":"current"}`, "Sprint 12", "Always")
}

func TestRelatedOnlyAddsLinks(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.change("update_issue", `{"issues":"APP-6","related":["APP-7","APP-8"]}`)
	catalogtest.Contains(t, w.OK("update_issue", `{"issues":"APP-6","related":["APP-8","APP-9"]}`), `"changes":[{"field":"related","to":"APP-9"}]`)
	catalogtest.Contains(t, w.as(demo.APIKey, "GET", "/issues/APP-6/relatedIssues", nil), `"APP-7"`, `"APP-8"`, `"APP-9"`)
	w.Fails("update_issue", `{"issues":"APP-6","related":"APP-8","clear":"related"}`, "both")
}

func TestAMentionOfSomeoneElseSaysThatNobodyWasNotified(t *testing.T) {
	w := startWriter(t, demo.Options{})
	catalogtest.Contains(t, w.OK("add_issue_comment", `{"issue":"SHOP-1","content":"@Diego Alvarez please look"}`), "No member of SHOP", "@Diego Alvarez", "notified nobody")
	if text := w.OK("add_issue_comment", `{"issue":"SHOP-1","content":"3 @ 100 yen, @10:00, to a@example.com"}`); strings.Contains(text, "notes") {
		t.Error(text)
	}
}

func TestATakenNameIsSaidInWords(t *testing.T) {
	w := startWriter(t, demo.Options{})
	w.Fails("add_wiki", `{"project":"APP","name":"Home","content":"x"}`, "Another wiki already has that name")
	w.Fails("update_version_milestone", `{"project":"APP","milestone":"Sprint 12","name":"Sprint 13"}`, "Another milestone already has that name")
}
