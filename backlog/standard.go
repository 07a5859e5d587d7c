package backlog

import (
	"slices"

	"backlog-mcp/backlog/text"
)

// Ids that are the same in every space.
const (
	StatusOpen     = 1
	StatusClosed   = 4
	PriorityNormal = 3
)

// The standard names, which work whatever the space's language is.
var (
	statusNames = [][]string{
		1: {"Open", "未対応"},
		2: {"In Progress", "in_progress", "処理中"},
		3: {"Resolved", "処理済み", "処理済"},
		4: {"Closed", "完了"},
	}
	priorityNames   = [][]string{2: {"High", "高"}, 3: {"Normal", "中"}, 4: {"Low", "低"}}
	resolutionNames = [][]string{
		{"Fixed", "対応済み"},
		{"Won't Fix", "Won’t Fix", "wontfix", "対応しない"},
		{"Invalid", "無効"},
		{"Duplication", "Duplicate", "重複"},
		{"Cannot Reproduce", "再現しない"},
	}
	issueTypeNames = [][]string{{"Task", "タスク"}, {"Bug", "バグ"}, {"Request", "要望"}, {"Other", "その他"}}
)

func standardNames(names [][]string, id int64) []string {
	if id < 0 || id >= int64(len(names)) {
		return nil
	}
	return names[id]
}

// StandardSpellings returns a name and, if it is a standard status, priority, resolution or type, its other spellings.
func StandardSpellings(name string) []string {
	isName := func(spelling string) bool { return text.Fold(spelling) == text.Fold(name) }
	for _, spellings := range slices.Concat(statusNames, priorityNames, resolutionNames, issueTypeNames) {
		if slices.ContainsFunc(spellings, isName) {
			return append([]string{name}, spellings...)
		}
	}
	return []string{name}
}

func standardItems[T any](names [][]string, wrap func(Item) T) (items []T) {
	for id, names := range names {
		if len(names) > 0 {
			items = append(items, wrap(Item{ID: int64(id), Name: names[0]}))
		}
	}
	return items
}

// StandardStatuses returns the statuses that every project has, named in English.
func StandardStatuses() []Status {
	return standardItems(statusNames, func(item Item) Status { return Status{item} })
}

// StandardPriorities returns the priorities, named in English.
func StandardPriorities() []Priority {
	return standardItems(priorityNames, func(item Item) Priority { return Priority{item} })
}

// StandardResolutions returns the resolutions, named in English.
func StandardResolutions() []Resolution {
	return standardItems(resolutionNames, func(item Item) Resolution { return Resolution{item} })
}

// Status is a step of a project's workflow.
type Status struct{ Item }

// Priority is High, Normal or Low.
type Priority struct{ Item }

// Resolution is why an issue was closed. Id 0 is a real one.
type Resolution struct{ Item }

// IssueType is a kind of issue in a project.
type IssueType struct {
	Item
	TemplateSummary     string `json:"templateSummary"`
	TemplateDescription string `json:"templateDescription"`
}

func (s Status) aliases() []string { return standardNames(statusNames, s.ID) }

func (p Priority) aliases() []string { return standardNames(priorityNames, p.ID) }

func (r Resolution) aliases() []string { return standardNames(resolutionNames, r.ID) }

func (t IssueType) aliases() []string {
	for _, names := range issueTypeNames {
		if slices.Contains(names, t.Name) {
			return names
		}
	}
	return nil
}

// StandardName returns the English name of a standard status or issue type, or "".
func StandardName(item aliased) string {
	if names := item.aliases(); len(names) > 0 {
		return names[0]
	}
	return ""
}
