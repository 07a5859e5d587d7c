package attached

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// Find returns the one file that source and name lead to, or else the files to choose from.
func Find(ctx context.Context, session *backlog.Session, source, name string) (file *File, choices []File, err error) {
	if link, ok := parseFileURL(session.URL(), source); ok {
		linked, err := findByURL(ctx, session, link)
		return &linked, nil, err
	}
	link, err := sourceLink(session, source)
	if err != nil {
		return nil, nil, err
	}
	if link.Kind == backlog.SharedFileLink || link.Kind == backlog.ProjectLink {
		return findSharedFile(ctx, session, link, name)
	}
	files, err := filesOf(ctx, session, link.Kind, source)
	switch {
	case err != nil:
		return nil, nil, err
	case name != "":
		named, err := match(files, name)
		return &named, nil, err
	case len(files) == 1:
		return &files[0], nil, nil
	}
	return nil, files, nil
}

// sourceLink tells what kind of thing source names. A number has no kind.
func sourceLink(session *backlog.Session, source string) (backlog.Link, error) {
	if backlog.IsURL(source) {
		return backlog.ParseLink(session.URL(), source)
	}
	_, isIssue := backlog.IssueKey(source)
	_, notPullRequest := session.PullRequestRef(source)
	switch tidy := text.Tidy(source); {
	case isIssue:
		return backlog.Link{Kind: backlog.IssueLink}, nil
	case backlog.IsDocumentID(strings.ToLower(tidy)):
		return backlog.Link{Kind: backlog.DocumentLink}, nil
	case backlog.IsID(tidy):
		return backlog.Link{}, nil
	case notPullRequest == nil:
		return backlog.Link{Kind: backlog.PullRequestLink}, nil
	case strings.Contains(source, "/"):
		return backlog.Link{Kind: backlog.WikiLink}, nil
	}
	return backlog.Link{Kind: backlog.ProjectLink, Project: source}, nil
}

func filesOf(ctx context.Context, session *backlog.Session, kind backlog.LinkKind, source string) ([]File, error) {
	switch kind {
	case backlog.IssueLink:
		ref, err := session.IssueRef(source)
		if err != nil {
			return nil, err
		}
		issue, err := session.Issue(ctx, ref)
		files := attachments(issue.ProjectID, backlog.Path("/issues/%s", issue.ID), issue.Attachments)
		return append(files, sharedFiles(issue.ProjectID, issue.SharedFiles)...), err
	case backlog.WikiLink:
		page, err := session.FindWiki(ctx, source)
		files := attachments(page.ProjectID, backlog.Path("/wikis/%s", page.ID), page.Attachments)
		return append(files, sharedFiles(page.ProjectID, page.SharedFiles)...), err
	case backlog.DocumentLink:
		document, _, err := resolve.Document(ctx, session, source)
		return attachments(document.ProjectID, backlog.Path("/documents/%s", document.ID), document.Attachments), err
	case backlog.PullRequestLink:
		pull, ref, err := resolve.PullRequest(ctx, session, source)
		return attachments(pull.ProjectID, ref.Path(), pull.Attachments), err
	case backlog.RepositoryLink:
		return nil, tool.BadInput("Backlog's API cannot read the files of a repository. " +
			"Use git; get_pull_requests with repositories gives the clone URL.")
	}
	ofIssue, issueErr := filesOf(ctx, session, backlog.IssueLink, source)
	ofWiki, wikiErr := filesOf(ctx, session, backlog.WikiLink, source)
	switch {
	case backlog.IsMissing(wikiErr):
		return ofIssue, issueErr
	case backlog.IsMissing(issueErr):
		return ofWiki, wikiErr
	}
	if err := cmp.Or(issueErr, wikiErr); err != nil {
		return nil, err
	}
	return nil, tool.BadInput("That id is both an issue's and a wiki page's. Pass the issue's key or the page's URL.")
}

// match takes a shared file by its name alone too.
func match(files []File, name string) (File, error) {
	for _, same := range []func(string) bool{
		func(full string) bool { return full == name },
		func(full string) bool { return path.Base(full) == name },
		func(full string) bool { return text.Fold(path.Base(full)) == text.Fold(name) },
	} {
		found := slices.DeleteFunc(slices.Clone(files), func(file File) bool { return !same(file.Name) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return File{}, tool.BadInput("%q fits more than one file. Pass one of these as written: %s.",
				name, strings.Join(view.DistinctNames(found), ", "))
		}
	}
	return backlog.Match(files, name, "file there")
}

func findSharedFile(ctx context.Context, session *backlog.Session, link backlog.Link, name string) (*File, []File, error) {
	if link.Project == "" {
		projects, err := resolve.ProjectsUsing(ctx, session, nil, resolve.SharedFileFeature)
		if err != nil {
			return nil, nil, err
		}
		// The API needs a project, and a short link names none. Downloading tries each.
		var file File
		file.ID, err = strconv.ParseInt(link.ID, 10, 64)
		for _, project := range projects[:min(len(projects), resolve.MaxGathered)] {
			file.places = append(file.places, sharedPlace(project.ID, file.ID))
		}
		return &file, nil, err
	}
	projects, err := resolve.ProjectsUsing(ctx, session, []string{link.Project}, resolve.SharedFileFeature)
	if err != nil {
		return nil, nil, err
	}
	// name is a whole path, goes on from the URL's, or repeats the end of it.
	wanted := name
	if !strings.HasPrefix(name, "/") {
		wanted = path.Join(strings.TrimSuffix("/"+link.Name, "/"+name), name)
	}
	return sharedPath(ctx, session, projects[0], wanted)
}

// sharedPath walks down from the root, so that each folder's name may be typed loosely.
func sharedPath(ctx context.Context, session *backlog.Session, project backlog.Project, wanted string) (*File, []File, error) {
	segments := strings.FieldsFunc(wanted, func(r rune) bool { return r == '/' })
	for folder := "/"; ; segments = segments[1:] {
		files, err := sharedFolder(ctx, session, project, folder)
		if err != nil || len(segments) == 0 {
			return nil, files, err
		}
		file, err := match(files, segments[0])
		switch {
		case err != nil:
			return nil, nil, err
		case file.IsFolder:
			folder = file.Name
		case len(segments) == 1:
			return &file, nil, nil
		default:
			return nil, nil, tool.BadInput("%s is a file, not a folder.", file.Name)
		}
	}
}

const (
	sharedFilesAtOnce = 1000
	maxFolderEntries  = 20 * sharedFilesAtOnce
)

func sharedFolder(ctx context.Context, session *backlog.Session, project backlog.Project, folder string) (files []File, err error) {
	for offset := 0; offset <= maxFolderEntries; offset += sharedFilesAtOnce {
		page, err := session.SharedFiles(ctx, project.Key, folder, result.OffsetQuery(offset, sharedFilesAtOnce))
		files = append(files, sharedFiles(project.ID, page.Items)...)
		if err != nil || page.Fetched < sharedFilesAtOnce {
			slices.SortFunc(files, func(a, b File) int { return cmp.Compare(a.Name, b.Name) })
			return files, err
		}
	}
	return nil, tool.BadInput("The folder %s has more than %d entries, which is the limit. Open it in Backlog.",
		folder, maxFolderEntries)
}
