package catalog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/tool"
)

// Reading tools note here the texts that they show, so that a write cannot replace one unread.

// textName names one text of the item at a path. Only a pull request's number is not unique.
func textName(kind, itemPath, param string) string {
	if kind != "pull_request" {
		itemPath = path.Base(itemPath)
	}
	return kind + " " + itemPath + " " + param
}

func issueTexts(issue backlog.Issue) fieldValues {
	texts := fieldValues{longValue("description", "description", issue.Description)}
	for _, field := range issue.CustomFields {
		if field.Type <= backlog.TextAreaField {
			texts = append(texts, customTextValue(field.Item, field.Type, field.Text(time.UTC)))
		}
	}
	return texts
}

// noteIssue takes whole for a result that shows the issue's texts to their end.
func noteIssue(call *tool.Call, issue backlog.Issue, whole bool) {
	for _, value := range issueTexts(issue) {
		call.NoteShown(textName("issue", issuePath(issue.ID), value.Param), value.text(), whole)
	}
}

// noteIssueRow is for an issue in a list with these columns.
func noteIssueRow(call *tool.Call, issue backlog.Issue, columns []string) {
	for _, value := range issueTexts(issue) {
		if slices.Contains(columns, value.Name) {
			noteCell(call, textName("issue", issuePath(issue.ID), value.Param), value.text())
		}
	}
}

func noteMilestone(call *tool.Call, milestone backlog.Version) {
	noteCell(call, textName("milestone", idText(milestone), "description"), milestone.Description)
}

func noteCell(call *tool.Call, name, text string) {
	call.NoteShown(name, text, !isLonger(text, longestCell))
}

// noteComment takes the kind "comment" or "pull_request_comment".
func noteComment(call *tool.Call, kind string, comment backlog.Comment, whole bool) {
	call.NoteShown(textName(kind, fmt.Sprint(comment.ID), "content"), comment.Content, whole)
}

func notePullRequest(call *tool.Call, pull backlog.PullRequest, whole bool) {
	call.NoteShown(textName("pull_request", pullRequestPath(pull), "description"), pull.Description, whole)
}

// noteWritten keeps the caller's own change from counting as someone else's.
func (e edit) noteWritten(call *tool.Call, made fieldEdits) {
	for _, edit := range made {
		if !edit.After.Prose {
			continue
		}
		name := textName(e.kind, e.path, edit.After.Param)
		if edit.After.Param != e.patched {
			call.NoteShown(name, edit.After.text(), true)
		} else if sight := call.SightOf(name, edit.Before.text()); sight == tool.SeenWhole || sight == tool.SeenInPart {
			call.NoteShown(name, edit.After.text(), sight == tool.SeenWhole)
		}
	}
}

// checkReplaced fails if a whole new text would lose a part of the old one that the caller has not seen.
func (e edit) checkReplaced(call *tool.Call) error {
	const inPlace = " Or change a description with edits, which keep the rest."
	advice := cmp.Or(map[string]string{
		"issue":                "Read it to its end with get_issue, and redo the change on that." + inPlace,
		"pull_request":         "Read it to its end with get_pull_request, and redo the change on that." + inPlace,
		"comment":              "Read it to its end with get_issue_comments, and redo the change on that.",
		"pull_request_comment": "Read it to its end with get_pull_request, and redo the change on that.",
	}[e.kind], "Read it again. If it is shown cut, the user can edit it in Backlog, or you can clear it first.")
	for _, edit := range e.current.editsTo(e.wanted) {
		old, text := edit.Before.text(), edit.After.text()
		if !edit.After.Prose || edit.After.Param == e.patched || old == "" || text == "" {
			continue
		}
		sight := call.SightOf(textName(e.kind, e.path, edit.After.Param), old)
		trusted := sight == tool.SeenWhole && strings.Count(text, cutMark) <= strings.Count(old, cutMark)
		switch {
		case sight == tool.ChangedSince:
			return backlog.Errorf(backlog.Conflict, "The %s of %s was edited after you read it, and replacing it would lose that edit. %s", edit.After.Name, e.key, advice)
		case sight == tool.SeenInPart || !trusted && isCutCopy(text, old):
			return tool.BadInput("The %s of %s is longer than the part that was shown or sent back, and replacing it would lose the rest. %s", edit.After.Name, e.key, advice)
		}
	}
	return nil
}
