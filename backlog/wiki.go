package backlog

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Wiki is a wiki page. In a list, Content and the files cannot be relied on.
type Wiki struct {
	Item
	ProjectID   int64        `json:"projectId"`
	Content     string       `json:"content"`
	Tags        []Item       `json:"tags"`
	Attachments []Attachment `json:"attachments"`
	SharedFiles []SharedFile `json:"sharedFiles"`
	Audit
}

func (w *Wiki) screen(c *screen) bool { return c.showsItem(Path("/wikis/%s", w.ID), w.ProjectID) }

// WikiRevision is an earlier state of a wiki page.
type WikiRevision struct {
	Version   int64     `json:"version"`
	Name      string    `json:"name"`
	Content   string    `json:"content"`
	CreatedBy User      `json:"createdUser"`
	Created   time.Time `json:"created"`
}

func (r WikiRevision) pageID() int64 { return r.Version }

// Wikis lists a project's pages, all at once. An empty keyword matches all.
func (s *Session) Wikis(ctx context.Context, projectKey, keyword string) ([]Wiki, error) {
	query := url.Values{"projectIdOrKey": {projectKey}}
	if keyword != "" {
		query.Set("keyword", keyword)
	}
	return getList[Wiki](ctx, s, "/wikis", query)
}

// Wiki returns a page with its body.
func (s *Session) Wiki(ctx context.Context, id int64) (Wiki, error) {
	return getItem[Wiki](ctx, s, Path("/wikis/%s", id), nil)
}

// FindWiki returns the page with an id or a URL, or one given as PROJECT/name.
func (s *Session) FindWiki(ctx context.Context, text string) (Wiki, error) {
	link, err := s.wikiLink(text)
	if err != nil {
		return Wiki{}, err
	}
	if link.ID != "" {
		return getItem[Wiki](ctx, s, Path("/wikis/%s", link.ID), nil)
	}
	pages, err := s.Wikis(ctx, link.Project, "")
	if err != nil {
		return Wiki{}, err
	}
	name := cmp.Or(link.Name, "Home")
	if exact := slices.IndexFunc(pages, func(page Wiki) bool { return page.Name == name }); exact >= 0 {
		return s.Wiki(ctx, pages[exact].ID)
	}
	// A page called "2027" that is missing must not turn into the page with that id.
	pages = slices.DeleteFunc(pages, func(page Wiki) bool { return strconv.FormatInt(page.ID, 10) == Fold(name) })
	page, err := Match(pages, name, "wiki page in "+link.Project)
	if err != nil {
		return Wiki{}, err
	}
	return s.Wiki(ctx, page.ID)
}

func (s *Session) wikiLink(text string) (Link, error) {
	if IsURL(text) {
		return s.Link(text, WikiLink)
	}
	if id := Tidy(text); IsID(id) {
		return Link{ID: id}, nil
	}
	project, name, found := strings.Cut(text, "/")
	if key, ok := ProjectKey(project); ok && found {
		return Link{Project: key, Name: strings.TrimSpace(name)}, nil
	}
	return Link{}, Errorf(BadInput, "%q is not a wiki page. Pass its id, its URL, or PROJECT/page name.", Shorten(text, 40))
}

// WikiHistory returns one page of a wiki page's revisions.
func (s *Session) WikiHistory(ctx context.Context, id int64, query url.Values) (Page[WikiRevision], error) {
	return getPage[WikiRevision](ctx, s, Path("/wikis/%s/history", id), query)
}
