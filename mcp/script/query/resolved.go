package query

import (
	"context"
	"slices"
	"strconv"
	"time"

	"backlog-mcp/backlog"
)

const resolvedStatus = 3

// IsResolved reports whether YouTrack would call a status resolved: Backlog's Resolved and Closed.
func IsResolved(statusID int64) bool {
	return statusID == resolvedStatus || statusID == backlog.StatusClosed
}

func hasResolvedStatus(issue *candidate) bool { return IsResolved(issue.Status.ID) }

// ResolvedAt returns when an issue last went from an unresolved status to a resolved one.
// It is the zero time if the history has no such step.
func ResolvedAt(ctx context.Context, session *backlog.Session, issueID int64) (time.Time, error) {
	var before int64
	for {
		page, err := session.IssueComments(ctx, strconv.FormatInt(issueID, 10), backlog.Before(before, backlog.MaxPageSize))
		for _, comment := range page.Items {
			if slices.ContainsFunc(comment.Changes, resolves) {
				return comment.Created, nil
			}
		}
		if err != nil || page.Fetched < backlog.MaxPageSize {
			return time.Time{}, err
		}
		before = page.LastID
	}
}

// resolves goes by names, which are all that the history has.
func resolves(change backlog.ChangeLog) bool {
	isResolvedName := func(name string) bool {
		return slices.ContainsFunc(backlog.IDs(backlog.Matches(backlog.StandardStatuses(), name)), IsResolved)
	}
	return change.Field == "status" && change.Custom == nil && isResolvedName(change.New) && !isResolvedName(change.Old)
}
