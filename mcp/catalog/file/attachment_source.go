package file

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/attachment"
	"backlog-mcp/mcp/catalog/internal/resolve"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

// remoteFile is an attachment, a shared file or a shared folder. A shared one's name is its path.
type remoteFile struct {
	backlog.Item
	size     int64
	isFolder bool
	// apiPath is where its bytes are.
	apiPath string
	// fetched is set for a file that could be found only by downloading it.
	fetched []byte
}

func attachedFiles(ownerPath string, attachments []backlog.Attachment, projectID int64, shared []backlog.SharedFile) []remoteFile {
	files := slice.Map(attachments, func(file backlog.Attachment) remoteFile {
		return remoteFile{Item: file.Item, size: file.Size, apiPath: ownerPath + backlog.Path("/attachments/%s", file.ID)}
	})
	return append(files, sharedFiles(projectID, shared)...)
}

func sharedFiles(projectID int64, files []backlog.SharedFile) []remoteFile {
	return slice.Map(files, func(file backlog.SharedFile) remoteFile {
		return remoteFile{
			Item: backlog.Item{ID: file.ID, Name: file.Folder + file.Name}, size: file.Size, isFolder: file.Type != "file",
			apiPath: backlog.Path("/projects/%s/files/%s", cmp.Or(file.ProjectID, projectID), file.ID),
		}
	})
}

// findFiles returns the one file that source and name lead to, or else the files to choose from.
func findFiles(ctx context.Context, session *backlog.Session, source, name string) (file *remoteFile, choices []remoteFile, err error) {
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
		named, err := matchFile(files, name)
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

func filesOf(ctx context.Context, session *backlog.Session, kind backlog.LinkKind, source string) ([]remoteFile, error) {
	switch kind {
	case backlog.IssueLink:
		ref, err := session.IssueRef(source)
		if err != nil {
			return nil, err
		}
		issue, err := session.Issue(ctx, ref)
		return attachedFiles(backlog.Path("/issues/%s", issue.ID), issue.Attachments, issue.ProjectID, issue.SharedFiles), err
	case backlog.WikiLink:
		page, err := session.FindWiki(ctx, source)
		return attachedFiles(backlog.Path("/wikis/%s", page.ID), page.Attachments, page.ProjectID, page.SharedFiles), err
	case backlog.DocumentLink:
		document, _, err := resolve.Document(ctx, session, source)
		return attachedFiles(backlog.Path("/documents/%s", document.ID), document.Attachments, 0, nil), err
	case backlog.PullRequestLink:
		pull, ref, err := resolve.PullRequest(ctx, session, source)
		return attachedFiles(ref.Path(), pull.Attachments, 0, nil), err
	case backlog.RepositoryLink:
		return nil, tool.BadInput("Backlog's API cannot read the files of a repository. Use git; get_pull_requests with repositories gives the clone URL.")
	}
	ofIssue, issueErr := filesOf(ctx, session, backlog.IssueLink, source)
	ofWiki, wikiErr := filesOf(ctx, session, backlog.WikiLink, source)
	switch {
	case backlog.IsMissing(wikiErr):
		return ofIssue, issueErr
	case backlog.IsMissing(issueErr):
		return ofWiki, wikiErr
	}
	return nil, cmp.Or(issueErr, wikiErr, tool.BadInput("That id is both an issue's and a wiki page's. Pass the issue's key or the page's URL."))
}

// matchFile takes a shared file by its name alone too.
func matchFile(files []remoteFile, name string) (remoteFile, error) {
	for _, same := range []func(string) bool{
		func(full string) bool { return full == name },
		func(full string) bool { return path.Base(full) == name },
		func(full string) bool { return text.Fold(path.Base(full)) == text.Fold(name) },
	} {
		found := slices.DeleteFunc(slices.Clone(files), func(file remoteFile) bool { return !same(file.Name) })
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return remoteFile{}, tool.BadInput("%q fits more than one file. Pass one of these as written: %s.", name, strings.Join(view.DistinctNames(found), ", "))
		}
	}
	return backlog.Match(files, name, "file there")
}

func findSharedFile(ctx context.Context, session *backlog.Session, link backlog.Link, name string) (*remoteFile, []remoteFile, error) {
	if link.Project == "" {
		projects, err := resolve.ProjectsUsing(ctx, session, nil, resolve.SharedFileFeature)
		if err != nil {
			return nil, nil, err
		}
		file, err := sharedFileByID(ctx, session, projects, link.ID)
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
func sharedPath(ctx context.Context, session *backlog.Session, project backlog.Project, wanted string) (*remoteFile, []remoteFile, error) {
	files, err := sharedFolder(ctx, session, project, "/")
	segments := strings.FieldsFunc(wanted, func(r rune) bool { return r == '/' })
	for i, segment := range segments {
		if err != nil {
			break
		}
		var file remoteFile
		switch file, err = matchFile(files, segment); {
		case err != nil:
		case file.isFolder:
			files, err = sharedFolder(ctx, session, project, file.Name)
		case i == len(segments)-1:
			return &file, nil, nil
		default:
			err = tool.BadInput("%s is a file, not a folder.", file.Name)
		}
	}
	return nil, files, err
}

const (
	sharedFilesAtOnce = 1000
	maxFolderEntries  = 20 * sharedFilesAtOnce
)

func sharedFolder(ctx context.Context, session *backlog.Session, project backlog.Project, folder string) (files []remoteFile, err error) {
	for offset := 0; offset <= maxFolderEntries; offset += sharedFilesAtOnce {
		page, err := session.SharedFiles(ctx, project.Key, folder, result.OffsetQuery(offset, sharedFilesAtOnce))
		if files = append(files, sharedFiles(project.ID, page.Items)...); err != nil || page.Fetched < sharedFilesAtOnce {
			slices.SortFunc(files, func(a, b remoteFile) int { return cmp.Compare(a.Name, b.Name) })
			return files, err
		}
	}
	return nil, tool.BadInput("The folder %s has more than %d entries, which is the limit. Open it in Backlog.", folder, maxFolderEntries)
}

// sharedFileByID tries each project, since a file's short link names none and the API needs one.
func sharedFileByID(ctx context.Context, session *backlog.Session, projects []backlog.Project, id string) (remoteFile, error) {
	for _, project := range projects[:min(len(projects), resolve.MaxGathered)] {
		apiPath := backlog.Path("/projects/%s/files/%s", project.ID, id)
		got, err := session.Download(ctx, apiPath, attachment.MaxBytes)
		if !backlog.IsMissing(err) && backlog.KindOf(err) != backlog.Forbidden {
			return remoteFile{Item: backlog.Item{Name: got.Name}, size: int64(len(got.Data)), apiPath: apiPath, fetched: got.Data}, err
		}
	}
	return remoteFile{}, backlog.Errorf(backlog.NotFound, "No shared file with id %s was found. Pass its project as source and its path as name.", id)
}
