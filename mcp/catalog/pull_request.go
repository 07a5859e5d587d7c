package catalog

import (
	"context"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/tool"
)

type pullRequestRow struct {
	// Ref is PROJECT/repository#number, which the tools take.
	Ref      string `json:"pull_request"`
	Summary  string `json:"summary"`
	Status   string `json:"status"`
	Branch   string `json:"branch"`
	Base     string `json:"base"`
	Assignee string `json:"assignee,omitempty"`
}

func newPullRequestRow(ref backlog.PullRequestRef, pull backlog.PullRequest) pullRequestRow {
	return pullRequestRow{ref.String(), pull.Summary, pull.Status.Name, pull.Branch, pull.Base, pull.Assignee.Name}
}

// linkedIssue returns the zero Issue if there is none to show. Backlog may send only its id.
func linkedIssue(ctx context.Context, session *backlog.Session, pull backlog.PullRequest) (backlog.Issue, error) {
	if pull.Issue == nil {
		return backlog.Issue{}, nil
	}
	if pull.Issue.Key != "" {
		return *pull.Issue, nil
	}
	issue, err := session.Issue(ctx, strconv.FormatInt(pull.Issue.ID, 10))
	if backlog.IsMissing(err) {
		return backlog.Issue{}, nil
	}
	return issue, err
}

// findPullRequest looks the repository up only after a miss, for its spelling or for the candidates.
func findPullRequest(ctx context.Context, session *backlog.Session, text string) (pull backlog.PullRequest, ref backlog.PullRequestRef, err error) {
	if ref, err = pullRequestRef(ctx, session, text); err != nil {
		return pull, ref, err
	}
	if pull, err = session.PullRequest(ctx, ref); !backlog.IsMissing(err) {
		return pull, ref, err
	}
	repository, lookupErr := session.Repositories(ref.Project).Find(ctx, ref.Repository)
	switch {
	case backlog.KindOf(lookupErr) == backlog.BadInput:
		err = lookupErr
	case lookupErr == nil && repository.Name != ref.Repository:
		ref.Repository = repository.Name
		pull, err = session.PullRequest(ctx, ref)
	}
	return pull, ref, err
}

// pullRequestRef also takes repository#number, if only one project has that repository.
func pullRequestRef(ctx context.Context, session *backlog.Session, typed string) (ref backlog.PullRequestRef, err error) {
	name, number, _ := strings.Cut(text.Tidy(typed), "#")
	if name == "" || strings.Contains(name, "/") || !backlog.IsID(number) {
		return session.PullRequestRef(typed)
	}
	_, found, err := findRepositories(ctx, session, nil, name, true)
	if err != nil {
		return ref, err
	}
	if len(found) != 1 {
		return ref, tool.BadInput("Pass PROJECT/repository#number, with one of: %s.", strings.Join(mapped(found, projectRepository.path), ", "))
	}
	return backlog.PullRequestRef{Project: found[0].project.Key, Repository: found[0].Name, Number: number}, nil
}
