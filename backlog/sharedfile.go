package backlog

import (
	"context"
	"net/url"
	"strings"
)

// SharedFile is a file or folder in a project's Files area.
type SharedFile struct {
	Item
	ProjectID int64 `json:"projectId"`
	// Type is "file" for a file.
	Type string `json:"type"`
	// Folder starts and ends with a slash.
	Folder string `json:"dir"`
	Size   int64  `json:"size"`
	Audit
}

// SharedFiles returns one page of one folder. The root is the empty folder.
func (s *Session) SharedFiles(ctx context.Context, projectKey, folder string, query url.Values) (Page[SharedFile], error) {
	var segments []string
	for segment := range strings.FieldsFuncSeq(folder, func(r rune) bool { return r == '/' }) {
		segments = append(segments, Path("%s", segment))
	}
	// Backlog refuses a trailing slash on other paths, so only the root has one.
	return getPage[SharedFile](ctx, s, Path("/projects/%s/files/metadata/", projectKey)+strings.Join(segments, "/"), query)
}
