//go:build !headless

package review

import (
	"cmp"
	"slices"
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/approval"
)

// Text is all that a request would send. brief leaves out only text that stays as it is.
type Text struct {
	Brief, whole []ui.Line
	condensed    bool
}

func (t *Text) add(lines ...ui.Line) {
	t.Brief, t.whole = append(t.Brief, lines...), append(t.whole, lines...)
}

func Describe(changes []approval.Change) (text Text) {
	for i, change := range changes {
		heading := changeTitle(change)
		if change.Target != "" {
			heading = i18n.T("%s: %s", heading, change.Target)
		}
		if change.Project != "" && !strings.HasPrefix(change.Target, change.Project+"-") {
			heading = "[" + change.Project + "] " + heading
		}
		if len(changes) > 1 {
			heading = i18n.T("%d of %d", i+1, len(changes)) + "   " + heading
		}
		text.add(oneLine(ui.HeadingLine, heading))
		// Short values go first, so that a long text cannot bury them.
		for _, field := range change.Fields {
			if !isLong(field) {
				text.addValue(change.Action, field)
			}
		}
		for _, field := range change.Fields {
			if isLong(field) {
				text.addDiff(field)
			}
		}
	}
	return text
}

// oneLine keeps a name from posing as further lines of the dialog.
func oneLine(kind ui.LineKind, text string) ui.Line {
	return ui.Line{Kind: kind, Text: strings.ReplaceAll(ui.Reveal(text), "\n", " ")}
}

func isLong(field approval.Field) bool {
	const longestInline = 160 // bytes
	both := field.Old + field.New
	return field.Long || len(both) > longestInline || strings.Contains(both, "\n")
}

func (t *Text) addDiff(field approval.Field) {
	t.add(oneLine(ui.LabelLine, FieldName(field.Name)))
	whole := ui.Diff(field.Old, field.New)
	brief, condensed := ui.Condense(whole, func(count int) string { return i18n.T("… unchanged lines: %d …", count) })
	t.whole, t.Brief, t.condensed = append(t.whole, whole...), append(t.Brief, brief...), t.condensed || condensed
}

func (t *Text) addValue(action approval.Action, field approval.Field) {
	name, none := FieldName(field.Name), i18n.T("(none)")
	if answers := map[string]string{"true": i18n.T("Yes"), "false": i18n.T("No")}; isFlag(field.Name) {
		field.Old, field.New = cmp.Or(answers[field.Old], field.Old), cmp.Or(answers[field.New], field.New)
	}
	if action == approval.Delete && field.New == "" {
		t.add(oneLine(ui.RemovedLine, i18n.T("%s: %s", name, field.Old)))
		return
	}
	before, value := "", cmp.Or(field.New, none)
	if action == approval.Update || field.Old != "" {
		before = cmp.Or(field.Old, none) + "  →  "
	}
	line := oneLine(ui.PlainLine, i18n.T("%s: %s", name, before))
	line.MarkFrom = len(line.Text)
	line.Text += ui.Reveal(value)
	line.MarkTo = len(line.Text)
	t.add(line)
}

func changeTitle(change approval.Change) string {
	kind := cmp.Or(map[string]string{
		"issue": i18n.T("issue"), "comment": i18n.T("comment"), "wiki": i18n.T("wiki page"), "document": i18n.T("document"),
		"pull_request": i18n.T("pull request"), "milestone": i18n.T("milestone"), "category": i18n.T("category"),
		"project": i18n.T("project"), "watching": i18n.T("watch"), "notification": i18n.T("notification"),
	}[change.Kind], change.Kind)
	switch change.Action {
	case approval.Create:
		return i18n.T("Create %s", kind)
	case approval.Comment:
		return i18n.T("Add comment")
	case approval.Upload:
		return i18n.T("Upload file")
	case approval.Delete:
		return i18n.T("Delete %s", kind)
	default:
		return i18n.T("Update %s", kind)
	}
}

func deletes(request approval.Request) bool {
	return slices.ContainsFunc(request.Changes, func(change approval.Change) bool { return change.Action == approval.Delete })
}

func projectsOf(request approval.Request) string {
	var projects []string
	for _, change := range request.Changes {
		if change.Project != "" && !slices.Contains(projects, change.Project) {
			projects = append(projects, change.Project)
		}
	}
	return strings.Join(projects, ", ")
}

func requestSpace(request approval.Request) string {
	if request.Demo {
		return i18n.T("demo space")
	}
	return cmp.Or(backlog.Host(request.Space), request.Space)
}

func requestFacts(request approval.Request) ui.Object {
	fact := func(label, value string) ui.Object {
		return ui.Grow(ui.Column(0, ui.Note(label), ui.Strong(text.Shorten(activity.Printable(value), 80))))
	}
	return ui.TopRow(12, fact(i18n.T("Space"), requestSpace(request)), fact(i18n.T("Project"), cmp.Or(projectsOf(request), i18n.T("(none)"))),
		fact(i18n.T("Tool"), request.Tool), ui.Column(0, ui.Row(0, ui.Note(i18n.T("Changes"))), ui.Row(0, ui.Strong(i18n.Number(len(request.Changes))))))
}

func requestWarning(request approval.Request) ui.Object {
	switch {
	case deletes(request):
		return ui.Notice(ui.Bad, "", i18n.T("This deletes something in Backlog, which cannot be undone."))
	case !request.Grantable():
		return ui.Notice(ui.Warn, "", i18n.T("This is always asked, as for a file from outside your upload folders. Check it with care."))
	}
	return nil
}

func isFlag(name string) bool {
	return slices.Contains([]string{"archived", "linked", "watching", "read", "mail_notify",
		"subtasks", "grandchildren", "charts", "wiki", "git", "documents", "files", "leaders_manage"}, name)
}

// FieldName translates the names of Backlog's own fields. A custom field keeps its name.
func FieldName(name string) string {
	return cmp.Or(map[string]string{
		"summary": i18n.T("Subject"), "description": i18n.T("Description"), "status": i18n.T("Status"), "assignee": i18n.T("Assignee"),
		"type": i18n.T("Issue type"), "priority": i18n.T("Priority"), "resolution": i18n.T("Resolution"), "milestone": i18n.T("Milestone"),
		"category": i18n.T("Category"), "version": i18n.T("Version"), "start_date": i18n.T("Start date"), "due_date": i18n.T("Due date"),
		"estimated_hours": i18n.T("Estimated hours"), "actual_hours": i18n.T("Actual hours"), "parent": i18n.T("Parent"), "emoji": i18n.T("Emoji"), "tag": i18n.T("Tag"),
		"related": i18n.T("Related issues"), "linked": i18n.T("Related issues"), "comment": i18n.T("Comment"), "content": i18n.T("Content"), "notify": i18n.T("Notify"),
		"file": i18n.T("File"), "name": i18n.T("Name"), "title": i18n.T("Title"), "key": i18n.T("Project key"), "note": i18n.T("Note"),
		"text_format": i18n.T("Text format"), "archived": i18n.T("Archived"), "watching": i18n.T("Watching"), "read": i18n.T("Marked as read"),
		"subtasks": i18n.T("Child issues"), "grandchildren": i18n.T("Grandchild issues"), "charts": i18n.T("Charts"), "wiki": "Wiki", "git": "Git",
		"mail_notify": i18n.T("Notify by e-mail"), "issue": i18n.T("Linked issue"), "base": i18n.T("Target branch"), "branch": i18n.T("Branch"),
		"documents": i18n.T("Documents"), "files": i18n.T("Files"), "leaders_manage": i18n.T("Project administrators manage each other"),
	}[name], name)
}
