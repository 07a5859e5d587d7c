package demo

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
)

const searchedComments = 500

func (c *call) getIssues() any {
	query := maps.Clone(c.params)
	for _, paging := range []string{"offset", "count", "order"} {
		delete(query, paging)
	}
	found := c.lastSearch.result(formatID(c.caller.ID)+"?"+query.Encode(), c.sortedIssues)
	return convert(offsetPage(c, found), c.expanded)
}

func (c *call) sortedIssues() []*issue {
	found, compare := c.searchIssues(), c.issueOrder()
	slices.SortFunc(found, func(a, b *issue) int { return cmp.Or(compare(a, b), cmp.Compare(a.ID, b.ID)) })
	return found
}

// searchCache keeps the last search until the next write, so that paging through 100,000 issues sorts them once.
type searchCache struct {
	last atomic.Pointer[search]
}

type search struct {
	query string
	found []*issue
}

func (cache *searchCache) result(query string, run func() []*issue) []*issue {
	if last := cache.last.Load(); last != nil && last.query == query {
		return last.found
	}
	found := run()
	cache.last.Store(&search{query, found})
	return found
}

func (cache *searchCache) forget() { cache.last.Store(nil) }

func (c *call) countIssues() any { return countOf(c.searchIssues()) }

func (c *call) searchIssues() []*issue {
	filters := append(c.idFilters(), c.valueFilters()...)
	return where(c.issues, func(i *issue) bool {
		return !slices.ContainsFunc(filters, func(passes func(*issue) bool) bool { return !passes(i) })
	})
}

func holdsAny[T identified](list []T, ids []int64) bool {
	return slices.ContainsFunc(list, func(item T) bool { return slices.Contains(ids, item.identity()) })
}

func (c *call) idFilters() (filters []func(*issue) bool) {
	projects := where(c.projects, c.joined)
	if c.ids("projectId[]") != nil {
		projects = convert(convert(c.ids("projectId[]"), formatID), c.projectNamed)
	} else if c.quirks.IssueListNeedsProject {
		panic(invalid("error.required : projectId[]"))
	}
	filters = append(filters, func(i *issue) bool { return slices.Contains(projects, i.project) })
	for name, matches := range map[string]func(*issue, []int64) bool{
		"id[]":            func(i *issue, ids []int64) bool { return c.quirks.IgnoresIssueIDs || allows(ids, i.ID) },
		"issueTypeId[]":   func(i *issue, ids []int64) bool { return allows(ids, i.IssueType.ID) },
		"statusId[]":      func(i *issue, ids []int64) bool { return allows(ids, i.Status.ID) },
		"priorityId[]":    func(i *issue, ids []int64) bool { return allows(ids, i.Priority.ID) },
		"createdUserId[]": func(i *issue, ids []int64) bool { return allows(ids, i.CreatedUser.ID) },
		"assigneeId[]":    func(i *issue, ids []int64) bool { return i.Assignee != nil && allows(ids, i.Assignee.ID) },
		"resolutionId[]":  func(i *issue, ids []int64) bool { return i.Resolution != nil && allows(ids, i.Resolution.ID) },
		"parentIssueId[]": func(i *issue, ids []int64) bool { return i.parent != nil && allows(ids, i.parent.ID) },
		"categoryId[]":    func(i *issue, ids []int64) bool { return holdsAny(i.Category, ids) },
		"versionId[]":     func(i *issue, ids []int64) bool { return holdsAny(i.Versions, ids) },
		"milestoneId[]":   func(i *issue, ids []int64) bool { return holdsAny(i.Milestone, ids) },
	} {
		if ids := c.ids(name); ids != nil {
			filters = append(filters, func(i *issue) bool { return matches(i, ids) })
		}
	}
	return filters
}

func (c *call) valueFilters() []func(*issue) bool {
	if c.flag("hasDueDate") {
		panic(badParameter("hasDueDate"))
	}
	created, updated := c.period("createdSince", "createdUntil"), c.period("updatedSince", "updatedUntil")
	starts, due := c.dayRange("startDateSince", "startDateUntil"), c.dayRange("dueDateSince", "dueDateUntil")
	family := c.between("parentChild", 0, 10, 0)
	filters := []func(*issue) bool{func(i *issue) bool {
		return created(i.Created) && updated(i.Updated) && i.inFamily(family) &&
			(starts == nil || starts(i.StartDate)) && (due == nil || due(i.DueDate))
	}}
	for name, has := range map[string]func(*issue) bool{
		"hasDueDate": func(i *issue) bool { return i.DueDate != "" },
		"attachment": func(i *issue) bool { return len(i.Attachments) > 0 },
		"sharedFile": func(i *issue) bool { return len(i.SharedFiles) > 0 },
	} {
		if c.has(name) {
			want := c.flag(name)
			filters = append(filters, func(i *issue) bool { return has(i) == want })
		}
	}
	for _, p := range c.projects {
		for _, f := range p.customFields {
			if passes := c.customFilter(f); passes != nil {
				filters = append(filters, func(i *issue) bool { return passes(i.customValue(f)) })
			}
		}
	}
	if c.has("keyword") {
		matches := keywordMatcher(c.text("keyword"))
		filters = append(filters, func(i *issue) bool { return matches(i.searchedTexts()...) })
	}
	return filters
}

