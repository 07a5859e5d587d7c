package record

import (
	"context"
	"net/url"
	"slices"
	"strconv"

	"backlog-mcp/backlog"
)

// Read returns an item as it is now.
func Read(ctx context.Context, session *backlog.Session, ref Ref) (Record, error) {
	switch {
	case ref.Kind == Milestone:
		return readMilestone(ctx, session, ref)
	case ref.Kind == PullRequestComment:
		comment, err := session.CommentInList(ctx, ref.listPath(), ref.ID)
		return OfComment(ref, comment), err
	case ref.Kind == Watching && ref.Parent != 0:
		watchings, err := Watchings(ctx, session, []int64{ref.Parent})
		return OfWatching(ref.Parent, watchings[ref.Parent]), err
	}
	return exchange{session: session}.item(ctx, ref)
}

// readMilestone goes through the project's list, since one milestone has no address to read.
func readMilestone(ctx context.Context, session *backlog.Session, ref Ref) (Record, error) {
	all, err := backlog.Get[[]backlog.Version](ctx, session, ref.listPath())
	if err != nil {
		return Record{}, err
	}
	i := slices.IndexFunc(all, func(milestone backlog.Version) bool { return milestone.ID == ref.ID })
	if i < 0 {
		return Record{}, backlog.Errorf(backlog.NotFound, "The milestone no longer exists.")
	}
	return OfMilestone(ctx, session, ref.Project, all[i])
}

// Watchings returns the user's watchings of some issues, by issue id.
func Watchings(ctx context.Context, session *backlog.Session, issueIDs []int64) (map[int64]backlog.Watching, error) {
	me, err := session.Myself(ctx)
	if err != nil {
		return nil, err
	}
	watchings := map[int64]backlog.Watching{}
	for ids := range slices.Chunk(issueIDs, backlog.MaxPageSize) {
		query := url.Values{"count": {strconv.Itoa(backlog.MaxPageSize)}, "issueId[]": backlog.IDTexts(ids)}
		page, err := session.Watchings(ctx, me.ID, query)
		if err != nil {
			return nil, err
		}
		for _, watching := range page.Items {
			watchings[watching.Issue.ID] = watching
		}
	}
	return watchings, nil
}

// exchange is one request whose reply is an item: a write if it has a sender, and otherwise a read.
type exchange struct {
	session *backlog.Session
	sender  *backlog.Sender
	write   backlog.Write
}

func (e exchange) item(ctx context.Context, ref Ref) (Record, error) {
	switch ref.Kind {
	case Issue:
		issue, err := reply[backlog.Issue](ctx, e, ref)
		if err != nil {
			return Record{}, err
		}
		return OfIssue(ctx, e.session, issue)
	case Milestone:
		milestone, err := reply[backlog.Version](ctx, e, ref)
		if err != nil {
			return Record{}, err
		}
		return OfMilestone(ctx, e.session, ref.Project, milestone)
	case Category:
		category, err := reply[backlog.Item](ctx, e, ref)
		return ofCategory(ref, category), err
	case IssueComment, PullRequestComment:
		comment, err := reply[backlog.Comment](ctx, e, ref)
		return OfComment(ref, comment), err
	case Watching:
		watching, err := reply[backlog.Watching](ctx, e, ref)
		return OfWatching(watching.Issue.ID, watching), err
	case Wiki:
		page, err := reply[backlog.Wiki](ctx, e, ref)
		return OfWiki(page), err
	case Document:
		document, err := reply[backlog.Document](ctx, e, ref)
		return OfDocument(document), err
	case PullRequest:
		pull, err := reply[backlog.PullRequest](ctx, e, ref)
		return OfPullRequest(pull), err
	case Project:
		project, err := reply[projectReply](ctx, e, ref)
		return project.record(), err
	}
	return Record{}, backlog.Errorf(backlog.BadInput, "This version of backlog-mcp knows no item of the kind %q.", ref.Kind)
}

func reply[T any](ctx context.Context, e exchange, ref Ref) (T, error) {
	if e.sender == nil {
		return backlog.Get[T](ctx, e.session, ref.path())
	}
	return backlog.Send[T](ctx, e.sender, e.write)
}

func ofCategory(ref Ref, category backlog.Item) Record {
	ref.ID = category.ID
	return Record{Ref: ref, Values: Values{{Name, Text(category.Name)}}}
}
