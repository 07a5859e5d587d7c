package draft

import (
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// CheckTextVersion fails if edits would replace a long text of an item, and given does not
// show that the caller has read it as it now is. reader is the tool that reads it.
func CheckTextVersion(item record.Record, edits []change.Edit, given, reader string) error {
	i := slices.IndexFunc(edits, replacesText)
	if i < 0 || text.Fold(given) == item.TextVersion {
		return nil
	}
	cause := "needs text_version, so that nothing unseen is lost"
	if !IsBlank(given) {
		cause = "would lose an edit that was made after that text_version"
	}
	message := fmt.Sprintf("Nothing was changed: replacing the %s %s.", edits[i].Field.Name, cause)
	// The version covers every long text of the item, so it is given only with all of them, and after them.
	var texts strings.Builder
	for _, held := range item.Values {
		if held.Field.Type == record.LongText && !held.Value.IsEmpty() {
			fmt.Fprintf(&texts, "\nThe current %s:\n%s", held.Field.Name, held.Value.Text)
		}
	}
	if !result.FullBudget().Share(2).Take(texts.String()) {
		return backlog.Errorf(backlog.Conflict, "%s Change a part with edits, or read it to its end with %s, which then gives the text_version.", message, reader)
	}
	return backlog.Errorf(backlog.Conflict, "%s Redo the change on the current text.%s\nPass it with text_version %q.", message, texts.String(), item.TextVersion)
}

func replacesText(edit change.Edit) bool {
	return edit.Field.Type == record.LongText && edit.Adjust == nil && edit.Changes() && !edit.Before.IsEmpty() && !edit.After.IsEmpty()
}

// DescriptionEdit returns the edit that a description or edits of it ask for. given is false if neither is there.
func DescriptionEdit(item record.Record, whole string, replacements []change.Replacement, version string) (edit change.Edit, given bool, err error) {
	edit = change.Edit{Field: record.Description, Before: item.Values.Get(record.Description), After: record.Text(whole), Guarded: true}
	if len(replacements) == 0 {
		return edit, !IsBlank(whole), CheckNotNone(record.Description, edit.Before.Text, whole)
	}
	if !IsBlank(whole) {
		return edit, false, tool.BadInput("Pass description or edits, not both.")
	}
	edit.Adjust = &change.Adjustment{Replacements: replacements}
	edit.Guarded = text.Fold(version) == item.TextVersion
	shown, fits := Preview(edit)
	if fits && IsBlank(shown.After.Text) {
		return edit, false, tool.BadInput("The edits leave no description. To empty it, name it in clear.")
	}
	return shown, true, nil
}

// Preview works out an edit that builds on the old value. One that does not fit is no error
// here, since it may repeat an edit that was just made. Package commit tells the two apart.
func Preview(edit change.Edit) (shown change.Edit, fits bool) {
	shown, err := edit.On(edit.Before)
	if err != nil {
		edit.After = record.Value{}
		return edit, false
	}
	return shown, true
}
