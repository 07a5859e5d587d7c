// Package record treats every item in Backlog alike, as a list of field values
// that can be read, compared and written. It holds all paths and form
// parameters of writes, so no other package needs to know them.
package record

import "backlog-mcp/backlog"

// Kind is a sort of item.
type Kind string

// The kinds of item that can be changed.
const (
	Issue              Kind = "issue"
	IssueComment       Kind = "comment"
	Wiki               Kind = "wiki"
	Document           Kind = "document"
	PullRequest        Kind = "pull_request"
	PullRequestComment Kind = "pull_request_comment"
	Milestone          Kind = "milestone"
	Category           Kind = "category"
	Project            Kind = "project"
	Watching           Kind = "watching"
	Notification       Kind = "notification"
)

// IsComment reports whether items of this kind are comments on another item.
func (k Kind) IsComment() bool { return k == IssueComment || k == PullRequestComment }

// Ref says where an item is. It goes by ids, which outlast a renamed key.
// Without ID and Document, it says where a new item goes.
type Ref struct {
	Kind Kind `json:"kind"`
	// ID is the item's id, or a pull request's number.
	ID       int64  `json:"id,omitempty"`
	Document string `json:"document,omitempty"`
	// Parent is the issue's id or pull request's number that a comment or watching belongs to.
	Parent     int64 `json:"parent,omitempty"`
	Project    int64 `json:"project,omitempty"`
	Repository int64 `json:"repository,omitempty"`
}

// IssueRef returns where the issue with an id is.
func IssueRef(id int64) Ref { return Ref{Kind: Issue, ID: id} }

// PullRequestRef returns where a pull request is.
func PullRequestRef(pull backlog.PullRequest) Ref {
	return Ref{Kind: PullRequest, ID: pull.Number, Project: pull.ProjectID, Repository: pull.RepositoryID}
}

// Comment returns where a comment on this issue or pull request is. Id 0 stands for a new one.
func (r Ref) Comment(id int64) Ref {
	comment := Ref{Kind: IssueComment, ID: id, Parent: r.ID, Project: r.Project, Repository: r.Repository}
	if r.Kind == PullRequest {
		comment.Kind = PullRequestComment
	}
	return comment
}

// String tells this item from every other in its space.
func (r Ref) String() string {
	if r.Kind == Watching {
		return backlog.Path("/issues/%s/watching", r.Parent)
	}
	return r.path()
}

// listPath is where items of this kind are listed and created.
func (r Ref) listPath() string {
	pulls := backlog.Path("/projects/%s/git/repositories/%s/pullRequests", r.Project, r.Repository)
	switch r.Kind {
	case IssueComment:
		return backlog.Path("/issues/%s/comments", r.Parent)
	case PullRequest:
		return pulls
	case PullRequestComment:
		return pulls + backlog.Path("/%s/comments", r.Parent)
	case Milestone:
		return backlog.Path("/projects/%s/versions", r.Project)
	case Category:
		return backlog.Path("/projects/%s/categories", r.Project)
	default:
		return backlog.Path("/%ss", r.Kind)
	}
}

func (r Ref) path() string {
	if r.Kind == Document {
		return r.listPath() + backlog.Path("/%s", r.Document)
	}
	return r.listPath() + backlog.Path("/%s", r.ID)
}
