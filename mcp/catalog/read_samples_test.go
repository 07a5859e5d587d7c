package catalog_test

import (
	"fmt"

	"backlog-mcp/backlog/demo"
)

func init() { //nolint:gochecknoinits // only tests pay for it
	issues := []string{demo.SecretIssue, fmt.Sprint(demo.SecretIssueID), "$URL/view/" + demo.SecretIssue}
	projects := []string{demo.SecretProject, fmt.Sprint(demo.SecretProjectID), "$URL/projects/" + demo.SecretProject}
	for name, argument := range map[string]string{"get_issue_context": "backlog_url", "get_issue": "issue", "get_issue_comments": "issue", "get_issues": "parent"} {
		format := `{"` + argument + `":%q}`
		addSamples(name, append(aimedAt(issues, format), sample{Args: fmt.Sprintf(format, demo.IssueRelatedToSecret)})...)
	}
	for _, name := range []string{"get_issues", "get_project", "get_space_activities", "get_users"} {
		addSamples(name, append(aimedAt(projects, `{"project":%q}`), sample{Args: `{"project":"APP"}`})...)
	}
	for _, name := range []string{"get_issues", "get_project_list", "get_space_activities", "get_notifications", "get_watching_list_items", "get_myself", "get_users"} {
		addSamples(name, sample{Args: `{}`})
	}
}
