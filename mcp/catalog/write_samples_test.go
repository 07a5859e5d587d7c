package catalog_test

import (
	"fmt"

	"backlog-mcp/backlog/demo"
)

// aimedAt returns a secret sample for each way to name the target, which fills the %s in format.
func aimedAt(targets []string, format string) (samples []sample) {
	for _, target := range targets {
		samples = append(samples, sample{Args: fmt.Sprintf(format, target), Secret: true})
	}
	return samples
}

func init() { //nolint:gochecknoinits // only tests pay for it
	issues := []string{demo.SecretIssue, fmt.Sprint(demo.SecretIssueID), "$URL/view/" + demo.SecretIssue}
	projects := []string{demo.SecretProject, fmt.Sprint(demo.SecretProjectID), "$URL/projects/" + demo.SecretProject, demo.SecretMarker + " partnership"}
	for _, row := range []struct {
		name, format, plain string
		secret              []string
		admin               bool
	}{
		{name: "add_issue", format: `{"project":"%s","summary":"x","files":"$FILE"}`, plain: "APP", secret: projects},
		{name: "add_issue", format: `{"project":"APP","summary":"x","related":"%s"}`, plain: "APP-4", secret: issues},
		{name: "update_issue", format: `{"issues":["APP-5","%s"],"status":"Closed","files":"$FILE"}`, plain: demo.IssueRelatedToSecret, secret: issues},
		{name: "update_issue", format: `{"issues":"APP-5","add":[{"name":"related","value":"%s"}]}`, plain: "APP-4", secret: issues},
		{name: "update_issue", format: `{"issues":"APP-10","priority":"Low","remove":[{"name":"related","value":"%s"}]}`, plain: "APP-4", secret: issues},
		{name: "delete_issue", format: `{"issues":"%s"}`, plain: "APP-6", secret: issues},
		{name: "add_issue_comment", format: `{"issue":"%s","content":"x","files":"$FILE"}`, plain: demo.IssueRelatedToSecret, secret: issues},
		{name: "update_watching", format: `{"issues":"%s","note":"x"}`, plain: "APP-4", secret: issues},
		{name: "update_watching", format: `{"issues":"%s","action":"stop"}`, plain: "APP-3", secret: issues},
		{name: "update_project", format: `{"project":"%s","name":"x"}`, plain: "APP", secret: projects, admin: true},
		{name: "add_category", format: `{"project":"%s","name":"x"}`, plain: "APP", secret: projects},
		{name: "add_version_milestone", format: `{"project":"%s","name":"x"}`, plain: "APP", secret: projects},
	} {
		for _, call := range append(aimedAt(row.secret, row.format), sample{Args: fmt.Sprintf(row.format, row.plain)}) {
			call.Admin = row.admin
			addSamples(row.name, call)
		}
	}
	addSamples("update_issue", sample{Args: `{"issues":["APP-3","APP-10"],"clear":"related"}`})
	addSamples("update_issue_comment", sample{Args: fmt.Sprintf(`{"issue":"APP-3","comment_id":%d,"content":"x","text_version":"$VERSION"}`, myCommentID)})
	addSamples("get_changes", sample{Args: `{}`})
	addSamples("update_issue_comment", aimedAt(issues, fmt.Sprintf(`{"issue":"%%s","comment_id":%d,"content":"x","text_version":"$VERSION"}`, demo.SecretCommentID))...)
	addSamples("add_project", sample{Args: `{"name":"x","key":"X"}`, Admin: true})
	addSamples("update_version_milestone", sample{Args: `{"project":"APP","milestone":"Sprint 13","name":"x"}`})
	addSamples("update_version_milestone", aimedAt(projects, fmt.Sprintf(`{"project":"%%s","milestone":%d,"name":"x"}`, demo.SecretVersionID))...)
	addSamples("delete_version", sample{Args: `{"project":"APP","milestone":"Sprint 13"}`})
	addSamples("delete_version", aimedAt(projects, fmt.Sprintf(`{"project":"%%s","milestone":%d}`, demo.SecretVersionID))...)
	addSamples("mark_notification_as_read", sample{Args: `{"all":true}`})
}

// myCommentID is a comment that the user wrote on APP-3.
const myCommentID = 2_010_007
