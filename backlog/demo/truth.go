package demo

import (
	"slices"
	"time"
)

// IssueRecord is an issue as the space itself holds it, for a test to compare a client's answers with.
// People and settings go by their current names, and dates are yyyy-mm-dd or empty.
type IssueRecord struct {
	ID                                 int64
	Key, Project, Parent               string
	Summary, Description               string
	Type, Status, Priority, Resolution string
	StatusID                           int64
	Assignee, CreatedBy                string
	Categories, Versions, Milestones   []string
	CustomFields                       map[string]string // those with a value, as a change log shows them
	StartDate, DueDate                 string
	EstimatedHours, ActualHours        *float64
	Created, Updated                   time.Time // in the space's zone
	Children, Attachments              []string
	Comments                           []CommentRecord // oldest first
	DuplicateOf                        string          // the generated issue that this one reports again in other words
}

// CommentRecord is one entry of an issue's thread. Text is empty where only fields changed.
type CommentRecord struct {
	ID       int64
	Author   string
	At       time.Time
	Text     string
	Notified []string // mentioned, or told of the change
	Changes  []ChangeRecord
}

// ChangeRecord is a line of a change log, with the names of its time. Field is Backlog's word, such as "limitDate".
type ChangeRecord struct {
	Field, Old, New string
	// OldID and NewID are set for a status, priority or resolution, and outlast a renaming.
	OldID, NewID string
}

// PageRecord is a wiki page or a document.
type PageRecord struct {
	Kind               string // "wiki" or "document"
	ID, Project, Title string
	Text               string // what is saved, even while reads are stale
	Updated            time.Time
}

// Issues returns the issues of these projects, oldest first.
// With none named, it takes the projects that the owner of APIKey is a member of.
func (s *Server) Issues(projectKeys ...string) []IssueRecord {
	s.mu.RLock()
	defer s.mu.RUnlock()
	projects := s.space.projectsKeyed(projectKeys)
	issues := where(s.space.issues, func(i *issue) bool { return slices.Contains(projects, i.project) })
	return convert(issues, s.space.issueRecord)
}

// Issue returns one issue of any project.
func (s *Server) Issue(key string) (record IssueRecord, found bool) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	i := s.space.findIssue(key)
	if i == nil {
		return IssueRecord{}, false
	}
	return s.space.issueRecord(i), true
}

// Pages returns the wiki pages and documents of the projects that Issues would take. It leaves out the trash.
func (s *Server) Pages(projectKeys ...string) []PageRecord {
	s.mu.RLock()
	defer s.mu.RUnlock()
	projects := s.space.projectsKeyed(projectKeys)
	var pages []PageRecord
	for _, w := range s.space.wikis {
		if slices.Contains(projects, w.project) {
			updated := s.space.localTime(w.Updated)
			pages = append(pages, PageRecord{"wiki", formatID(w.ID), w.project.ProjectKey, w.Name, string(w.Content), updated})
		}
	}
	for _, d := range s.space.documents {
		if slices.Contains(projects, d.project) && !d.trashed {
			pages = append(pages, PageRecord{"document", d.ID, d.project.ProjectKey, d.Title, d.saved,
				s.space.localTime(d.Updated)})
		}
	}
	return pages
}

func (s *space) projectsKeyed(keys []string) []*project {
	if len(keys) == 0 {
		me := s.userByID(MyID)
		return where(s.projects, func(p *project) bool { return slices.Contains(p.members, me) })
	}
	return where(s.projects, func(p *project) bool { return slices.Contains(keys, p.ProjectKey) })
}

func (s *space) issueRecord(i *issue) IssueRecord {
	record := IssueRecord{
		ID: i.ID, Key: i.IssueKey, Project: i.project.ProjectKey, Parent: i.parent.key(),
		Summary: i.Summary, Description: i.Description,
		Type: i.IssueType.Name, Status: i.Status.Name, StatusID: i.Status.ID,
		Priority: i.Priority.Name, Resolution: displayName(i.Resolution),
		Assignee: displayUser(i.Assignee), CreatedBy: i.CreatedUser.Name,
		Categories: labels(i.Category), Versions: labels(i.Versions), Milestones: labels(i.Milestone),
		CustomFields: map[string]string{},
		StartDate:    i.StartDate.date(), DueDate: i.DueDate.date(),
		EstimatedHours: i.EstimatedHours, ActualHours: i.ActualHours,
		Created: s.localTime(i.Created), Updated: s.localTime(i.Updated),
		Children: convert(i.children, (*issue).key), Attachments: labels(i.Attachments),
		Comments:    convert(i.comments, s.commentRecord),
		DuplicateOf: i.duplicateOf.key(),
	}
	for _, value := range i.CustomFields {
		if text := value.display(); text != "" {
			record.CustomFields[value.field.Name] = text
		}
	}
	return record
}

func (s *space) commentRecord(m *comment) CommentRecord {
	return CommentRecord{
		ID: m.ID, Author: m.CreatedUser.Name, At: s.localTime(m.Created), Text: string(m.Content),
		Notified: convert(m.Notifications, func(r *receipt) string { return r.User.Name }),
		Changes: convert(m.ChangeLog, func(entry *change) ChangeRecord {
			return ChangeRecord{entry.Field, string(entry.OriginalValue), string(entry.NewValue), entry.oldID, entry.newID}
		}),
	}
}

func (s *space) localTime(at stamp) time.Time {
	parsed, _ := time.Parse(time.RFC3339, string(at)) // stampOf wrote it
	return parsed.In(s.zone)
}
