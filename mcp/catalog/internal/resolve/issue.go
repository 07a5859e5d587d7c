package resolve

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/tool"
)

// IssueToRead is Session.IssueRef that also finds the one issue key in a branch name, such as feature/APP-3-refresh.
// Writes do not use it, since they must not guess.
func IssueToRead(ctx context.Context, session *backlog.Session, typed string) (string, error) {
	ref, notARef := session.IssueRef(typed)
	if notARef == nil || backlog.IsURL(typed) || !strings.Contains(text.Tidy(typed), "-") {
		return ref, notARef
	}
	projects, err := session.Projects().All(ctx)
	if err != nil {
		return "", err
	}
	var keys []string
	candidates := regexp.MustCompile(`([A-Z0-9_]+)-([1-9][0-9]*)`).FindAllStringSubmatch(strings.ToUpper(text.Tidy(typed)), -1)
	for _, candidate := range candidates {
		if project := longestKeyAtEnd(candidate[1], projects); project != "" {
			keys = append(keys, project+"-"+candidate[2])
		}
	}
	keys = slices.Compact(slices.Sorted(slices.Values(keys)))
	switch len(keys) {
	case 0:
		return "", notARef
	case 1:
		return keys[0], nil
	}
	return "", tool.BadInput("That names several issues: %s. Pass one.", text.Shorten(strings.Join(keys, ", "), 200))
}

// longestKeyAtEnd finds APP in FIX_APP, since both keys and branch names have underscores.
func longestKeyAtEnd(word string, projects []backlog.Project) (key string) {
	for _, project := range projects {
		if strings.HasSuffix("_"+word, "_"+project.Key) && len(project.Key) > len(key) {
			key = project.Key
		}
	}
	return key
}
