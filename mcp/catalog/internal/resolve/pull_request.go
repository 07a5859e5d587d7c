package resolve

import (
	"context"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/tool"
)

// LinkedIssue returns the zero Issue if there is none to show. Backlog may send only its id.
func LinkedIssue(ctx context.Context, session *backlog.Session, pull backlog.PullRequest) (backlog.Issue, error) {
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

// PullRequest looks the repository up only after a miss, for its spelling or for the candidates.
func PullRequest(
	ctx context.Context, session *backlog.Session, text string,
) (pull backlog.PullRequest, ref backlog.PullRequestRef, err error) {
	if ref, err = PullRequestRef(ctx, session, text); err != nil {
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

// PullRequestRef also takes repository#number, if only one project has that repository.
func PullRequestRef(ctx context.Context, session *backlog.Session, typed string) (ref backlog.PullRequestRef, err error) {
	name, number, _ := strings.Cut(text.Tidy(typed), "#")
	if name == "" || strings.Contains(name, "/") || !backlog.IsID(number) {
		return session.PullRequestRef(typed)
	}
	_, found, err := Repositories(ctx, session, nil, name, true)
	if err != nil {
		return ref, err
	}
	if len(found) != 1 {
		return ref, tool.BadInput(
			"Pass PROJECT/repository#number, with one of: %s.",
			strings.Join(slice.Map(found, ProjectRepository.Path), ", "))
	}
	return backlog.PullRequestRef{Project: found[0].Project.Key, Repository: found[0].Name, Number: number}, nil
}
