package index

import (
	"context"
	"net/url"
	"strconv"
	"time"

	"backlog-mcp/backlog"
)

// maxSetbacks ends the stepping back in a list whose order keeps changing.
const maxSetbacks = 20

// listed is an item as its list shows it.
type listed struct {
	ref              string
	created, updated time.Time
	// save stores what the list shows, and reports whether the rest has to be read.
	save func(*store) (stale bool)
}

// listPage reads the next page of a list. Lists go by creation, which no edit reorders.
func (f fetcher) listPage(ctx context.Context) (outcome, error) {
	items, hasMore, err := f.readList(ctx)
	next := f.progress
	switch {
	case f.kind == Issue && backlog.KindOf(err) == backlog.Rejected && next.Oldest != next.Until:
		// Some hosts refuse a large offset, so the list starts again at the day it had reached.
		next.Offset, next.Until = 0, next.Oldest
		return func(s *store) { s.advance(f.task, next) }, nil
	case f.kind != Issue && next.Pages == 0 && IsUnavailable(err):
		// The project has none of these.
		return func(s *store) { s.savePage(f.task, next, nil, false) }, nil
	case err != nil:
		return nil, err
	}
	if f.kind == Issue && next.Pages == 0 && hasMore {
		next.Left, err = f.session.CountIssues(ctx, url.Values{"projectId[]": {f.projectRef()}})
	}
	return func(s *store) { s.savePage(f.task, next, items, hasMore) }, err
}

func (s *store) savePage(t task, next progress, items []listed, hasMore bool) {
	const inList = " WHERE project = ?1 AND kind = ?2 AND (?3 = '' OR instr(ref, ?3 || '#') = 1)"
	if next.Pages == 0 {
		s.Exec("UPDATE items SET unlisted = 1"+inList, t.project, string(t.kind), t.ref)
	}
	next.Pages++
	// Each page starts with the last item of the one before. If it does not, deletions have moved the list past some.
	skipped := next.Offset > 0 && next.Setbacks < maxSetbacks && (len(items) == 0 || !s.wasListed(t, items[0].ref))
	if skipped {
		next.Offset = max(next.Offset-backlog.MaxPageSize/2, 0)
		next.Setbacks++
		s.advance(t, next)
		return
	}
	for _, item := range items {
		if item.save(s) {
			updated := backlog.FormatTime(item.updated, s.zone)
			s.queue(task{project: t.project, job: readThread, kind: t.kind, ref: item.ref, need: t.need.ofFindings(), updated: updated})
		}
		// Two days more are safe in any zone, and whether or not Backlog counts the last day.
		next.Oldest = item.created.UTC().AddDate(0, 0, 2).Format(time.DateOnly)
	}
	if hasMore {
		next.Offset += backlog.MaxPageSize - 1
		next.Left = max(next.Left-backlog.MaxPageSize+1, 0)
		s.advance(t, next)
		return
	}
	for _, ref := range s.Texts("SELECT ref FROM items"+inList+" AND unlisted", t.project, string(t.kind), t.ref) {
		if t.kind == Issue {
			// Backlog's search can lag behind a new issue, so the issue itself has the last word.
			s.queue(task{project: t.project, job: readItem, kind: Issue, ref: ref, need: changed})
		} else {
			s.removeItem(t.project, t.kind, ref)
		}
	}
	s.finish(t)
}

func (s *store) wasListed(t task, ref string) bool {
	return s.Int("SELECT NOT unlisted FROM items"+whereItem, t.project, string(t.kind), ref) == 1
}

func (f fetcher) readList(ctx context.Context) (items []listed, hasMore bool, err error) {
	query := url.Values{"offset": {strconv.Itoa(f.progress.Offset)}, "count": {strconv.Itoa(backlog.MaxPageSize)}}
	if f.kind == Issue || f.kind == Document {
		query.Set("projectId[]", f.projectRef())
		query.Set("sort", "created")
		query.Set("order", "desc")
	}
	if f.progress.Until != "" {
		query.Set("createdUntil", f.progress.Until)
	}
	add := func(ref string, audit backlog.Audit, save func(*store) bool) {
		items = append(items, listed{ref: ref, created: audit.Created, updated: audit.Updated, save: save})
	}
	switch f.kind {
	case Issue:
		page, err := f.session.Issues(ctx, query)
		for _, issue := range page.Items {
			add(idText(issue.ID), issue.Audit, func(s *store) bool { return s.saveIssue(f.project, issue) })
		}
		return items, page.Fetched == backlog.MaxPageSize, err
	case Document:
		page, err := f.session.Documents(ctx, query)
		for _, document := range page.Items {
			add(document.ID, document.Audit, func(s *store) bool { return s.saveDocument(f.project, document) })
		}
		return items, page.Fetched == backlog.MaxPageSize, err
	case PullRequest:
		page, err := f.session.PullRequests(ctx, f.projectRef(), f.ref, query)
		for _, pull := range page.Items {
			add(pullRef(f.ref, pull.Number), pull.Audit, func(s *store) bool { return s.savePull(f.project, f.ref, pull) })
		}
		return items, page.Fetched == backlog.MaxPageSize, err
	}
	pages, err := f.session.Wikis(ctx, f.projectRef(), "")
	for _, page := range pages {
		add(idText(page.ID), page.Audit, func(s *store) bool { return s.noteListedWiki(f.project, page) })
	}
	return items, false, err
}

func idText(id int64) string { return strconv.FormatInt(id, 10) }
