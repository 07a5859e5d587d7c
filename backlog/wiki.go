package backlog

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog/text"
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
func (s *Session) FindWiki(ctx context.Context, typed string) (Wiki, error) {
	link, err := s.wikiLink(typed)
	if err != nil {
		return Wiki{}, err
	}
	if link.ID != "" {
		return getItem[Wiki](ctx, s, Path("/wikis/%s", link.ID), nil)
	}
	page, err := s.wikiNamed(ctx, link.Project, cmp.Or(link.Name, "Home"))
	if err != nil {
		return Wiki{}, err
	}
	return s.Wiki(ctx, page.ID)
}

// wikiNamed searches for the name first, since the whole list can come with every page's body.
func (s *Session) wikiNamed(ctx context.Context, projectKey, name string) (page Wiki, err error) {
	for _, keyword := range slices.Compact([]string{name, text.Tidy(name), ""}) {
		var pages []Wiki
		if pages, err = s.Wikis(ctx, projectKey, keyword); err != nil {
			return Wiki{}, err
		}
		if exact := slices.IndexFunc(pages, func(page Wiki) bool { return page.Name == name }); exact >= 0 {
			return pages[exact], nil
		}
		// A page called "2027" that is missing must not turn into the page with that id.
		pages = slices.DeleteFunc(pages, func(page Wiki) bool { return strconv.FormatInt(page.ID, 10) == text.Fold(name) })
		if page, err = Match(pages, name, "wiki page in "+projectKey); !errors.Is(err, ErrUnknownName) {
			break
		}
	}
	return page, err
}

func (s *Session) wikiLink(typed string) (Link, error) {
	if IsURL(typed) {
		return s.Link(typed, WikiLink)
	}
	if id := text.Tidy(typed); IsID(id) {
		return Link{ID: id}, nil
	}
	project, name, found := strings.Cut(typed, "/")
	if key, ok := ProjectKey(project); ok && found {
		return Link{Project: key, Name: strings.TrimSpace(name)}, nil
	}
	return Link{}, Errorf(BadInput, "%q is not a wiki page. Pass its id, its URL, or PROJECT/page name.", text.Shorten(typed, 40))
}

// WikiHistory returns one page of a wiki page's revisions.
func (s *Session) WikiHistory(ctx context.Context, id int64, query url.Values) (Page[WikiRevision], error) {
	return getPage[WikiRevision](ctx, s, Path("/wikis/%s/history", id), query)
}

// Version returns the token that a write needs to replace the page's text.
func (w Wiki) Version() string { return PageVersion(w.Content) }

// PageVersion returns the version of a wiki page's or document's text.
func PageVersion(content string) string {
	sum := sha256.Sum256([]byte(content))
	// The letter keeps a model from sending it as a number.
	return "v" + hex.EncodeToString(sum[:5])
}
