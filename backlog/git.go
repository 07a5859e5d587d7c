package backlog

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"backlog-mcp/backlog/text"
)

// Repository is a project's Git repository.
type Repository struct {
	Item
	Description string    `json:"description"`
	HTTPURL     string    `json:"httpUrl"`
	SSHURL      string    `json:"sshUrl"`
	PushedAt    time.Time `json:"pushedAt"`
}

// Repositories lists a project's repositories.
func (s *Session) Repositories(projectKey string) Lookup[Repository] {
	return projectLookup[Repository](s, projectKey, "git/repositories", "repository")
}

// PullRequest is a pull request. Base is the branch that Branch merges into.
type PullRequest struct {
	ID           int64        `json:"id"`
	ProjectID    int64        `json:"projectId"`
	RepositoryID int64        `json:"repositoryId"`
	Number       int64        `json:"number"`
	Summary      string       `json:"summary"`
	Description  string       `json:"description"`
	Base         string       `json:"base"`
	Branch       string       `json:"branch"`
	Status       Item         `json:"status"`
	Assignee     User         `json:"assignee"`
	Issue        *Issue       `json:"issue"`
	ClosedAt     LooseTime    `json:"closeAt"`
	MergedAt     LooseTime    `json:"mergeAt"`
	Attachments  []Attachment `json:"attachments"`
	Audit
	// IssueIsHidden marks an Issue that the access settings took away.
	IssueIsHidden bool `json:"-"`
}

func (p *PullRequest) screen(c *screen) bool {
	// An issue that came as a bare id is screened when it is fetched.
	if p.Issue != nil && p.Issue.ProjectID != 0 && !p.Issue.screen(c) {
		p.Issue, p.IssueIsHidden = nil, true
	}
	return c.showsID(p.ProjectID)
}

// PullRequestRef is where a pull request is.
type PullRequestRef struct{ Project, Repository, Number string }

func (r PullRequestRef) String() string {
	return fmt.Sprintf("%s/%s#%s", r.Project, r.Repository, r.Number)
}

// Path returns the pull request's API path.
func (r PullRequestRef) Path() string {
	return PullRequestsPath(r.Project, r.Repository) + Path("/%s", r.Number)
}

// PullRequestsPath returns the API path of a repository's pull requests.
func PullRequestsPath(projectKey, repository string) string {
	return Path("/projects/%s/git/repositories/%s/pullRequests", projectKey, repository)
}

// PullRequestRef reads a pull request's URL, or PROJECT/repository#number.
func (s *Session) PullRequestRef(typed string) (PullRequestRef, error) {
	if IsURL(typed) {
		link, err := s.Link(typed, PullRequestLink)
		return PullRequestRef{link.Project, link.Name, link.ID}, err
	}
	project, rest, _ := strings.Cut(text.Tidy(typed), "/")
	repository, number, _ := strings.Cut(rest, "#")
	key, ok := ProjectKey(project)
	if !ok || repository == "" || !IsID(number) {
		return PullRequestRef{}, Errorf(BadInput,
			"%q is not a pull request. Pass its URL, or PROJECT/repository#number.", text.Shorten(typed, 40))
	}
	return PullRequestRef{key, strings.TrimSpace(repository), number}, nil
}

// PullRequest returns one pull request.
func (s *Session) PullRequest(ctx context.Context, ref PullRequestRef) (PullRequest, error) {
	return getItem[PullRequest](ctx, s, ref.Path(), nil)
}

// PullRequests returns one page of a repository's pull requests.
func (s *Session) PullRequests(ctx context.Context, projectKey, repository string, query url.Values) (Page[PullRequest], error) {
	return getPage[PullRequest](ctx, s, PullRequestsPath(projectKey, repository), query)
}

// CountPullRequests counts a repository's matching pull requests.
func (s *Session) CountPullRequests(ctx context.Context, projectKey, repository string, query url.Values) (int, error) {
	return getCount(ctx, s, PullRequestsPath(projectKey, repository)+"/count", query)
}
