package index

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog"
)

// maxFeedPages bounds what is read after a long absence. Beyond it a sweep is cheaper.
const maxFeedPages = 10

// news is what the activity feed has shown since it was last read.
type news struct {
	activities []backlog.Activity
	newest     int64
	// hasGap is set when the feed no longer reaches back to where it was left.
	hasGap bool
}

// readFeed reads from the newest activity back to the one that was seen last.
func (s *store) readFeed(ctx context.Context, session *backlog.Session) (news, error) {
	last := s.Int("SELECT feed_id FROM state")
	if s.Int("SELECT count(*) FROM projects") == 0 {
		// Nothing is kept yet, so only the feed's position matters.
		page, err := session.SpaceActivities(ctx, backlog.Before(0, 1))
		return news{newest: page.LastID}, err
	}
	var found news
	var before int64
	for range maxFeedPages {
		query := backlog.Before(before, backlog.MaxPageSize)
		if last > 1 {
			// The last one is asked for again, to see that it has not been dropped.
			query.Set("minId", strconv.FormatInt(last-1, 10))
		}
		page, err := session.SpaceActivities(ctx, query)
		if err != nil {
			return news{}, err
		}
		reachedLast := false
		for _, activity := range page.Items {
			found.newest = max(found.newest, activity.ID)
			reachedLast = reachedLast || activity.ID == last
			if activity.ID > last {
				found.activities = append(found.activities, activity)
			}
		}
		if reachedLast || page.Fetched < backlog.MaxPageSize {
			found.hasGap = !reachedLast && last > 0
			return found, nil
		}
		before = page.LastID
	}
	found.hasGap = true
	return found, nil
}

// concernsProjects reports whether the news suggests that the user's list of projects has changed.
func (n news) concernsProjects(joined []backlog.Project) bool {
	return n.hasGap || slices.ContainsFunc(n.activities, func(activity backlog.Activity) bool {
		isKnown := slices.ContainsFunc(joined, func(project backlog.Project) bool {
			return project.ID == activity.Project.ID && project.Key == activity.Project.Key
		})
		return !isKnown || isMembership(activity.Type)
	})
}

func isMembership(activityType int) bool { return slices.Contains([]int{15, 16, 25, 26}, activityType) }

// noteNews queues what the news outdates. It does so for every project in the index,
// also those that this process cannot see, since no other will read these activities again.
func (s *store) noteNews(found news, began time.Time) error {
	isQuiet := len(found.activities) == 0 && !found.hasGap
	if isQuiet && s.Int("SELECT feed_id = ? AND feed_read > ? FROM state", found.newest, began.Unix()-30) == 1 {
		// The usual call writes nothing.
		return s.Err()
	}
	return s.Write(func() {
		kept := s.keptKeys()
		for _, activity := range found.activities {
			if _, isKept := kept[activity.Project.ID]; isKept {
				s.queueChanges(activity)
			}
		}
		if found.hasGap {
			for id := range kept {
				s.queue(task{project: id, job: sweepProject, need: changed})
			}
		}
		if !isQuiet {
			s.noteChange()
		}
		s.Exec("UPDATE state SET feed_id = ?, feed_read = ?", found.newest, began.Unix())
	})
}

// queueChanges queues the reading of what an activity is about. The numbers are Backlog's activity types.
func (s *store) queueChanges(activity backlog.Activity) {
	queue := func(job job, kind Kind, ref string) {
		s.queue(task{project: activity.Project.ID, job: job, kind: kind, ref: ref, need: changed})
	}
	// If an activity does not name its items, the whole list is read again.
	read := func(kind Kind, named ...backlog.ActivityContent) {
		if len(named) == 0 {
			queue(listItems, kind, "")
		}
		for _, content := range named {
			if content.ID == "" {
				queue(listItems, kind, "")
			} else {
				queue(readItem, kind, string(content.ID))
			}
		}
	}
	content := activity.Content
	switch activity.Type {
	case 1, 2, 3, 4, 17:
		read(Issue, content)
	case 14, 35, 47: // many issues at once
		read(Issue, content.Links...)
	case 34: // a status was deleted, and its issues moved to another
		queue(readSettings, "", "")
		read(Issue, content.Links...)
	case 5, 6, 7:
		read(Wiki, content)
	case 18, 19, 20, 21:
		queue(readItem, PullRequest, pullRef(content.Repository.Name, content.Number))
	case 15, 16, 22, 23, 24, 25, 26: // members and milestones
		queue(readSettings, "", "")
	case 37: // a document went to the trash with those under it, where they can all still be read
		read(Document)
	case 36, 38, 39, 40, 41, 42, 43, 44, 45, 46:
		read(Document, content)
	case 48:
		read(Document, content.Documents...)
	}
}

// NoteWrite queues what a write of ours to an API path outdates, where the feed will not show it:
// an edited or deleted comment, or a project's settings.
func (x *Index) NoteWrite(ctx context.Context, path string) error {
	if !IsSilentWrite(path) || !x.exists() {
		return nil
	}
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	for i, segment := range segments {
		segments[i], _ = url.PathUnescape(segment) // backlog.Path escaped it.
	}
	return x.use(ctx, func(s *store) error {
		return s.Write(func() {
			s.queueWritten(segments)
			s.noteChange()
		})
	})
}

// IsSilentWrite reports whether the activity feed may say nothing of a write to an API path.
func IsSilentWrite(path string) bool {
	isComment := strings.HasPrefix(path, "/issues/") && strings.Contains(path, "/comments/")
	return isComment || strings.HasPrefix(path, "/projects/")
}

func (s *store) queueWritten(segments []string) {
	if segments[0] == "issues" {
		for row := range s.Rows("SELECT project_id, id FROM issue_rows WHERE key = upper(?1) OR id = ?1", segments[1]) {
			s.queue(task{project: row.ColumnInt64(0), job: readItem, kind: Issue, ref: row.ColumnText(1), need: changed})
		}
		return
	}
	s.Exec("UPDATE state SET projects_read = 0")
	project := s.Int("SELECT id FROM projects WHERE key = upper(?1) OR id = ?1", segments[1])
	switch {
	case project == 0:
	case len(segments) > 6 && segments[5] == "pullRequests":
		s.queue(task{project: project, job: readItem, kind: PullRequest, ref: segments[4] + "#" + segments[6], need: changed})
	default:
		s.queue(task{project: project, job: readSettings, need: changed})
	}
}
