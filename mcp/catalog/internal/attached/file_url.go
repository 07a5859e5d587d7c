package attached

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// fileURL is what a URL says of one attachment.
type fileURL struct {
	// owner is the issue or wiki page, if the URL names it.
	owner     string
	ownerKind backlog.LinkKind
	// The file has an id or a name.
	id   int64
	name string
}

// parseFileURL reads the URLs that lead to one attachment rather than to its issue or page.
func parseFileURL(spaceURL, source string) (link fileURL, ok bool) {
	address, err := url.Parse(strings.TrimSpace(source))
	if err != nil || !backlog.IsURL(source) || !backlog.InSpace(spaceURL, source) {
		return link, false
	}
	segments := strings.Split(strings.Trim(address.Path, "/"), "/")
	after := func(word string) []string {
		if index := slices.Index(segments, word); index >= 0 {
			return segments[index+1:]
		}
		return nil
	}
	// A shared folder or a wiki page may have any name, even one of these words.
	if _, err := backlog.ParseLink(spaceURL, source); err == nil {
		return link, false
	}
	id := address.Query().Get("attachmentId")
	switch api, view, download := after("v2"), after("view"), after("downloadAttachment"); {
	case len(api) == 4 && api[0] == "issues" && api[2] == "attachments":
		link.owner, link.ownerKind, id = api[1], backlog.IssueLink, api[3]
	case len(api) == 4 && api[0] == "wikis" && api[2] == "attachments":
		link.owner, link.ownerKind, id = api[1], backlog.WikiLink, api[3]
	case len(view) == 2:
		return fileURL{owner: view[0], ownerKind: backlog.IssueLink, name: view[1]}, true
	case len(download) > 0:
		id = download[0]
	case strings.Contains(address.Path, "Wiki"):
		// A wiki page's attachments are numbered apart from those of issues.
		return link, false
	}
	link.id, err = strconv.ParseInt(id, 10, 64)
	return link, err == nil
}

func findByURL(ctx context.Context, session *backlog.Session, link fileURL) (File, error) {
	if link.owner == "" {
		return findInRecentIssues(ctx, session, link.id)
	}
	files, err := filesOf(ctx, session, link.ownerKind, link.owner)
	if err != nil {
		return File{}, err
	}
	if link.name != "" {
		return match(files, link.name)
	}
	if index := slices.IndexFunc(files, func(file File) bool { return file.ID == link.id }); index >= 0 {
		return files[index], nil
	}
	return File{}, backlog.Errorf(backlog.NotFound, "%s has no attachment with id %d.", link.owner, link.id)
}

// findInRecentIssues looks for an attachment's issue, which the API needs and a download link does not name.
func findInRecentIssues(ctx context.Context, session *backlog.Session, id int64) (File, error) {
	const atOnce, most = 100, 1000
	for offset := 0; offset < most; offset += atOnce {
		query := result.OffsetQuery(offset, atOnce)
		query.Set("attachment", "true")
		query.Set("sort", "updated")
		page, err := session.Issues(ctx, query)
		if err != nil {
			return File{}, err
		}
		for _, issue := range page.Items {
			for _, file := range attachments(issue.ProjectID, backlog.Path("/issues/%s", issue.ID), issue.Attachments) {
				if file.ID == id {
					return file, nil
				}
			}
		}
		if page.Fetched < atOnce {
			break
		}
	}
	return File{}, tool.BadInput("That link does not say which issue the file is on, and no recently updated issue has it. " +
		"Pass the issue's URL, a slash and the file's name.")
}
