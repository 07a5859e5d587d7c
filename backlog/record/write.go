package record

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
)

// Writer changes items. Each method sends its write once.
type Writer struct {
	session *backlog.Session
	sender  *backlog.Sender
}

// NewWriter returns a Writer that uses sender. Tools cannot get a sender, so they cannot write directly.
func NewWriter(sender *backlog.Sender) Writer { return Writer{sender.Session(), sender} }

// Save is what one create or update sends.
type Save struct {
	Values Values
	// Replaces has the values that Values take the place of.
	Replaces Values
	// Comment goes with an update of an issue.
	Comment      string
	Notify       []int64
	NotifyByMail bool
	// Uploads are ids that Upload gave.
	Uploads []int64
}

func (s Save) form() url.Values {
	form := url.Values{}
	for _, set := range s.Values {
		param := set.Field.Param
		if set.Field.Type != Choice {
			form.Set(param, set.Value.Text)
			continue
		}
		form[param] = backlog.IDTexts(backlog.IDs(set.Value.Choices))
		if len(set.Value.Choices) == 0 {
			// Backlog clears a list by a single empty id.
			form.Set(param, "")
		}
		if set.Value.Text != "" || s.Replaces.Get(set.Field).Text != "" {
			form.Set(param+"_otherValue", set.Value.Text)
		}
	}
	if s.Comment != "" {
		form.Set("comment", s.Comment)
	}
	if s.NotifyByMail {
		form.Set("mailNotify", "true")
	}
	if len(s.Notify) > 0 {
		form["notifiedUserId[]"] = backlog.IDTexts(s.Notify)
	}
	if len(s.Uploads) > 0 {
		form["attachmentId[]"] = backlog.IDTexts(s.Uploads)
	}
	return form
}

// Create makes an item where ref points, and returns it as Backlog saved it.
func (w Writer) Create(ctx context.Context, ref Ref, save Save) (Record, error) {
	form := save.form()
	if ref.Kind == Issue || ref.Kind == Wiki || ref.Kind == Document {
		form.Set("projectId", strconv.FormatInt(ref.Project, 10))
	}
	return w.save(ctx, ref, backlog.Write{Method: http.MethodPost, Path: ref.listPath(), Form: form})
}

// Update changes an item's fields, and returns it as Backlog saved it.
func (w Writer) Update(ctx context.Context, ref Ref, save Save) (Record, error) {
	form := save.form()
	switch {
	case ref.Kind == Document:
		return w.updateDocument(ctx, ref, save)
	case ref.Kind == Watching:
		return w.updateWatching(ctx, ref, save)
	case ref.Kind == Milestone && !save.Values.Has(Name):
		// Backlog wants the name with every update.
		current, err := Read(ctx, w.session, ref)
		if err != nil {
			return Record{}, err
		}
		form.Set(Name.Param, current.Values.Get(Name).Text)
	}
	return w.save(ctx, ref, backlog.Write{Method: http.MethodPatch, Path: ref.path(), Form: form})
}

func (w Writer) save(ctx context.Context, ref Ref, write backlog.Write) (Record, error) {
	// Reading the reply needs the time zone. Fetch it first, so that it cannot fail after the write.
	if ref.Kind == Issue || ref.Kind == Milestone {
		if _, err := w.session.Zone(ctx); err != nil {
			return Record{}, err
		}
	}
	return exchange{w.session, w.sender, write}.item(ctx, ref)
}

// updateDocument sends one of a document's parts, since each has its own address:
// the text, the title and emoji, tags to add, or tags to remove.
func (w Writer) updateDocument(ctx context.Context, ref Ref, save Save) (Record, error) {
	if strings.HasPrefix(save.Values[0].Field.Param, tagPrefix) {
		return Record{Ref: ref, Values: save.Values}, w.changeTags(ctx, ref, save.Values)
	}
	write := backlog.Write{Method: http.MethodPatch, Path: ref.path(), Form: save.form()}
	if !save.Values.Has(Content) {
		return w.save(ctx, ref, write)
	}
	write.Path += "/content"
	saved, err := w.save(ctx, ref, write)
	if err != nil || !saved.Outdated && !saved.Values.Get(Content).IsEmpty() {
		return saved, err
	}
	// Backlog rewrites the Markdown, and undo must know the result, which this reply lacks.
	again, err := Read(ctx, w.session, ref)
	if err == nil && !again.Values.Get(Content).Same(save.Replaces.Get(Content)) {
		return again, nil
	}
	return Record{Ref: ref, Values: save.Values, Outdated: saved.Outdated}, nil
}

