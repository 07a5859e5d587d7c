package query

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
)

// none is the filter's word for an empty field.
const none = "none"

// putInFilter gives the filter as much of a condition's included values as it can take, and reports whether that was all.
func (p *plan) putInFilter(ctx context.Context, c condition) (isWhole bool, err error) {
	if names := namesIn(&p.filter, c.field); names != nil {
		// The filter takes "none" too, but would read every page at once to count.
		needsCheck := func(each value) bool { return isUnresolved(each.text) || isNone(c, each) }
		if len(*names) > 0 || slices.ContainsFunc(c.included, needsCheck) {
			return false, nil
		}
		*names, err = plainNames(c, c.included)
		return true, err
	}
	first, isSingle := c.included[0], len(c.included) == 1
	if period := periodIn(&p.filter, c.field); period != nil && *period == "" && isSingle && !isNone(c, first) {
		wanted, err := p.span(ctx, first)
		if err != nil || wanted == (span{}) {
			return false, err
		}
		*period = wanted.days()
		return !wanted.hasClockTimes, nil
	}
	switch c.field {
	case keyAttribute:
		return p.putIssuesIn(ctx, &p.filter.Issues, c)
	case parentAttribute:
		return p.putIssuesIn(ctx, &p.filter.Parents, c)
	case customAttribute:
		custom, err := p.customFilter(ctx, c, c.included)
		p.filter.CustomFields = append(p.filter.CustomFields, custom)
		return true, err
	case summaryAttribute, descriptionAttribute, commentsAttribute:
		if isSingle {
			p.addKeyword(first.text)
		}
	case hasAttribute:
		if isSingle && attributeCalled(first.text) == attachmentsAttribute {
			p.filter.HasAttachment = new(true)
			return true, nil
		}
	}
	return false, nil
}

func (p *plan) putIssuesIn(ctx context.Context, keys *[]string, c condition) (isWhole bool, err error) {
	if len(*keys) > 0 {
		return false, nil
	}
	issues, err := p.issues(ctx, c, c.included)
	*keys = backlog.Names(issues)
	p.isEmpty = p.isEmpty || len(issues) == 0
	return true, err
}

// matcher returns a check for whether an issue has any of the values.
func (p *plan) matcher(ctx context.Context, c condition, values []value) (check, error) {
	checks := make([]check, len(values))
	for i, each := range values {
		var err error
		if checks[i], err = p.valueMatcher(ctx, c, each); err != nil {
			return nil, err
		}
	}
	return anyOf(checks), nil
}

func (p *plan) valueMatcher(ctx context.Context, c condition, wanted value) (check, error) {
	if periodIn(&search.Filter{}, c.field) != nil {
		return p.dateMatcher(ctx, c, wanted)
	}
	if c.field == customAttribute {
		custom, err := p.customFilter(ctx, c, []value{wanted})
		if err != nil {
			return nil, err
		}
		return p.filterMatcher(ctx, search.Filter{CustomFields: []search.CustomFilter{custom}})
	}
	names, rangeErr := plainNames(c, []value{wanted})
	var filter search.Filter
	var holds check
	var err error
	switch slot := namesIn(&filter, c.field); {
	case c.field == resolvedAttribute:
		holds = hasResolvedStatus
	case c.field == statusAttribute && isUnresolved(wanted.text):
		holds = not(hasResolvedStatus)
	case slot != nil:
		*slot = names
		holds, err = p.filterMatcher(ctx, filter)
	case c.field == keyAttribute, c.field == parentAttribute:
		holds, err = p.issueMatcher(ctx, c, wanted)
	case c.field == hasAttribute:
		holds, err = p.hasMatcher(ctx, wanted.text)
	case c.field == summaryAttribute:
		holds = func(issue *candidate) bool { return contains(issue.Summary, wanted.text) }
	case c.field == descriptionAttribute:
		holds = func(issue *candidate) bool { return contains(issue.Description, wanted.text) }
	case c.field == commentsAttribute:
		holds = func(issue *candidate) bool { return contains(strings.Join(issue.comments(), "\x00"), wanted.text) }
	default:
		return nil, unsupported(quoted(c.name+":"), "Backlog has no filter for it. Search without it, and test each issue in the script.")
	}
	return holds, errors.Join(rangeErr, err)
}

func isNone(c condition, each value) bool {
	return isEmptyValue(each.text, c.name) || search.IsNone(each.text)
}

// plainNames returns values as the filter takes them, for an attribute that has no ranges.
func plainNames(c condition, values []value) ([]string, error) {
	names := make([]string, len(values))
	for i, each := range values {
		switch {
		case each.end != "":
			return nil, unsupported("A range after "+quoted(c.name+":"), "List the values, with commas.")
		case isEmptyValue(each.text, c.name):
			names[i] = none
		default:
			names[i] = each.text
		}
	}
	return names, nil
}

