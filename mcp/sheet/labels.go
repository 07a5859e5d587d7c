package sheet

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
)

// The fields that the reading of a table itself depends on.
const (
	Key     = "key"
	Summary = "summary"
	// Informative stands for the columns that tell something and set nothing, such as ids and row numbers.
	Informative = "informative"
)

// label is what heads a field's column in the files that we write.
type label struct{ field, english, japanese string }

var labels = []label{
	{Key, "Key", "キー"},
	{Summary, "Summary", "件名"},
	{"description", "Description", "詳細"},
	{"type", "Type", "種別"},
	{"status", "Status", "状態"},
	{"resolution", "Resolution", "完了理由"},
	{"priority", "Priority", "優先度"},
	{"assignee", "Assignee", "担当者"},
	{"milestone", "Milestone", "マイルストーン"},
	{"category", "Category", "カテゴリー"},
	{"version", "Version", "発生バージョン"},
	{"start_date", "Start date", "開始日"},
	{"due_date", "Due date", "期限日"},
	{"estimated_hours", "Estimated hours", "予定時間"},
	{"actual_hours", "Actual hours", "実績時間"},
	{"parent", "Parent", "親課題"},
	{"comment", "Comment", "コメント"},
	{"created", "Created", "登録日"},
	{"created_by", "Created by", "登録者"},
	{"updated", "Updated", "更新日"},
	{"updated_by", "Updated by", "更新者"},
	{"attachments", "Attachments", "添付ファイル"},
	{"shared_files", "Shared files", "共有ファイル"},
	{"project", "Project", "プロジェクト"},
	{"id", "ID", "ID"},
	{"url", "URL", "URL"},
	{"count", "Count", "件数"},
}

// CustomMark follows the name of a custom field that is called as a standard one is.
const CustomMark = " (custom)"

// Label returns the header for a standard field, or for a custom field's name.
func Label(field string, inJapanese bool) string {
	index := slices.IndexFunc(labels, func(l label) bool { return l.field == field })
	switch {
	case index < 0 && IsLabel(field):
		return field + CustomMark
	case index < 0:
		return field
	case inJapanese:
		return labels[index].japanese
	}
	return labels[index].english
}

// otherHeaders are those of Backlog's own export and import, of the query tool, and of lists that people keep.
var otherHeaders = map[string][]string{
	Key:            {"issue"},
	"type":         {"種別名", "課題種別"},
	"priority":     {"優先度名"},
	"assignee":     {"担当者名", "担当者ユーザ名"},
	"milestone":    {"Milestone Name", "マイルストーン名"},
	"category":     {"Category Name", "カテゴリー名", "カテゴリ名"},
	"version":      {"Version Name", "発生バージョン名"},
	"parent":       {"Parent issue key", "Parent key", "親課題キー"},
	"created":      {"Created Date", "登録日時", "作成日時"},
	"updated":      {"Updated Date", "更新日時"},
	"shared_files": {"Shared File", "共有"},
	"project":      {"Project Name", "プロジェクト名"},
	Informative: {
		"Project ID", "Key ID", "Issue Type ID", "Category ID", "Version ID", "Status ID", "Priority ID", "Milestone ID",
		"Resolution ID", "Assignee ID", "Create User ID", "Update User ID",
		"プロジェクトID", "キーID", "種別ID", "カテゴリーID", "カテゴリID", "発生バージョンID", "状態ID", "優先度ID",
		"マイルストーンID", "完了理由ID", "担当者ID", "登録者ID", "更新者ID",
		"has_children", "closed", "reopened", "postponed",
		"No", "No.", "#", "項番", "番号", "連番",
	},
}

var fieldByHeader = sync.OnceValue(func() map[string]string {
	fields := map[string]string{}
	for _, words := range search.FieldWords() {
		for _, word := range words {
			fields[foldHeader(word)] = words[0]
		}
	}
	for field, headers := range otherHeaders {
		for _, header := range headers {
			fields[foldHeader(header)] = field
		}
	}
	for _, l := range labels {
		fields[foldHeader(l.field)] = l.field
		fields[foldHeader(l.japanese)] = l.field
	}
	return fields
})

func foldHeader(header string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text.Fold(header), "_", ""), "-", "")
}

// Backlog's export has a numbered column for each comment that was posted.
var postedComment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(comment|コメント)\d+$`) })

// FieldOf returns the standard field that a header names, or "".
func FieldOf(header string) string {
	const longestHeader = 100
	if len(header) > longestHeader {
		return ""
	}
	folded := foldHeader(Bare(header))
	if postedComment().MatchString(folded) {
		return Informative
	}
	return fieldByHeader()[folded]
}

// IsLabel reports whether a header is one that we write for a standard field, and not only another word for it.
func IsLabel(header string) bool {
	return slices.ContainsFunc(labels, func(l label) bool {
		return text.SameWord(header, l.field) || text.SameWord(header, l.japanese)
	})
}

var headerMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[*※]|\s*([*※]|※?必須|[(\[【]\s*(必須|任意|required|optional|h|hrs?|hours|時間)\s*[)\]】])$`)
})

// Bare returns a header without the mark that a form gives it, as in "件名（必須）".
func Bare(header string) string {
	return strings.TrimSpace(headerMark().ReplaceAllString(text.Tidy(header), ""))
}

// IsField reports whether name is a standard field's, spelled as the tools spell it.
func IsField(name string) bool {
	return slices.ContainsFunc(labels, func(l label) bool { return l.field == name })
}
