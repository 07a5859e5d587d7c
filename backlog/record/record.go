package record

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
)

// Record is an item as Backlog gave it.
type Record struct {
	Ref Ref
	// Key is an issue's key. Other items have none.
	Key    string
	Values Values
	Files  []backlog.Attachment
	backlog.Audit
	// TextVersion names this state of the item's long texts.
	TextVersion string
	// Outdated marks a document whose text Backlog could not bring up to date.
	Outdated bool
}

// OfIssue returns an issue's record. The parent has only its id.
func OfIssue(ctx context.Context, session *backlog.Session, issue backlog.Issue) (Record, error) {
	zone, err := session.Zone(ctx)
	if err != nil {
		return Record{}, err
	}
	var resolution Value
	if issue.Resolution != nil {
		resolution = Chosen(*issue.Resolution)
	}
	values := Values{
		{Summary, Text(issue.Summary)},
		{Description, Text(issue.Description)},
		{IssueType, Chosen(backlog.IfSet(issue.Type)...)},
		{Status, Chosen(backlog.IfSet(issue.Status)...)},
		{Resolution, resolution},
		{Priority, Chosen(backlog.IfSet(issue.Priority)...)},
		{Assignee, Chosen(backlog.IfSet(issue.Assignee)...)},
		{Milestones, Chosen(issue.Milestones...)},
		{Categories, Chosen(issue.Categories...)},
		{Versions, Chosen(issue.Versions...)},
		{StartDate, Text(issue.StartDate.In(zone))},
		{DueDate, Text(issue.DueDate.In(zone))},
		{EstimatedHours, optionalFloat(issue.EstimatedHours)},
		{ActualHours, optionalFloat(issue.ActualHours)},
		{ParentIssue, Chosen(backlog.IfSet(backlog.Item{ID: issue.ParentID})...)},
	}
	for _, custom := range issue.CustomFields {
		values = append(values, FieldValue{Custom(custom.Item, custom.Type), customValue(custom, zone)})
	}
	return Record{
		Ref: IssueRef(issue.ID), Key: issue.Key, Values: values,
		Files: issue.Attachments, Audit: issue.Audit, TextVersion: issue.TextVersion(),
	}, nil
}

func optionalFloat(number *float64) Value {
	if number == nil {
		return Value{}
	}
	return Float(*number)
}

func customValue(custom backlog.CustomValue, zone *time.Location) Value {
	if custom.Type.HasOptions() {
		return Value{Choices: custom.Options(), Text: custom.Other}
	}
	return Text(custom.Text(zone))
}

// OfComment returns the record of a comment in the thread that ref is in.
func OfComment(ref Ref, comment backlog.Comment) Record {
	ref.ID = comment.ID
	return Record{
		Ref: ref, Values: Values{{CommentText, Text(comment.Content)}}, TextVersion: text.Version(comment.Content),
		Audit: backlog.Audit{CreatedBy: comment.CreatedBy, Created: comment.Created},
	}
}

// OfWiki returns a wiki page's record.
func OfWiki(page backlog.Wiki) Record {
	return Record{
		Ref:    Ref{Kind: Wiki, ID: page.ID},
		Values: Values{{Name, WikiName(page.Name, page.Tags)}, {Content, Text(page.Content)}},
		Files:  page.Attachments, Audit: page.Audit, TextVersion: page.Version(),
	}
}

// WikiName returns a page's name with its tags in front, unless the name brings
// its own. Backlog sets a page's tags by this prefix alone.
func WikiName(name string, tags []backlog.Item) Value {
	if len(tags) == 0 || strings.HasPrefix(name, "[") {
		return Text(name)
	}
	names := slices.Sorted(slices.Values(backlog.Names(tags)))
	return Text("[" + strings.Join(names, "][") + "] " + name)
}

// OfDocument returns a document's record.
func OfDocument(document backlog.Document) Record {
	values := Values{{Title, Text(document.Title)}, {Emoji, Text(document.Emoji)}, {Content, Text(document.Body)}}
	for _, tag := range document.Tags {
		values.Set(Tag(tag.Name), Text(tag.Name))
	}
	return Record{
		Ref: Ref{Kind: Document, Document: document.ID}, Values: values, Outdated: document.BodyIsStale,
		Files: document.Attachments, Audit: document.Audit, TextVersion: backlog.PageVersion(document.Body),
	}
}

// OfPullRequest returns a pull request's record.
func OfPullRequest(pull backlog.PullRequest) Record {
	var issue Value
	if pull.Issue != nil {
		issue = Chosen(*pull.Issue)
	}
	if pull.IssueIsHidden {
		// A placeholder keeps a change or an undo from mistaking the hidden link for no link.
		issue = Text("hidden")
	}
	values := Values{
		{Summary, Text(pull.Summary)},
		{Description, Text(pull.Description)},
		{Branch, Text(pull.Branch)},
		{Base, Text(pull.Base)},
		{Assignee, Chosen(backlog.IfSet(pull.Assignee)...)},
		{LinkedIssue, issue},
	}
	return Record{
		Ref: PullRequestRef(pull), Values: values,
		Files: pull.Attachments, Audit: pull.Audit, TextVersion: text.Version(pull.Description),
	}
}

// OfMilestone returns the record of a project's milestone or version.
func OfMilestone(ctx context.Context, session *backlog.Session, projectID int64, milestone backlog.Version) (Record, error) {
	zone, err := session.Zone(ctx)
	if err != nil {
		return Record{}, err
	}
	values := Values{
		{Name, Text(milestone.Name)},
		{Description, Text(milestone.Description)},
		{StartDate, Text(milestone.StartDate.In(zone))},
		{ReleaseDate, Text(milestone.DueDate.In(zone))},
		{Archived, Bool(milestone.Archived)},
	}
	ref := Ref{Kind: Milestone, ID: milestone.ID, Project: projectID}
	return Record{Ref: ref, Values: values, TextVersion: text.Version(milestone.Description)}, nil
}

// OfWatching returns the record of the user's watching of an issue. The zero Watching stands for none.
func OfWatching(issueID int64, watching backlog.Watching) Record {
	values := Values{{Watched, Bool(watching.ID != 0)}}
	if watching.ID != 0 {
		values.Set(Note, Text(watching.Note))
	}
	return Record{Ref: Ref{Kind: Watching, ID: watching.ID, Parent: issueID}, Values: values}
}

// projectReply is a project as Backlog sends it. Its members are named as its form parameters are.
type projectReply map[string]json.RawMessage

func (p projectReply) value(member string) Value {
	var value Value
	if json.Unmarshal(p[member], &value.Text) != nil {
		value.Text = string(p[member])
	}
	return value
}

func (p projectReply) record() Record {
	values := Values{{ProjectKey, p.value("projectKey")}}
	for _, field := range slices.Concat([]Field{Name, TextFormat, Archived}, ProjectFeatures) {
		values.Set(field, p.value(field.Param))
	}
	id, _ := strconv.ParseInt(p.value("id").Text, 10, 64)
	return Record{Ref: Ref{Kind: Project, ID: id}, Values: values}
}
