package index

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
)

// outcome stores what a task has fetched, and finishes or advances the task.
type outcome func(*store)

// fetcher makes the requests of one task. It does not touch the index, so several can run at once.
type fetcher struct {
	task
	session *backlog.Session
	source  Source
}

func (f fetcher) fetch(ctx context.Context) (outcome, error) {
	var save outcome
	var err error
	switch f.job {
	case sweepProject:
		save, err = f.sweep(ctx)
	case readSettings:
		save, err = f.settings(ctx)
	case listItems:
		return f.listPage(ctx)
	case readItem, readThread:
		save, err = f.item(ctx)
	case readFile:
		save, err = f.file(ctx)
	}
	return func(s *store) {
		save(s)
		s.finish(f.task)
	}, err
}

// projectRef names the project by its id, which outlasts a change of key.
func (f fetcher) projectRef() string { return strconv.FormatInt(f.project, 10) }

func (f fetcher) settings(ctx context.Context) (outcome, error) {
	statuses, err := f.session.Statuses(f.projectRef()).Fresh().All(ctx)
	if err != nil {
		return nil, err
	}
	members, err := f.session.Members(f.projectRef()).Fresh().All(ctx)
	if err != nil && !IsUnavailable(err) {
		return nil, err
	}
	milestones, err := f.session.Versions(f.projectRef()).Fresh().All(ctx)
	if err != nil && !IsUnavailable(err) {
		return nil, err
	}
	return func(s *store) {
		s.saveStatuses(f.project, statuses)
		s.saveMembers(f.project, members)
		s.saveMilestones(f.project, milestones)
	}, nil
}

func (f fetcher) sweep(ctx context.Context) (outcome, error) {
	saveSettings, err := f.settings(ctx)
	if err != nil {
		return nil, err
	}
	repositories, err := f.session.Repositories(f.projectRef()).Fresh().All(ctx)
	if err != nil && !IsUnavailable(err) {
		return nil, err
	}
	return func(s *store) {
		saveSettings(s)
		s.Exec("UPDATE projects SET warning = '' WHERE id = ?", f.project)
		list := func(kind Kind, ref string) {
			// Issues are what people look for first.
			first := strconv.FormatBool(kind == Issue)
			s.queue(task{project: f.project, job: listItems, kind: kind, ref: ref, need: f.need, updated: first})
		}
		list(Issue, "")
		list(Wiki, "")
		list(Document, "")
		for _, repository := range repositories {
			list(PullRequest, repository.Name)
		}
		s.keepRepositories(f.project, backlog.Names(repositories))
	}, nil
}

// IsUnavailable reports whether err says that the host, the plan, the project or the user's role lacks a feature.
func IsUnavailable(err error) bool {
	kind := backlog.KindOf(err)
	return kind == backlog.Forbidden || kind == backlog.NotFound || kind == backlog.Rejected
}

func (f fetcher) item(ctx context.Context) (outcome, error) {
	saveHead, saveThread := func(*store) {}, func(*store) {}
	var err error
	if f.job == readItem || f.kind == Wiki {
		saveHead, err = f.head(ctx)
	}
	if err == nil && f.kind != Wiki {
		saveThread, err = f.thread(ctx)
	}
	if backlog.IsMissing(err) {
		return func(s *store) { s.removeItem(f.project, f.kind, f.ref) }, nil
	}
	return func(s *store) {
		saveHead(s)
		saveThread(s)
		s.finish(task{project: f.project, job: readThread, kind: f.kind, ref: f.ref})
	}, err
}

func (f fetcher) head(ctx context.Context) (outcome, error) {
	switch f.kind {
	case Issue:
		issue, err := f.session.Issue(ctx, f.ref)
		return func(s *store) { s.saveIssue(f.project, issue) }, err
	case Wiki:
		id, _ := strconv.ParseInt(f.ref, 10, 64) // Anything else reads as a page that is missing.
		page, err := f.session.Wiki(ctx, id)
		return func(s *store) { s.saveWiki(f.project, page) }, err
	case Document:
		document, err := f.session.Document(ctx, f.ref)
		return func(s *store) { s.saveDocument(f.project, document) }, err
	}
	pull, err := f.session.PullRequest(ctx, f.pull())
	return func(s *store) { s.savePull(f.project, f.pull().Repository, pull) }, err
}

func (f fetcher) thread(ctx context.Context) (outcome, error) {
	if f.kind == Document {
		comments, err := f.session.DocumentComments(ctx, f.ref)
		return func(s *store) { s.saveDocumentThread(f.project, f.ref, comments) }, err
	}
	comments, err := allComments(func(query url.Values) (backlog.Page[backlog.Comment], error) {
		if f.kind == PullRequest {
			return f.session.PullRequestComments(ctx, f.pull(), query)
		}
		return f.session.IssueComments(ctx, f.ref, query)
	})
	return func(s *store) { s.saveThread(f.project, f.kind, f.ref, comments) }, err
}

// allComments reads a whole thread, newest first. That is the order which every host honours.
func allComments(read func(url.Values) (backlog.Page[backlog.Comment], error)) ([]backlog.Comment, error) {
	var comments []backlog.Comment
	for before := int64(0); ; {
		page, err := read(backlog.Before(before, backlog.MaxPageSize))
		comments = append(comments, page.Items...)
		if err != nil || page.Fetched < backlog.MaxPageSize {
			return comments, err
		}
		if before > 0 && page.LastID >= before {
			return nil, backlog.Errorf(backlog.BadReply, "Backlog sends the same page of comments again and again.")
		}
		before = page.LastID
	}
}

func pullRef(repository string, number int64) string { return fmt.Sprintf("%s#%d", repository, number) }

func (f fetcher) pull() backlog.PullRequestRef {
	repository, number, _ := strings.Cut(f.ref, "#")
	return backlog.PullRequestRef{Project: f.projectRef(), Repository: repository, Number: number}
}
