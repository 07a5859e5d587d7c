package sentence

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/change"
)

func inBothLanguages(t *testing.T, say func() string, english, japanese string) {
	t.Helper()
	defer i18n.Choose("en")
	for language, want := range map[string]string{"en": english, "ja": japanese} {
		i18n.Choose(language)
		if got := say(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func choice(id int64, name string) record.Value {
	return record.Value{Choices: []backlog.Item{{ID: id, Name: name}}}
}

func update(number int, comment string, edits ...change.Edit) change.Change {
	return change.Change{
		Action: change.Update, Target: record.IssueRef(int64(number)), Project: change.Project{ID: 1, Key: "APP"},
		Key: fmt.Sprint("APP-", number), Title: "Login fails", Comment: comment, Edits: edits,
	}
}

func TestLinesOfTheLog(t *testing.T) {
	for _, c := range [][3]string{
		{`"tool":"get_issues","outcome":"ok","arguments":{"assignee":"me","due_date":"overdue"},"found":4`,
			"Zed searched my overdue issues: 4 found", "Zedが自分の期限切れの課題を検索しました：4件"},
		{`"tool":"get_issues","outcome":"ok","arguments":{"project":["APP"],"type":"Bug","group_by":"status"},"found":1200`,
			"Zed counted issues in APP (issue type: Bug) by status: 1,200 found", "ZedがAPPの課題（種別：Bug）を状態別に集計しました：1,200件"},
		{`"tool":"get_wiki","outcome":"ok","target":"APP wiki page 5","page":"Home"`,
			"Zed read the wiki page “Home” in APP", "ZedがAPPのWikiページ「Home」を閲覧しました"},
		{`"tool":"update_wiki","outcome":"ok","target":"APP wiki page 5020002","writes":1`,
			"Zed changed a wiki page in APP", "ZedがAPPのWikiページを変更しました"},
		{`"tool":"update_issue","outcome":"refused","reason":"read_only","target":"APP-4 +6"`,
			"Zed tried to change APP-4 and 6 more", "ZedがAPP-4ほか6件を変更しようとしました"},
		{`"tool":"update_issue","outcome":"ok","target":"APP-4"`,
			"Zed wanted to change APP-4 — it was so already", "ZedがAPP-4を変更しようとしました — 変更は不要でした"},
		{`"tool":"standup","outcome":"running"`, "Zed started to run the tool “standup”", "Zedがツール「standup」を実行しています"},
		{`"tool":"access","transport":"cli","access":[{"subject":"project_level","project":"APP","from":"read","to":"write"}]`,
			"A command set APP from “Read-only” to “Read and write”", "コマンドがAPPを「読み取り専用」から「読み書き」に変更しました"},
	} {
		var entry activity.Entry
		if err := json.Unmarshal([]byte(`{"client":"Zed",`+c[0]+"}"), &entry); err != nil {
			t.Fatal(err)
		}
		inBothLanguages(t, func() string { return Call(entry, Record{}) }, c[1], c[2])
	}
}

func TestChanges(t *testing.T) {
	assigned := update(5, "", change.Edit{Field: record.Assignee, Before: choice(1, "Emma"), After: choice(2, "Ken")})
	entry := activity.Entry{Client: "Zed", Tool: "update_issue", Outcome: activity.OK, Writes: 1}
	inBothLanguages(t, func() string { return Call(entry, Record{[]change.Change{assigned}, true}) },
		"Zed changed APP-5 Login fails — assignee Emma → Ken", "ZedがAPP-5「Login fails」を変更しました — 担当者 Emma → Ken")

	var moved, postponed []change.Change
	for number := range 30 {
		moved = append(moved, update(number, "Moved", change.Edit{Field: record.Milestones, After: choice(13, "Sprint 13")}))
		later := change.Edit{Field: record.DueDate, After: record.Text(fmt.Sprint("2027-01-", number)), Adjust: &change.Adjustment{Plus: 3}}
		postponed = append(postponed, update(number, "", later))
	}
	inBothLanguages(t, func() string { return Wish("Zed", moved) },
		"Zed wants to move 30 issues to Sprint 13 and comment on each", "Zedが30件の課題をSprint 13に移動し、それぞれにコメントしようとしています")
	inBothLanguages(t, func() string { return Wish("Zed", postponed) },
		"Zed wants to change the due date of 30 issues (+3 days)", "Zedが30件の課題の期限日を変更（+3日）しようとしています")

	// One item that differs must not hide behind the others' value.
	moved[29].Edits[0].After = choice(14, "Sprint 14")
	if said := Wish("Zed", moved); strings.Contains(said, "Sprint") {
		t.Errorf("it says %q", said)
	}

	deleted := update(3, "")
	deleted.Action = change.Delete
	inBothLanguages(t, func() string { return Order([]change.Change{deleted}) }, "Delete APP-3", "APP-3を削除")
	inBothLanguages(t, func() string { return Order(moved) }, "Change 30 issues", "30件の課題を変更")
	inBothLanguages(t, func() string { return Wish("Zed", []change.Change{assigned, deleted}) },
		"Zed wants to change APP-5 and delete APP-3", "ZedがAPP-5を変更し、APP-3を削除しようとしています")
}

func TestEveryBuiltinToolHasItsOwnWords(t *testing.T) {
	for _, builtin := range catalog.Tools() {
		said := Call(activity.Entry{Client: "Zed", Tool: builtin.Name, Outcome: activity.OK}, Record{})
		if strings.Contains(said, "the tool") || strings.Contains(said, "  ") || strings.HasSuffix(said, " ") {
			t.Errorf("%s: %q", builtin.Name, said)
		}
	}
}

func TestASentenceIsOneLineWhateverTheNames(t *testing.T) {
	sly := update(1, "")
	sly.Title, sly.Comment = "a\nb\u202e\x1b[2J", "text"
	if said := Wish("x\ny", []change.Change{sly}); strings.ContainsAny(said, "\n\u202e\x1b") {
		t.Errorf("it says %q", said)
	}
}