// dayRange tests calendar dates against two inclusive days; nil means no filter.
func (c *call) dayRange(lowName, highName string) func(nullable) bool {
	low, high := c.day(lowName), c.day(highName)
	if low == "" && high == "" {
		return nil
	}
	return func(day nullable) bool { return day != "" && low <= day && (high == "" || day <= high) }
}

func (i *issue) searchedTexts() []string {
	texts := []string{i.Summary, i.Description}
	for _, m := range i.comments[max(len(i.comments)-searchedComments, 0):] {
		texts = append(texts, string(m.Content))
	}
	return texts
}

// inFamily applies a value of the parentChild parameter.
func (i *issue) inFamily(choice int) bool {
	depth, isParent := i.depth(), len(i.children) > 0
	return [...]bool{
		0: true, 1: depth == 0, 2: depth > 0, 3: depth == 0 && !isParent, 4: isParent, 5: depth == 2,
		6: depth == 1, 7: depth == 0 && isParent, 8: depth < 2, 9: depth > 0 || !isParent, 10: !isParent,
	}[choice]
}

func by[K cmp.Ordered](key func(*issue) K) func(a, b *issue) int {
	return func(a, b *issue) int { return cmp.Compare(key(a), key(b)) }
}

// sortable puts a missing number before all others.
func sortable(n *float64) float64 {
	if n == nil {
		return -1e18
	}
	return *n
}

// issueOrder compares in ascending order, in which empty values come first.
func (c *call) issueOrder() func(a, b *issue) int {
	orders := map[string]func(a, b *issue) int{
		"issueType":      by(func(i *issue) int { return i.IssueType.DisplayOrder }),
		"category":       by(func(i *issue) string { return displayNames(i.Category) }),
		"version":        by(func(i *issue) string { return displayNames(i.Versions) }),
		"milestone":      by(func(i *issue) string { return displayNames(i.Milestone) }),
		"summary":        by(func(i *issue) string { return i.Summary }),
		"status":         by(func(i *issue) int { return i.Status.DisplayOrder }),
		"priority":       by(func(i *issue) int64 { return i.Priority.ID }),
		"attachment":     by(func(i *issue) int { return len(i.Attachments) }),
		"sharedFile":     by(func(i *issue) int { return len(i.SharedFiles) }),
		"created":        by(func(i *issue) stamp { return i.Created }),
		"createdUser":    by(func(i *issue) string { return i.CreatedUser.Name }),
		"updated":        by(func(i *issue) stamp { return i.Updated }),
		"updatedUser":    by(func(i *issue) string { return displayUser(i.UpdatedUser) }),
		"assignee":       by(func(i *issue) string { return displayUser(i.Assignee) }),
		"startDate":      by(func(i *issue) nullable { return i.StartDate }),
		"dueDate":        by(func(i *issue) nullable { return i.DueDate }),
		"estimatedHours": by(func(i *issue) float64 { return sortable(i.EstimatedHours) }),
		"actualHours":    by(func(i *issue) float64 { return sortable(i.ActualHours) }),
		"childIssue":     by(func(i *issue) int { return len(i.children) }),
	}
	if c.quirks.HighPriorityLast {
		orders["priority"] = by(func(i *issue) int64 { return -i.Priority.ID })
	}
	if c.quirks.EmptyDatesLast {
		orders["startDate"] = by(func(i *issue) nullable { return cmp.Or(i.StartDate, "9999") })
		orders["dueDate"] = by(func(i *issue) nullable { return cmp.Or(i.DueDate, "9999") })
	}
	for _, p := range c.projects {
		for _, f := range p.customFields {
			orders[f.parameter()] = func(a, b *issue) int {
				x, y := a.customValue(f), b.customValue(f)
				return cmp.Or(cmp.Compare(sortable(x.number), sortable(y.number)), strings.Compare(x.display(), y.display()))
			}
		}
	}
	order, ok := orders[cmp.Or(c.text("sort"), "updated")]
	if !ok {
		panic(badParameter("sort"))
	}
	return order
}
