package backlog

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog/text"
)

// LinkKind is what a Backlog URL points at.
type LinkKind string

// The kinds of page.
const (
	IssueLink       LinkKind = "issue"
	ProjectLink     LinkKind = "project"
	WikiLink        LinkKind = "wiki page"
	DocumentLink    LinkKind = "document"
	SharedFileLink  LinkKind = "shared file"
	RepositoryLink  LinkKind = "repository"
	PullRequestLink LinkKind = "pull request"
)

// Link is a parsed Backlog URL.
type Link struct {
	Kind LinkKind
	// Project is a key. The /alias/ URLs have none.
	Project string
	// ID is an issue's key, a pull request's number, or the id of anything else.
	ID string
	// Name is a wiki page's name, a shared file's path or a repository's name.
	Name    string
	Comment int64
	// HasConditions marks a search, board or chart that shows only some of the project.
	HasConditions bool
}

// String names the link for the log: keys and ids, no titles.
func (l Link) String() string {
	switch l.Kind {
	case IssueLink:
		return l.ID
	case ProjectLink:
		return l.Project
	case PullRequestLink:
		return fmt.Sprintf("%s/%s#%s", l.Project, l.Name, l.ID)
	default:
		return strings.TrimSpace(fmt.Sprint(l.Project, " ", l.Kind, " ", l.ID))
	}
}

// IsURL reports whether text is meant as a URL rather than a key, id or name.
func IsURL(text string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(tidyURL(text)), "://")
	hasScheme := found && scheme != "" && strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz") == ""
	return hasScheme || lacksScheme(text)
}

// lacksScheme reports whether text is a host and the path of a Backlog page, as an address bar shows them.
func lacksScheme(text string) bool {
	host, path, _ := strings.Cut(strings.ToLower(tidyURL(text)), "/")
	isHost := strings.Contains(strings.Trim(host, ".:"), ".") && strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.:-") == ""
	isInPath := func(page string) bool { return strings.Contains("/"+path, "/"+page+"/") }
	return isHost && slices.ContainsFunc(pageSegments, isInPath)
}

// tidyURL leaves the width of an ordinary URL alone, since a page's name may be in it.
func tidyURL(typed string) string {
	if !strings.Contains(typed, "://") {
		typed = text.Tidy(typed)
	}
	typed = strings.TrimFunc(typed, text.IsBlank)
	if strings.HasPrefix(typed, "<") {
		return strings.TrimSuffix(typed[1:], ">")
	}
	return typed
}

// InSpace reports whether a URL has the scheme, host, port and prefix of a space.
func InSpace(spaceURL, text string) bool {
	_, _, err := splitLink(spaceURL, text)
	return err == nil
}

func splitLink(spaceURL, text string) (path string, address *url.URL, err error) {
	text = tidyURL(text)
	if lacksScheme(text) {
		text = strings.TrimSuffix(spaceURL, Host(spaceURL)) + text
	}
	if address, err = parseWebURL(text); err != nil {
		return "", nil, err
	}
	path, inSpace := strings.CutPrefix(address.Scheme+"://"+address.Host+address.EscapedPath()+"/", spaceURL+"/")
	if !inSpace {
		return "", nil, Errorf(BadInput,
			"That URL is not in the configured space, %s, so nothing was requested. "+
				"The user can add another space in the backlog-mcp app.", spaceURL)
	}
	return strings.TrimRight(path, "/"), address, nil
}

// ParseLink reads the URL of a page in the given space. Nothing is fetched.
func ParseLink(spaceURL, text string) (Link, error) {
	path, address, err := splitLink(spaceURL, text)
	if err != nil {
		return Link{}, err
	}
	link, ok := parsePage(path)
	if !ok {
		return Link{}, Errorf(BadInput,
			"That URL is not the page of an issue, project, wiki page, document, shared file or pull request. "+
				"An issue's looks like %s/view/APP-1.", spaceURL)
	}
	if comment, ok := strings.CutPrefix(address.Fragment, "comment-"); ok && IsID(comment) {
		link.Comment, _ = strconv.ParseInt(comment, 10, 64)
	}
	for name := range address.Query() {
		isCondition := !slices.Contains([]string{"projectId", "sort", "order", "limit", "offset", "simpleSearch", "allOver"}, name)
		link.HasConditions = link.HasConditions || isCondition && link.Kind == ProjectLink
	}
	return link, nil
}