// subquery resolves a filter's names within the plan's projects.
func (p *plan) subquery(ctx context.Context, filter search.Filter) (*search.Query, error) {
	filter.Projects = p.filter.Projects
	return search.Build(ctx, p.session, filter)
}

func (p *plan) filterMatcher(ctx context.Context, filter search.Filter) (check, error) {
	resolved, err := p.subquery(ctx, filter)
	return func(issue *candidate) bool { return resolved.Matches(issue.Issue) }, err
}

// issues leaves out those that are missing or hidden, which match nothing.
func (p *plan) issues(ctx context.Context, c condition, values []value) ([]backlog.Issue, error) {
	keys, err := plainNames(c, values)
	if err != nil {
		return nil, err
	}
	if len(keys) > backlog.MaxPageSize {
		return nil, mistake("A query can name at most %d issues.", backlog.MaxPageSize)
	}
	issues, err := backlog.Each(ctx, keys, func(ctx context.Context, key string) (backlog.Issue, error) {
		ref, err := p.session.IssueRef(key)
		if err != nil {
			return backlog.Issue{}, err
		}
		issue, err := p.session.Issue(ctx, ref)
		if backlog.IsMissing(err) {
			return backlog.Issue{}, nil
		}
		return issue, err
	})
	return slices.DeleteFunc(issues, func(issue backlog.Issue) bool { return issue.ID == 0 }), err
}

func (p *plan) issueMatcher(ctx context.Context, c condition, wanted value) (check, error) {
	issues, err := p.issues(ctx, c, []value{wanted})
	ids := backlog.IDs(issues)
	if c.field == parentAttribute {
		return func(issue *candidate) bool { return slices.Contains(ids, issue.ParentID) }, err
	}
	return func(issue *candidate) bool { return slices.Contains(ids, issue.ID) }, err
}

func (p *plan) span(ctx context.Context, given value) (span, error) {
	zone, err := p.session.Zone(ctx)
	if err != nil {
		return span{}, err
	}
	return spanOf(given, time.Now().In(zone))
}

func (p *plan) dateMatcher(ctx context.Context, c condition, wanted value) (check, error) {
	zone, err := p.session.Zone(ctx)
	if err != nil {
		return nil, err
	}
	if isNone(c, wanted) {
		return func(issue *candidate) bool { return timeOf(issue.Issue, c.field, zone).IsZero() }, nil
	}
	within, err := p.span(ctx, wanted)
	return func(issue *candidate) bool {
		moment := timeOf(issue.Issue, c.field, zone)
		return !moment.IsZero() && within.contains(moment)
	}, err
}

func (p *plan) hasMatcher(ctx context.Context, name string) (check, error) {
	field := attributeCalled(name)
	switch field {
	case commentsAttribute:
		return func(issue *candidate) bool { return len(issue.comments()) > 0 }, nil
	case customAttribute:
		fields, err := p.customFields(ctx, name)
		return func(issue *candidate) bool {
			return slices.ContainsFunc(fields, func(field search.Field) bool {
				held := field.In(issue.Issue)
				return held.Text(time.UTC) != "" || len(held.Options()) > 0 || held.Other != ""
			})
		}, err
	}
	if _, known := isFilled(backlog.Issue{}, field); !known {
		return nil, unsupported(quoted("has: "+name), "Search without it, and test each issue in the script.")
	}
	return func(issue *candidate) bool {
		filled, _ := isFilled(issue.Issue, field)
		return filled
	}, nil
}

func (p *plan) customFields(ctx context.Context, name string) ([]search.Field, error) {
	scope, err := p.subquery(ctx, search.Filter{})
	if err != nil {
		return nil, err
	}
	fields, err := scope.CustomFields(ctx, name, nil)
	if errors.Is(err, backlog.ErrUnknownName) {
		return nil, unsupported("The attribute "+quoted(name), "It is no standard field. "+err.Error())
	}
	return fields, err
}

// customFilter words YouTrack's dates and ranges as the filter takes them.
func (p *plan) customFilter(ctx context.Context, c condition, values []value) (search.CustomFilter, error) {
	custom := search.CustomFilter{Name: c.name}
	fields, err := p.customFields(ctx, c.name)
	if err != nil {
		return custom, err
	}
	for _, each := range values {
		typed, err := p.customValue(ctx, c, fields[0].Type, each)
		if err != nil {
			return custom, err
		}
		custom.Values = append(custom.Values, typed)
	}
	return custom, nil
}

func (p *plan) customValue(ctx context.Context, c condition, fieldType backlog.FieldType, each value) (string, error) {
	switch {
	case fieldType == backlog.DateField && !isNone(c, each):
		within, err := p.span(ctx, each)
		return within.days(), err
	case fieldType == backlog.NumberField && each.end != "":
		return strings.Trim(text.Tidy(each.text+".."+each.end), openEnd), nil
	}
	names, err := plainNames(c, []value{each})
	if err != nil {
		return "", err
	}
	return names[0], nil
}
