package commit

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/record"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/space"
)

// The first release kept undo records in undo/call-ID.json, with each change in undo/call-ID-N.json.

type oldRecord struct {
	Format   int          `json:"format"`
	Space    space.Served `json:"space"`
	Pipeline string       `json:"pipeline"`
	Slots    int          `json:"slots"`
}

type oldChange struct {
	Steps []oldStep `json:"steps"`
	Stays []string  `json:"stays"`
}

type oldStep struct {
	Kind      string `json:"kind"`
	ProjectID int64  `json:"project_id"`
	Key       string `json:"key"`
	Title     string `json:"title"`
	Item      string `json:"item"`
	Path      string `json:"path"`
	Edits     []struct {
		Before oldValue `json:"before"`
		After  oldValue `json:"after"`
	} `json:"edits"`
	IssueID int64     `json:"issue_id"`
	OtherID int64     `json:"other_id"`
	Added   bool      `json:"added"`
	Text    string    `json:"text"`
	At      time.Time `json:"at"`
}

type oldValue struct {
	Param string     `json:"param"`
	Name  string     `json:"name"`
	Form  url.Values `json:"form"`
	Label string     `json:"label"`
	Long  bool       `json:"long"`
}

var errDamaged = errors.New("the record of that call is damaged, so it cannot be undone")

// oldFiles returns how the names of a call's files start. ok is false for an id that could name a file elsewhere.
func oldFiles(home, call string) (base string, ok bool) {
	ok = call != "" && strings.Trim(call, "0123456789abcdefghijklmnopqrstuvwxyz") == ""
	return filepath.Join(home, "undo", "call-"+call), ok
}

func readOldFile(path string, into any) error {
	info, err := os.Stat(path)
	if err != nil || time.Since(info.ModTime()) > proposal.Lifetime {
		return ErrNoUndo
	}
	data, err := os.ReadFile(path)
	if err == nil && json.Unmarshal(data, into) != nil {
		return errDamaged
	}
	return err
}

func readFormatOne(home, call string) (plan UndoPlan, err error) {
	base, ok := oldFiles(home, call)
	if !ok {
		return plan, ErrNoUndo
	}
	var head oldRecord
	if err := readOldFile(base+".json", &head); err != nil {
		return plan, err
	}
	if head.Format != 1 {
		return plan, errDamaged
	}
	plan.Space = head.Space
	if head.Space.Demo {
		plan.Demo = head.Pipeline
	}
	for slot := range head.Slots {
		var old oldChange
		if err := readOldFile(fmt.Sprintf("%s-%d.json", base, slot), &old); err != nil && !errors.Is(err, ErrNoUndo) {
			return plan, err
		}
		for _, step := range old.Steps {
			inverse, err := step.inverse()
			if err != nil {
				return plan, err
			}
			plan.Changes = append(plan.Changes, inverse)
		}
		for _, sentence := range old.Stays {
			plan.Stays = append(plan.Stays, Stay{Sentence: sentence})
		}
	}
	if len(plan.Changes)+len(plan.Stays) == 0 {
		return plan, ErrNoUndo
	}
	slices.Reverse(plan.Changes)
	plan.Changes = withOneEditPerField(plan.Changes)
	return plan, nil
}

// dropFormatOne removes a call's main file. Its other files are then ignored, and pruned once they are old.
func dropFormatOne(home, call string) error {
	base, ok := oldFiles(home, call)
	if !ok {
		return nil
	}
	if err := os.Remove(base + ".json"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (s oldStep) inverse() (change.Change, error) {
	c := change.Change{Action: change.Update, Target: record.IssueRef(s.IssueID), Project: change.Project{ID: s.ProjectID}, Key: s.Key, Title: s.Title}
	switch s.Kind {
	case "comment":
		c.Withdraw = &change.Posted{ID: s.OtherID, Text: s.Text, At: s.At}
	case "link":
		c.Links = []change.Link{{Issue: backlog.Item{ID: s.OtherID}, Add: !s.Added}}
	case "watching":
		watched := record.OfWatching(s.IssueID, backlog.Watching{ID: 1, Note: s.Text})
		unwatched := record.OfWatching(s.IssueID, backlog.Watching{})
		c.Target, c.Edits = unwatched.Ref, change.Edits(unwatched.Values, watched.Values)
		if s.Added {
			c.Edits = change.Edits(watched.Values, unwatched.Values)
		}
	case "fields":
		c.Target = s.target()
		for _, made := range s.Edits {
			field := record.Field{Name: made.After.Name, Param: made.After.Param, Type: record.Line}
			if made.After.Long {
				field.Type = record.LongText
			} else if made.Before.Label+made.After.Label != "" {
				field.Type = record.Choice
			}
			edit := change.Edit{Field: field, Before: made.After.value(field), After: made.Before.value(field), Guarded: true}
			edit.Dropped = made.Before.Form == nil
			c.Edits = append(c.Edits, edit)
		}
	default:
		return c, fmt.Errorf("the record has a step of the unknown kind %q", s.Kind)
	}
	return c, nil
}

// target reads the ids out of an API path such as /issues/12/comments/34.
func (s oldStep) target() record.Ref {
	ref := record.Ref{Kind: record.Kind(s.Item)}
	var ids []int64
	segments := strings.Split(s.Path, "/")
	for _, segment := range segments {
		if id, err := strconv.ParseInt(segment, 10, 64); err == nil {
			ids = append(ids, id)
		}
	}
	places := map[record.Kind][]*int64{
		record.IssueComment:       {&ref.Parent, &ref.ID},
		record.Milestone:          {&ref.Project, &ref.ID},
		record.PullRequest:        {&ref.Project, &ref.Repository, &ref.ID},
		record.PullRequestComment: {&ref.Project, &ref.Repository, &ref.Parent, &ref.ID},
	}[ref.Kind]
	if ref.Kind == record.Document {
		ref.Document = segments[len(segments)-1]
	} else if places == nil {
		places = []*int64{&ref.ID}
	}
	for i := range min(len(places), len(ids)) {
		*places[i] = ids[i]
	}
	return ref
}

func (v oldValue) value(field record.Field) (value record.Value) {
	if field.Type != record.Choice {
		return record.Text(v.Form.Get(v.Param))
	}
	value.Text = v.Form.Get(v.Param + "_otherValue")
	names := strings.Split(v.Label, ", ")
	for i, digits := range v.Form[v.Param] {
		if id, err := strconv.ParseInt(digits, 10, 64); err == nil {
			value.Choices = append(value.Choices, backlog.Item{ID: id, Name: cmp.Or(names[min(i, len(names)-1)], digits)})
		}
	}
	return value
}