func parsePage(path string) (Link, bool) {
	page, rest, _ := strings.Cut(path, "/")
	first, rest, _ := strings.Cut(rest, "/")
	first, _ = url.PathUnescape(first)
	if page == "alias" {
		kind, known := map[string]LinkKind{"wiki": WikiLink, "file": SharedFileLink}[first]
		return Link{Kind: kind, ID: rest}, known && IsID(rest)
	}
	if page == "view" {
		key, ok := IssueKey(first)
		project, _, _ := strings.Cut(key, "-")
		return Link{Kind: IssueLink, Project: project, ID: key}, ok && rest == ""
	}
	project, ok := ProjectKey(first)
	link := Link{Kind: ProjectLink, Project: project}
	switch page {
	case "projects", "find", "board", "gantt", "subversion", "add":
	case "wiki":
		// Backlog writes a space in a page's name as a plus sign.
		link.Kind = WikiLink
		link.Name, _ = url.QueryUnescape(rest)
	case "file":
		link.Kind = SharedFileLink
		link.Name, _ = url.PathUnescape(rest)
	case "document":
		link.Kind, link.ID = DocumentLink, strings.ToLower(rest[strings.LastIndex(rest, "/")+1:])
		ok = ok && (rest == "" || IsDocumentID(link.ID))
	case "git":
		parts := strings.Split(rest, "/")
		link.Name = strings.TrimSuffix(parts[0], ".git")
		if link.Name != "" {
			link.Kind = RepositoryLink
		}
		if len(parts) >= 3 && parts[1] == "pullRequests" {
			link.Kind, link.ID = PullRequestLink, parts[2]
			ok = ok && IsID(link.ID)
		}
	default:
		ok = false
	}
	return link, ok
}

// IsID reports whether text is a positive number in plain digits.
func IsID(text string) bool {
	id, err := strconv.ParseUint(text, 10, 63)
	return err == nil && id > 0 && text[0] != '0'
}

// IsDocumentID reports whether text is 32 lower-case hex digits.
func IsDocumentID(text string) bool {
	return len(text) == 32 && strings.Trim(text, "0123456789abcdef") == ""
}

// ProjectKey returns text as a project key, if it can be one.
func ProjectKey(typed string) (string, bool) {
	key := strings.ToUpper(text.Tidy(typed))
	return key, key != "" && len(key) <= 25 && strings.Trim(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

// IssueKey returns text as an issue key, if it can be one.
func IssueKey(typed string) (string, bool) {
	typed = strings.TrimPrefix(text.Tidy(typed), "#")
	// A Japanese keyboard or a word processor turns the hyphen into any of these.
	for _, dash := range []string{"-", "ー", "−", "‐", "–", "—", "―"} {
		if project, number, found := strings.Cut(typed, dash); found {
			key, ok := ProjectKey(project)
			number = strings.TrimSpace(number)
			return key + "-" + number, ok && IsID(number)
		}
	}
	return "", false
}

// IssueRef turns an issue's key, id or URL into the key or id that the API takes.
func (s *Session) IssueRef(typed string) (string, error) {
	if IsURL(typed) {
		link, err := s.Link(typed, IssueLink)
		return link.ID, err
	}
	if key, ok := IssueKey(typed); ok {
		return key, nil
	}
	if id := text.Tidy(typed); IsID(id) {
		return id, nil
	}
	return "", Errorf(BadInput,
		"%q is not an issue. Pass a key such as APP-12, a numeric id, or a URL such as %s/view/APP-12.",
		text.Shorten(typed, 40), s.URL())
}

// Link parses the URL of a page of the wanted kind in the session's space.
func (s *Session) Link(text string, want LinkKind) (Link, error) {
	link, err := ParseLink(s.URL(), text)
	if err == nil && link.Kind != want {
		return Link{}, Errorf(BadInput,
			"That is the URL of this %s: %s. Pass the URL of the %s, or use the tool for that kind of page.",
			link.Kind, link, want)
	}
	return link, err
}

// IssueURL returns an issue's page.
func (s *Session) IssueURL(key string) string { return s.URL() + Path("/view/%s", key) }

// WikiURL returns a wiki page's lasting address.
func (s *Session) WikiURL(id int64) string { return s.URL() + Path("/alias/wiki/%s", id) }

// DocumentURL returns a document's page.
func (s *Session) DocumentURL(projectKey, id string) string {
	return s.URL() + Path("/document/%s/%s", projectKey, id)
}

// PullRequestURL returns a pull request's page.
func (s *Session) PullRequestURL(ref PullRequestRef) string {
	return s.URL() + Path("/git/%s/%s/pullRequests/%s", ref.Project, ref.Repository, ref.Number)
}

// CommentURL returns a comment's place on the page of its issue or pull request.
func CommentURL(pageURL string, id int64) string { return fmt.Sprintf("%s#comment-%d", pageURL, id) }
