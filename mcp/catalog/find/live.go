package find

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
	"backlog-mcp/backlog/index/rank"
)

// What a search without the index may ask of Backlog. Where searches are scarce, it asks less.
const (
	liveKeywords       = 6
	liveKeywordsScarce = 2
	livePageKeywords   = 2
	liveWikiSearches   = 8
	liveWikiPagesRead  = 8
	liveThreadsRead    = 8
	// liveProjectsNamed keeps a request's address short. Beyond it, the results are filtered instead.
	liveProjectsNamed = 100
)

// liveItem is an item that one of Backlog's keyword searches returned.
type liveItem struct {
	index.Candidate
	// keywords found it, perhaps in a text that has not been read.
	keywords []string
}

// liveRequest is one keyword search.
type liveRequest struct {
	kind    index.Kind
	keyword string
	// project is set for a wiki, which is searched a project at a time.
	project backlog.Project
}

// searchLive asks Backlog's own keyword searches about the projects that the index cannot answer for.
func (s *searcher) searchLive(ctx context.Context) (candidates []index.Candidate, notes []string, err error) {
	if len(s.scope.live) == 0 || s.status.Unreachable {
		return nil, nil, nil
	}
	requests := s.liveRequests()
	failures := make([]error, len(requests))
	found, err := backlog.Each(ctx, positions(len(requests)), func(ctx context.Context, i int) (items []index.Candidate, _ error) {
		items, failures[i] = s.ask(ctx, requests[i])
		return items, nil
	})
	if err != nil {
		return nil, nil, err
	}
	if len(failures) > 0 && !slices.Contains(failures, nil) && s.index == nil {
		return nil, nil, failures[0]
	}
	items := mergeLive(requests, found)
	s.readUnseenTexts(ctx, items)
	for _, item := range items {
		// Backlog has seen these words in the item, so they count even where we have not.
		if unseen := item.unseenKeywords(); len(unseen) > 0 {
			item.Passages = append(item.Passages, rank.Passage{Unseen: strings.Join(unseen, " ")})
		}
		candidates = append(candidates, item.Candidate)
	}
	return candidates, s.liveNotes(cmp.Or(failures...)), nil
}

