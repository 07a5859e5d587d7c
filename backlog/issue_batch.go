package backlog

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// fewIssues are read one by one, since Backlog allows four times as many such reads as searches.
const fewIssues = 2

// issueIDs remembers the id of each issue key met, since Backlog can list issues by id and not by key.
type issueIDs struct {
	mu    sync.Mutex
	byKey map[string]int64
}

func (known *issueIDs) note(key string, id int64) {
	known.mu.Lock()
	defer known.mu.Unlock()
	if known.byKey == nil || len(known.byKey) >= maxCacheEntries {
		known.byKey = map[string]int64{}
	}
	known.byKey[key] = id
}

func (known *issueIDs) of(ref string) (id int64, found bool) {
	if id, err := strconv.ParseInt(ref, 10, 64); err == nil {
		return id, true
	}
	known.mu.Lock()
	defer known.mu.Unlock()
	id, found = known.byKey[ref]
	return id, found
}

// IssuesInBulk reads issues by key or id, up to a hundred in one request, and
// returns them by that key or id. The caller reads any that it leaves out singly,
// which also tells why one is missing.
func (s *Session) IssuesInBulk(ctx context.Context, refs []string) (map[string]Issue, error) {
	found := map[string]Issue{}
	if len(refs) <= fewIssues {
		return found, nil
	}
	var ids []int64
	numbers := map[string][]int{}
	for _, ref := range refs {
		if id, known := s.client.issueIDs.of(ref); known {
			ids = append(ids, id)
			continue
		}
		project, number := SplitIssueKey(ref)
		numbers[project] = append(numbers[project], number)
	}
	for _, project := range slices.Sorted(maps.Keys(numbers)) {
		if err := s.issuesByNumber(ctx, project, numbers[project], found); err != nil {
			return nil, err
		}
	}
	ids = slices.DeleteFunc(ids, func(id int64) bool { return found[strconv.FormatInt(id, 10)].ID != 0 })
	if len(ids) <= fewIssues {
		return found, nil
	}
	for chunk := range slices.Chunk(ids, MaxPageSize) {
		page, err := s.Issues(ctx, url.Values{"id[]": IDTexts(chunk), "count": {strconv.Itoa(MaxPageSize)}})
		if err != nil {
			return nil, err
		}
		addIssues(found, page.Items)
	}
	return found, nil
}

// issuesByNumber finds issues by their place in the project's list. Oldest first,
// issue number n is at place n, less one for each earlier issue that was deleted.
func (s *Session) issuesByNumber(ctx context.Context, projectKey string, numbers []int, found map[string]Issue) error {
	slices.Sort(numbers)
	project, err := s.Projects().Find(ctx, projectKey)
	if err != nil {
		return nil //nolint:nilerr // Reading each issue singly gives the better message.
	}
	deleted := 0
	for tries := 0; len(numbers) > fewIssues; {
		first := numbers[0]
		onPage, _ := slices.BinarySearch(numbers, first+MaxPageSize)
		// A second miss means that the list is not in the order of its numbers.
		if onPage <= fewIssues || tries == 2 {
			numbers, tries = numbers[onPage:], 0
			continue
		}
		// End the page at the last wanted issue, since deletions can only move issues to earlier places.
		offset := max(numbers[onPage-1]-deleted-MaxPageSize, 0)
		page, err := s.Issues(ctx, url.Values{
			"projectId[]": {strconv.FormatInt(project.ID, 10)}, "sort": {"created"}, "order": {"asc"},
			"offset": {strconv.Itoa(offset)}, "count": {strconv.Itoa(MaxPageSize)},
		})
		if err != nil {
			return err
		}
		addIssues(found, page.Items)
		deleted += MaxPageSize
		if len(page.Items) > 0 {
			_, number := SplitIssueKey(page.Items[0].Key)
			deleted = number - 1 - offset
		}
		numbers = slices.DeleteFunc(numbers, func(number int) bool { return found[project.Key+"-"+strconv.Itoa(number)].ID != 0 })
		if len(numbers) > 0 && numbers[0] == first {
			tries++
		} else {
			tries = 0
		}
	}
	return nil
}

// SplitIssueKey returns the parts of a key from IssueKey.
func SplitIssueKey(key string) (project string, number int) {
	project, digits, _ := strings.Cut(key, "-")
	number, _ = strconv.Atoi(digits)
	return project, number
}

func addIssues(found map[string]Issue, issues []Issue) {
	for _, issue := range issues {
		found[issue.Key] = issue
		found[strconv.FormatInt(issue.ID, 10)] = issue
	}
}

// IDTexts returns ids as the values of a query or form.
func IDTexts(ids []int64) []string {
	texts := make([]string, len(ids))
	for i, id := range ids {
		texts[i] = strconv.FormatInt(id, 10)
	}
	return texts
}
