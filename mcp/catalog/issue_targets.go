package catalog

import (
	"context"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/tool"
)

// targetIssue is an issue that the call may change.
type targetIssue struct {
	backlog.Issue
	project backlog.Project
}

// issuePath goes by id, which outlasts a renamed key.
func issuePath(id int64) string { return backlog.Path("/issues/%s", id) }

// readTargets reads the issues that a call is to change, each once. prefetch,
// if set, hears each project key that is known before they arrive.
func readTargets(ctx context.Context, call *tool.Call, texts []string, prefetch func(projectKey string)) ([]targetIssue, error) {
	refs, err := issueRefs(call.Backlog, texts)
	if err != nil {
		return nil, err
	}
	call.Backlog.Projects().Prefetch(ctx)
	if key, _, isKey := strings.Cut(refs[0], "-"); isKey && prefetch != nil {
		prefetch(key)
	}
	targets, err := backlog.Each(ctx, refs, func(ctx context.Context, ref string) (target targetIssue, err error) {
		if target.Issue, err = call.Backlog.Issue(ctx, ref); err == nil {
			target.project, err = resolve.ChangeableProject(ctx, call, target.ProjectID)
		}
		if err != nil {
			return target, inBatch(err, len(refs), ref)
		}
		return target, nil
	})
	if err != nil {
		return nil, err
	}
	return backlog.Distinct(targets), nil
}

// issueRefs also takes several keys in one text, as in "APP-1, APP-2".
func issueRefs(session *backlog.Session, texts []string) (refs []string, err error) {
	for _, typed := range texts {
		parts := []string{typed}
		if !backlog.IsURL(typed) {
			parts = text.SplitCommas(strings.ReplaceAll(typed, "\n", ","))
		}
		for _, part := range parts {
			ref, err := session.IssueRef(part)
			if err != nil {
				return nil, err
			}
			refs = append(refs, ref)
		}
	}
	if len(refs) == 0 {
		return nil, tool.BadInput("No issue is named. Pass a key such as APP-12.")
	}
	return refs, checkBatchSize(len(refs))
}

// readTarget reads the one issue that a call is to change.
func readTarget(ctx context.Context, call *tool.Call, text string) (targetIssue, error) {
	if _, err := call.Backlog.IssueRef(text); err != nil {
		return targetIssue{}, err
	}
	targets, err := readTargets(ctx, call, []string{text}, nil)
	if err != nil {
		return targetIssue{}, err
	}
	return targets[0], nil
}

// unchanged returns the check that the issue is still as it was read.
func (t targetIssue) unchanged(call *tool.Call) func(context.Context) error {
	return func(ctx context.Context) error {
		values, err := issueValues(ctx, call.Backlog, t.Issue)
		if err != nil {
			return err
		}
		return edit{kind: "issue", path: issuePath(t.ID), key: t.Key}.expect(ctx, call.Backlog, values)
	}
}
