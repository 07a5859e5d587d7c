package view

import (
	"strconv"

	"backlog-mcp/backlog"
)

// PullRequestRow is a pull request in a list.
type PullRequestRow struct {
	// Ref is PROJECT/repository#number, which the tools take.
	Ref      string `json:"pull_request"`
	Summary  string `json:"summary"`
	Status   string `json:"status"`
	Branch   string `json:"branch"`
	Base     string `json:"base"`
	Assignee string `json:"assignee,omitempty"`
}

// NewPullRequestRow returns the row of a pull request in a project's repository.
func NewPullRequestRow(projectKey, repository string, pull backlog.PullRequest) PullRequestRow {
	ref := backlog.PullRequestRef{Project: projectKey, Repository: repository, Number: strconv.FormatInt(pull.Number, 10)}
	return PullRequestRow{ref.String(), pull.Summary, pull.Status.Name, pull.Branch, pull.Base, pull.Assignee.Name}
}