func (w Writer) changeTags(ctx context.Context, ref Ref, tags Values) error {
	method, form := http.MethodPost, url.Values{}
	for _, tag := range tags {
		form.Add("tagNames[]", strings.TrimPrefix(tag.Field.Param, tagPrefix))
		if tag.Value.IsEmpty() {
			method = http.MethodDelete
		}
	}
	return w.send(ctx, method, ref.path()+"/tags", form)
}

func (w Writer) updateWatching(ctx context.Context, ref Ref, save Save) (Record, error) {
	note := save.Values.Get(Note).Text
	if save.Values.Get(Watched).Same(Bool(true)) {
		form := url.Values{"issueIdOrKey": {strconv.FormatInt(ref.Parent, 10)}}
		if note != "" {
			form.Set(Note.Param, note)
		}
		return w.save(ctx, ref, backlog.Write{Method: http.MethodPost, Path: ref.listPath(), Form: form})
	}
	if save.Values.Has(Watched) {
		return OfWatching(ref.Parent, backlog.Watching{}), w.Delete(ctx, ref)
	}
	return w.save(ctx, ref, backlog.Write{Method: http.MethodPatch, Path: ref.path(), Form: url.Values{Note.Param: {note}}})
}

// Delete removes an item for good.
func (w Writer) Delete(ctx context.Context, ref Ref) error {
	return w.send(ctx, http.MethodDelete, ref.path(), nil)
}

// MarkRead marks a notification or a watching as read. A notification without an id stands for the badge.
func (w Writer) MarkRead(ctx context.Context, ref Ref) error {
	if ref.ID == 0 {
		return w.send(ctx, http.MethodPost, ref.listPath()+"/markAsRead", nil)
	}
	return w.send(ctx, http.MethodPost, ref.path()+"/markAsRead", nil)
}

// Link makes two issues related, or ends that.
func (w Writer) Link(ctx context.Context, issueID, otherID int64, related bool) error {
	path := backlog.Path("/issues/%s/relatedIssues", issueID)
	if related {
		return w.send(ctx, http.MethodPost, path, url.Values{"targetIssueId": {strconv.FormatInt(otherID, 10)}})
	}
	return w.send(ctx, http.MethodDelete, path+backlog.Path("/%s", otherID), nil)
}

// Upload sends a file, and returns the id that attaches it to an item.
func (w Writer) Upload(ctx context.Context, file backlog.File) (int64, error) {
	sent, err := backlog.Send[backlog.Item](ctx, w.sender, backlog.Write{Method: http.MethodPost, Path: "/space/attachment", File: &file})
	if failure, ok := errors.AsType[*backlog.Error](err); ok {
		// An upload that is never attached shows nowhere, and expires.
		failure.MayHaveHappened = false
	}
	return sent.ID, err
}

// AttachToWiki attaches files that Upload sent.
func (w Writer) AttachToWiki(ctx context.Context, ref Ref, uploads []int64) error {
	return w.send(ctx, http.MethodPost, ref.path()+"/attachments", Save{Uploads: uploads}.form())
}

// AttachToDocument sends a file and attaches it, which for a document is one step.
func (w Writer) AttachToDocument(ctx context.Context, ref Ref, file backlog.File) error {
	_, err := backlog.Send[ignored](ctx, w.sender, backlog.Write{Method: http.MethodPost, Path: ref.path() + "/attachments", File: &file})
	return err
}

func (w Writer) send(ctx context.Context, method, path string, form url.Values) error {
	_, err := backlog.Send[ignored](ctx, w.sender, backlog.Write{Method: method, Path: path, Form: form})
	return err
}

// ignored takes any JSON, for a reply that is of no interest.
type ignored struct{}

func (*ignored) UnmarshalJSON([]byte) error { return nil }
