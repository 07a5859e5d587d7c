package query

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
)

// plan is a query as get_issues' filter, and as checks for what that filter cannot say.
type plan struct {
	session *backlog.Session
	filter  search.Filter
	checks  []check
	// commentChecks may cost a request for each issue, so they come last.
	commentChecks []check
	// statusChecks become a list of statuses in the filter, where that is cheap.
	statusChecks []check
	// isEmpty is set when nothing can match.
	isEmpty bool
}

type check func(*candidate) bool

func not(holds check) check { return func(c *candidate) bool { return !holds(c) } }

func anyOf(checks []check) check {
	return func(c *candidate) bool {
		return slices.ContainsFunc(checks, func(holds check) bool { return holds(c) })
	}
}

// condition is all that a query asks of one attribute: any of included, and none of excluded.
type condition struct {
	field attribute
	// name is the attribute as it was typed.
	name               string
	included, excluded []value
}

func newPlan(ctx context.Context, session *backlog.Session, projects []string, query string) (*plan, error) {
	p := &plan{session: session, filter: search.Filter{Projects: projects}}
	terms, err := p.readTerms(ctx, query)
	if err != nil || p.isEmpty {
		return p, err
	}
	var conditions []condition
	for _, each := range p.withWholeValues(ctx, terms) {
		if each.kind != attributeTerm {
			if each, err = p.withAttribute(ctx, each); err != nil {
				return nil, err
			}
		}
		if each.kind == textTerm {
			p.addText(each.values[0].text)
		} else {
			conditions = joined(conditions, each)
		}
	}
	for _, each := range conditions {
		if err := p.add(ctx, each); err != nil {
			return nil, err
		}
	}
	return p, p.listStatuses(ctx)
}

// readTerms parses a query and settles its projects. Custom fields' names cost
// requests, so it parses with them only if the query could hold one of several words.
func (p *plan) readTerms(ctx context.Context, query string) ([]term, error) {
	terms, err := parse(query, isStandardName)
	if err == nil {
		err = p.addProjects(ctx, terms)
	}
	if err != nil || p.isEmpty || !mayHaveLongName(terms) {
		return terms, err
	}
	scope, err := p.subquery(ctx, search.Filter{})
	if err != nil {
		return nil, err
	}
	lists, err := scope.AllCustomFields(ctx)
	if err != nil {
		return nil, err
	}
	names := backlog.Names(slices.Concat(lists...))
	return parse(query, func(name string) bool { return isStandardName(name) || isAnyOf(name, names...) })
}

// mayHaveLongName spots `Story points: 3`, which parses as a word and an attribute, and `has: Story points`.
func mayHaveLongName(terms []term) bool {
	for i := 1; i < len(terms); i++ {
		before, after := terms[i-1], terms[i]
		if before.kind == textTerm && after.kind == attributeTerm {
			return true
		}
		if before.kind == attributeTerm && after.kind == textTerm && takesFields(before.attribute) {
			return true
		}
	}
	return false
}

// joined adds a term to the conditions. As in YouTrack, an attribute that comes again adds alternatives.
func joined(conditions []condition, next term) []condition {
	field := attributeCalled(next.attribute)
	index := slices.IndexFunc(conditions, func(earlier condition) bool {
		return earlier.field == field && (field != customAttribute || text.SameWord(earlier.name, next.attribute))
	})
	if index < 0 || next.afterAnd || field == hasAttribute {
		index = len(conditions)
		conditions = append(conditions, condition{field: field, name: next.attribute})
	}
	for _, each := range next.values {
		if each.excluded {
			conditions[index].excluded = append(conditions[index].excluded, each)
		} else {
			conditions[index].included = append(conditions[index].included, each)
		}
	}
	return conditions
}

// withAttribute works out what `#Bug` or a bare issue key is about. Any other text stays as it is.
func (p *plan) withAttribute(ctx context.Context, bare term) (term, error) {
	single := bare.values[0]
	as := func(field attribute) (term, error) {
		return term{kind: attributeTerm, attribute: string(field), values: bare.values, afterAnd: bare.afterAnd}, nil
	}
	switch {
	case bare.isQuoted:
		return bare, nil
	case p.isIssueKey(ctx, single.text):
		return as(keyAttribute)
	case bare.kind == textTerm:
		return bare, nil
	case isUnresolved(single.text), isResolved(single.text):
		single.excluded = single.excluded != isUnresolved(single.text)
		return term{kind: attributeTerm, attribute: string(resolvedAttribute), values: []value{single}, afterAnd: true}, nil
	case isAnyOf(single.text, "unassigned", "未割り当て"):
		return as("assignee")
	case backlog.IsMe(single.text), isAnyOf(single.text, "my"):
		return term{}, unsupported(quoted("#"+single.text), "Use for: me, or by: me.")
	}
	for _, field := range []attribute{statusAttribute, "priority", "type", "category", "milestone", "resolution"} {
		_, err := p.matcher(ctx, condition{field: field}, bare.values)
		if backlog.KindOf(err) != backlog.BadInput {
			found, _ := as(field)
			return found, err
		}
	}
	return term{}, mistake("%s after # or - is no issue key, status, priority, type, tag, milestone or resolution. "+
		"Name its attribute, as in project: or Severity:. Leaving out a word is not supported.", quoted(single.text))
}

