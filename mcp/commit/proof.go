package commit

import (
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
)

// compareSaved fills the outcome from the item as Backlog saved it. Backlog answers
// 200 also where it ignored a field, so only its reply proves what was changed.
func (a *attempt) compareSaved(before reading, sent []change.Edit, saved record.Record) {
	o, c := &a.outcome, a.change
	o.Saved = c.Target
	if c.Action == change.Create {
		o.Saved = saved.Ref
		a.nameNewItem(saved)
	}
	if !saved.Updated.IsZero() {
		o.At = saved.Updated
	}
	// An issue gains fields with a new type, and a watching gains its note when it starts.
	canGain := c.Target.Kind == record.Issue && before.whole || c.Target.Kind == record.Watching && c.Value(record.Watched).Same(record.Bool(true))
	for _, edit := range sent {
		held := saved.Values.Get(edit.Field)
		if !edit.Dropped && wasIgnored(c, edit, saved) {
			o.NotSaved = append(o.NotSaved, edit.Field.Name)
		}
		if !held.Same(edit.After) {
			edit.After = held
		}
		// Whoever sent a whole text knows it. One who sent a part may not have seen the rest.
		if edit.Field.Type == record.LongText && (edit.Adjust == nil || edit.Guarded) {
			o.TextVersion = saved.TextVersion
		}
		edit.Gained = canGain && !before.Values.Has(edit.Field)
		edit.Adjust, edit.Dropped = nil, false
		if c.Action == change.Update && edit.Changes() {
			o.Edits = append(o.Edits, edit)
		}
	}
	if canGain {
		o.Edits = append(o.Edits, gainedFields(before.Values, saved.Values, sent)...)
	}
}

func wasIgnored(c change.Change, edit change.Edit, saved record.Record) bool {
	held := saved.Values.Get(edit.Field)
	switch {
	case c.Target.Kind == record.Document:
		// A document's replies lack fields, and its Markdown may be rewritten into what it was.
		return false
	case !saved.Values.Has(edit.Field) && c.Target.Kind != record.Issue:
		return false
	case edit.Field.Type == record.Line || edit.Field.Type == record.LongText:
		// Backlog may trim or rewrite a text, so only the old text proves that the new one was ignored.
		return held.Same(edit.Before) && strings.TrimSpace(edit.After.Text) != strings.TrimSpace(held.Text)
	}
	return !held.Same(edit.After)
}

// gainedFields returns the fields that the item did not have before. An undo takes
// them away again, so it has to notice if someone has filled one in.
func gainedFields(before, after record.Values, sent []change.Edit) (gained []change.Edit) {
	for _, held := range after {
		wasSent := slices.ContainsFunc(sent, func(edit change.Edit) bool { return edit.Field.Param == held.Field.Param })
		if !before.Has(held.Field) && !wasSent {
			gained = append(gained, change.Edit{Field: held.Field, After: held.Value, Gained: true})
		}
	}
	return gained
}

// nameNewItem gives the outcome the key and address of what was created.
func (a *attempt) nameNewItem(made record.Record) {
	o, c := &a.outcome, a.change
	switch made.Ref.Kind {
	case record.Issue:
		o.Key, o.URL = made.Key, a.session.IssueURL(made.Key)
	case record.IssueComment, record.PullRequestComment:
		o.URL = backlog.CommentURL(c.URL, made.Ref.ID)
	case record.Wiki:
		o.URL = a.session.WikiURL(made.Ref.ID)
	case record.Document:
		o.Key, o.URL = made.Ref.Document, a.session.DocumentURL(c.Project.Key, made.Ref.Document)
	case record.PullRequest:
		_, repository, _ := strings.Cut(c.Key, "/")
		pull := backlog.PullRequestRef{Project: c.Project.Key, Repository: repository, Number: fmt.Sprint(made.Ref.ID)}
		o.Key, o.URL = pull.String(), a.session.PullRequestURL(pull)
	}
}

func notSaved(fields []string, rest string) error {
	return backlog.Errorf(backlog.Rejected,
		"These fields were not saved: %s. Backlog ignores a field that the project's settings or plan do not use, as it does with start dates and hours without charts. %s",
		strings.Join(fields, ", "), rest)
}

// explainRefusal words the refusals that Backlog gives as bare message keys, or for another cause than it names.
func explainRefusal(err error, c change.Change, edits []change.Edit) error {
	if backlog.KindOf(err) != backlog.Rejected {
		return err
	}
	said := strings.ToLower(err.Error())
	switch {
	case strings.Contains(said, "no comment content") || strings.Contains(said, "change the status or post a comment"):
		// Backlog says this when the request changed nothing, so it ignored every field.
		names := make([]string, len(edits))
		for i, edit := range edits {
			names[i] = edit.Field.Name
		}
		return notSaved(names, "Nothing was changed.")
	case strings.Contains(said, "duplicate"):
		field := "name"
		if strings.Contains(said, ": key") {
			field = "key"
		}
		return fmt.Errorf("Another %s already has that %s. Choose a different %[2]s, or change the existing one. %w", kindWords(c.Target.Kind), field, err)
	case strings.Contains(said, "parentissueid"):
		return fmt.Errorf("Issues can be nested three levels deep at most, or two in a project without grandchildren, and an issue's own children count. %w", err)
	}
	return err
}