func positions(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

func (s *searcher) liveNotes(failure error) []string {
	subject := "There is no local index"
	if s.index != nil {
		subject = "For " + someKeys(s.scope.live) + " the index cannot answer in full"
	}
	notes := []string{subject + ", so this ranks what Backlog's keyword search gave and may be incomplete; " +
		"pull requests and files need the index. The user can keep one under Settings in the backlog-mcp app."}
	if failure != nil {
		notes = append(notes, "Some of those searches failed: "+failure.Error())
	}
	return notes
}

// keywords returns what to ask Backlog for, the most promising first. It matches only texts with every word that it is given.
func (s *searcher) keywords() []string {
	var together, single []string
	for _, typed := range s.keywordTexts {
		words := rank.Keywords(typed)
		if phrases := rank.Parse(typed).Phrases; len(phrases) > 0 {
			words = phrases
		}
		const mostTogether = 5
		together = append(together, strings.Join(words[:min(len(words), mostTogether)], " "))
		single = append(single, words...)
	}
	var keywords []string
	for _, keyword := range slices.Concat(together, single) {
		const longest = 100
		if keyword != "" && len(keyword) <= longest && !slices.Contains(keywords, keyword) {
			keywords = append(keywords, keyword)
		}
	}
	return keywords
}

func (s *searcher) liveRequests() []liveRequest {
	issueKeywords, wikiSearches := liveKeywords, liveWikiSearches
	if !s.call.Backlog.HasSearchesToSpare() {
		issueKeywords, wikiSearches = liveKeywordsScarce, liveKeywordsScarce
	}
	pageKeywords := livePageKeywords
	if !s.scope.hasKind(index.Issue) {
		pageKeywords = issueKeywords
	}
	var requests []liveRequest
	for i, keyword := range s.keywords() {
		if i < issueKeywords && s.scope.hasKind(index.Issue) {
			requests = append(requests, liveRequest{kind: index.Issue, keyword: keyword})
		}
		if i < pageKeywords && s.scope.hasKind(index.Document) {
			requests = append(requests, liveRequest{kind: index.Document, keyword: keyword})
		}
		for _, project := range s.scope.live {
			usesWiki := project.UseWiki == nil || *project.UseWiki
			if i < pageKeywords && wikiSearches > 0 && usesWiki && s.scope.hasKind(index.Wiki) {
				requests = append(requests, liveRequest{kind: index.Wiki, keyword: keyword, project: project})
				wikiSearches--
			}
		}
	}
	return requests
}

func (s *searcher) ask(ctx context.Context, request liveRequest) (found []index.Candidate, err error) {
	session, zone := s.call.Backlog, s.scope.zone
	query := url.Values{"keyword": {request.keyword}, "count": {strconv.Itoa(backlog.MaxPageSize)}, "offset": {"0"}, "sort": {"updated"}}
	if len(s.scope.live) <= liveProjectsNamed {
		for _, project := range s.scope.live {
			query.Add("projectId[]", strconv.FormatInt(project.ID, 10))
		}
	}
	switch request.kind {
	case index.Issue:
		if s.scope.lastDay != "" {
			query.Set("updatedUntil", s.scope.lastDay)
		}
		page, err := session.Issues(ctx, query)
		for _, issue := range page.Items {
			found = append(found, issueCandidate(issue, zone))
		}
		return found, err
	case index.Document:
		page, err := session.Documents(ctx, query)
		for _, document := range page.Items {
			entry := index.Entry{Project: document.ProjectID, Kind: index.Document, Ref: document.ID, Title: document.Title}
			found = append(found, newCandidate(entry, document.Body, document.Updated, zone))
		}
		return found, unlessUnavailable(err)
	}
	pages, err := session.Wikis(ctx, request.project.Key, request.keyword)
	for _, page := range pages[:min(len(pages), backlog.MaxPageSize)] {
		found = append(found, wikiCandidate(page, zone))
	}
	return found, unlessUnavailable(err)
}

// unlessUnavailable drops the error of a space or a role that has no wikis or documents.
func unlessUnavailable(err error) error {
	if index.IsUnavailable(err) {
		return nil
	}
	return err
}

func newCandidate(entry index.Entry, body string, updated time.Time, zone *time.Location) index.Candidate {
	entry.Updated = backlog.FormatTime(updated, zone)
	candidate := index.Candidate{Entry: entry}
	for _, part := range rank.Cut(body) {
		candidate.Passages = append(candidate.Passages, rank.Passage{Body: part})
	}
	candidate.Passages[0].Title = entry.Title
	return candidate
}

func issueCandidate(issue backlog.Issue, zone *time.Location) index.Candidate {
	entry := index.Entry{Project: issue.ProjectID, Kind: index.Issue, Ref: issue.Key, Title: issue.Summary, Status: issue.Status.Item}
	return newCandidate(entry, issue.Description, issue.Updated, zone)
}

func wikiCandidate(page backlog.Wiki, zone *time.Location) index.Candidate {
	entry := index.Entry{Project: page.ProjectID, Kind: index.Wiki, Ref: strconv.FormatInt(page.ID, 10), Title: page.Name}
	return newCandidate(entry, page.Content, page.Updated, zone)
}

// mergeLive returns each item once, those that most keywords found first.
func mergeLive(requests []liveRequest, found [][]index.Candidate) []*liveItem {
	var items []*liveItem
	byRef := map[string]*liveItem{}
	for i, candidates := range found {
		for _, candidate := range candidates {
			ref := string(candidate.Kind) + candidate.Ref
			if byRef[ref] == nil {
				byRef[ref] = &liveItem{Candidate: candidate}
				items = append(items, byRef[ref])
			}
			byRef[ref].keywords = append(byRef[ref].keywords, strings.Fields(requests[i].keyword)...)
		}
	}
	slices.SortStableFunc(items, func(a, b *liveItem) int { return cmp.Compare(len(b.keywords), len(a.keywords)) })
	return items
}

// unseenKeywords returns those that found the item and are in none of its texts that we have.
func (item *liveItem) unseenKeywords() []string {
	unseen := slices.Compact(slices.Sorted(slices.Values(item.keywords)))
	for _, passage := range item.Passages {
		folded := rank.Fold(passage.Title + "\n" + passage.Body)
		unseen = slices.DeleteFunc(unseen, func(keyword string) bool { return strings.Contains(folded, keyword) })
	}
	return unseen
}

// readUnseenTexts fetches the comments or the page text of the most promising items, where the match must be.
// A failure only leaves an item without its excerpt.
func (s *searcher) readUnseenTexts(ctx context.Context, items []*liveItem) {
	room := map[index.Kind]int{index.Issue: liveThreadsRead, index.Wiki: liveWikiPagesRead}
	var wanted []*liveItem
	for _, item := range items {
		if room[item.Kind] > 0 && s.scope.accepts(item.Entry) && len(item.unseenKeywords()) > 0 {
			room[item.Kind]--
			wanted = append(wanted, item)
		}
	}
	_, _ = backlog.Each(ctx, wanted, func(ctx context.Context, item *liveItem) (struct{}, error) {
		if item.Kind == index.Wiki {
			id, _ := strconv.ParseInt(item.Ref, 10, 64)
			if page, err := s.call.Backlog.Wiki(ctx, id); err == nil {
				item.Candidate = wikiCandidate(page, s.scope.zone)
			}
			return struct{}{}, nil
		}
		thread, _ := s.call.Backlog.IssueComments(ctx, item.Ref, backlog.Before(0, backlog.MaxPageSize))
		for _, comment := range thread.Items {
			item.Passages = append(item.Passages, rank.Passage{Body: comment.Content, Comment: comment.ID})
		}
		return struct{}{}, nil
	})
}