// isIssueKey tells APP-3 from UTF-8.
func (p *plan) isIssueKey(ctx context.Context, typed string) bool {
	key, looksLikeOne := backlog.IssueKey(typed)
	if !looksLikeOne {
		return false
	}
	_, err := p.session.Project(ctx, key[:strings.LastIndexByte(key, '-')])
	return !errors.Is(err, backlog.ErrUnknownName) && !backlog.IsMissing(err)
}

func (p *plan) addProjects(ctx context.Context, terms []term) error {
	var conditions []condition
	for _, each := range terms {
		if attributeCalled(each.attribute) == projectAttribute {
			conditions = joined(conditions, each)
		}
	}
	for _, each := range conditions {
		kept, err := search.Projects(ctx, p.session, p.filter.Projects)
		if err != nil {
			return err
		}
		for isWanted, values := range map[bool][]value{true: each.included, false: each.excluded} {
			if len(values) == 0 {
				continue
			}
			names, err := plainNames(each, values)
			if err != nil {
				return err
			}
			named, err := search.Projects(ctx, p.session, names)
			if err != nil {
				return err
			}
			kept = slices.DeleteFunc(slices.Clone(kept), func(project backlog.Project) bool {
				return slices.Contains(backlog.IDs(named), project.ID) != isWanted
			})
		}
		p.filter.Projects = backlog.Names(kept)
		p.isEmpty = p.isEmpty || len(kept) == 0
	}
	return nil
}

// addText asks Backlog for the words. Backlog knows no phrases, so we check that several words stand together.
func (p *plan) addText(words string) {
	p.addKeyword(words)
	if len(strings.Fields(words)) > 1 {
		hasPhrase := func(body string) bool { return contains(body, words) }
		p.commentChecks = append(p.commentChecks, func(c *candidate) bool {
			return hasPhrase(c.Summary) || hasPhrase(c.Description) || slices.ContainsFunc(c.comments(), hasPhrase)
		})
	}
}

func (p *plan) addKeyword(words string) {
	p.filter.Keyword = strings.TrimSpace(p.filter.Keyword + " " + words)
}

func contains(body, phrase string) bool { return strings.Contains(text.Fold(body), text.Fold(phrase)) }

func (p *plan) add(ctx context.Context, c condition) error {
	switch c.field {
	case projectAttribute:
		return nil
	case sortAttribute:
		return p.addSort(c)
	}
	if len(c.excluded) > 0 {
		holds, err := p.matcher(ctx, c, c.excluded)
		if err != nil {
			return err
		}
		p.addCheck(c, not(holds))
	}
	if len(c.included) == 0 {
		return nil
	}
	isInFilter, err := p.putInFilter(ctx, c)
	if err != nil || isInFilter {
		return err
	}
	holds, err := p.matcher(ctx, c, c.included)
	if err == nil {
		p.addCheck(c, holds)
	}
	return err
}

func (p *plan) addCheck(c condition, holds check) {
	isComments := func(each value) bool { return attributeCalled(each.text) == commentsAttribute }
	asksForComments := c.field == hasAttribute && slices.ContainsFunc(slices.Concat(c.included, c.excluded), isComments)
	switch {
	case c.field == statusAttribute, c.field == resolvedAttribute:
		p.statusChecks = append(p.statusChecks, holds)
	case c.field == commentsAttribute, asksForComments:
		p.commentChecks = append(p.commentChecks, holds)
	default:
		p.checks = append(p.checks, holds)
	}
}

func (p *plan) addSort(c condition) error {
	if len(c.included) != 1 || len(c.excluded) > 0 {
		return unsupported("Sorting by several fields, or with a minus,", "Give one field and asc or desc, and sort further in the script.")
	}
	by := c.included[0]
	p.filter.Sort, p.filter.Direction = string(attributeCalled(by.text)), by.direction
	switch attributeCalled(by.text) {
	case customAttribute:
		p.filter.Sort = by.text
	case refusedAttribute:
		return unsupported("Sorting by "+quoted(by.text), "Sort in the script.")
	}
	return nil
}

// maxListedProjects is how many projects are asked for their statuses. Past it, reading the issues is cheaper.
const maxListedProjects = 12

// listStatuses lets Backlog do the work of `#Unresolved` and `State: -Closed`, by naming every status that passes.
func (p *plan) listStatuses(ctx context.Context) error {
	if len(p.statusChecks) == 0 {
		return nil
	}
	passes := func(status backlog.Status) bool {
		return (&candidate{Issue: backlog.Issue{Status: status}}).passes(p.statusChecks)
	}
	projects, err := search.Projects(ctx, p.session, p.filter.Projects)
	if err != nil {
		return err
	}
	if len(p.filter.Statuses) > 0 || len(projects) > maxListedProjects {
		p.checks = append(p.checks, p.statusChecks...)
		if len(p.filter.Statuses) == 0 && !passes(backlog.Status{Item: backlog.Item{ID: backlog.StatusClosed}}) {
			p.filter.Statuses = []string{"not closed"}
		}
		return nil
	}
	// A cached list could lack a new status, whose issues would then be missed.
	lists, err := backlog.Each(ctx, projects, func(ctx context.Context, project backlog.Project) ([]backlog.Status, error) {
		return p.session.Statuses(project.Key).Fresh().All(ctx)
	})
	for _, status := range backlog.Distinct(slices.Concat(lists...)) {
		if passes(status) {
			p.filter.Statuses = append(p.filter.Statuses, fmt.Sprintf("(id %d)", status.ID))
		}
	}
	p.isEmpty = p.isEmpty || len(p.filter.Statuses) == 0
	return err
}
