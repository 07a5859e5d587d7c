package backlog

import (
	"context"
	"net/url"
)

// Watching is an issue that a user watches.
type Watching struct {
	ID          int64  `json:"id"`
	Note        string `json:"note"`
	Opened      *bool  `json:"resourceAlreadyRead"`
	AlreadyRead *bool  `json:"alreadyRead"`
	Issue       Issue  `json:"issue"`
}

// Unread reports whether the issue changed since the user read it. Backlog sends either flag.
func (w Watching) Unread() bool {
	if w.Opened != nil {
		return !*w.Opened
	}
	return w.AlreadyRead != nil && !*w.AlreadyRead
}

func (w *Watching) screen(c *screen) bool {
	return c.showsItem(Path("/watchings/%s", w.ID), w.Issue.ProjectID) && w.Issue.screen(c)
}

// Watchings returns one page of what a user watches.
func (s *Session) Watchings(ctx context.Context, userID int64, query url.Values) (Page[Watching], error) {
	return getPage[Watching](ctx, s, Path("/users/%s/watchings", userID), query)
}

// CountWatchings counts across all projects, so it is refused while any is hidden.
func (s *Session) CountWatchings(ctx context.Context, userID int64, query url.Values) (int, error) {
	return s.countAcrossProjects(ctx, Path("/users/%s/watchings/count", userID), query)
}
