package search

import (
	"context"
	"slices"

	"backlog-mcp/backlog"
)

// fieldWords has each standard field's name, then what Backlog's pages, its API and people call it.
var fieldWords = [][]string{
	{"key", "issue key", "キー", "課題キー"}, {"summary", "title", "subject", "件名", "タイトル"}, {"description", "詳細", "説明"},
	{"type", "issue type", "種別"}, {"status", "state", "状態", "ステータス"}, {"priority", "優先度"}, {"resolution", "完了理由"},
	{"assignee", "assigned to", "担当者", "担当"}, {"due_date", "due", "deadline", "期限日", "期限"}, {"start_date", "start", "開始日"},
	{"milestone", "milestones", "sprint", "マイルストーン"}, {"category", "categories", "カテゴリー", "カテゴリ"},
	{"version", "versions", "発生バージョン", "バージョン"}, {"estimated_hours", "予定時間"}, {"actual_hours", "実績時間"},
	{"created", "created at", "登録日", "作成日"}, {"created_by", "created user", "creator", "reporter", "登録者", "作成者"},
	{"updated", "updated at", "更新日"}, {"updated_by", "updated user", "更新者"}, {"parent", "parent issue", "親課題"},
	{"attachments", "attachment", "添付", "添付ファイル"}, {"shared_files", "共有ファイル"}, {"project", "プロジェクト"},
}

// FieldWords returns a list for each standard field: its name, and then the other words for it.
func FieldWords() [][]string { return fieldWords }

// FieldName returns the standard field that name is another word for. Any other
// name stays as it is, and so does one that a custom field has.
func (q *Query) FieldName(ctx context.Context, name string) string {
	index := slices.IndexFunc(fieldWords, func(words []string) bool { return isOneOf(name, words[1:]...) })
	if index < 0 {
		return name
	}
	// A standard field can be read even where custom ones cannot.
	if custom, _ := q.AllCustomFields(ctx); len(backlog.Matches(slices.Concat(custom...), name)) > 0 {
		return name
	}
	return fieldWords[index][0]
}

// AllCustomFields returns the custom fields of each searched project.
func (q *Query) AllCustomFields(ctx context.Context) ([][]backlog.CustomField, error) {
	projects, err := q.scope(ctx)
	if err != nil {
		return nil, err
	}
	return listsOf(ctx, projects, q.session.CustomFields, false)
}

// StandardField returns the name of the standard field that a word stands for, in English or Japanese.
func StandardField(word string) (name string, found bool) {
	index := slices.IndexFunc(fieldWords, func(words []string) bool { return isOneOf(word, words...) })
	if index < 0 {
		return "", false
	}
	return fieldWords[index][0], true
}
