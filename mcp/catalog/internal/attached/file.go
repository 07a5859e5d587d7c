// Package attached finds and downloads attachments and shared files.
package attached

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/tool"
)

// File is an attachment, a shared file or a shared folder. A shared one's name is its path.
type File struct {
	backlog.Item
	Size     int64
	IsFolder bool

	// places are where its bytes may be. A shared file's short link names no project, so it has one for each.
	places  []place
	updated time.Time
}

type place struct {
	projectID int64
	apiPath   string
}

// Key differs for another file, and for a shared file that has been replaced.
func (f File) Key() string { return fmt.Sprint(f.places, f.Size, f.updated.Unix()) }

// Origin is what downloading a file tells about it.
type Origin struct {
	Name      string
	ProjectID int64
}

// Download fetches the file's bytes into sink.
func (f File) Download(ctx context.Context, session *backlog.Session, sink backlog.Sink) (Origin, error) {
	if f.Size > extract.MaxBytes {
		return Origin{}, tool.BadInput("%s is %d MB, over the limit of %d MB, so it was not downloaded. Open it in Backlog.",
			f.Name, (f.Size-1)>>20+1, extract.MaxBytes>>20)
	}
	isShortLink := f.Name == ""
	for _, at := range f.places {
		name, err := session.DownloadTo(ctx, sink, at.apiPath, extract.MaxBytes)
		isElsewhere := backlog.IsMissing(err) || backlog.KindOf(err) == backlog.Forbidden
		if !isShortLink || !isElsewhere {
			return Origin{Name: cmp.Or(f.Name, name), ProjectID: at.projectID}, err
		}
	}
	return Origin{}, backlog.Errorf(backlog.NotFound,
		"No shared file with id %d was found. Pass its project as source and its path as name.", f.ID)
}

// Fetch downloads the table that one URL leads to. That is a file's own URL, or that of an item with one
// workbook or CSV file. Where an issue has several, the file's name may follow its URL after a slash.
func Fetch(ctx context.Context, session *backlog.Session, source string) (Origin, []byte, error) {
	file, choices, err := Find(ctx, session, source, "")
	if err != nil {
		return Origin{}, nil, err
	}
	if file == nil {
		tables := slices.DeleteFunc(choices, func(file File) bool { return !isTable(file.Name) })
		if len(tables) == 0 {
			return Origin{}, nil, tool.BadInput("There is no workbook or CSV file there.")
		}
		if len(tables) > 1 {
			return Origin{}, nil, tool.BadInput("There is more than one file there. Add a slash and one of these to the URL: %s.",
				strings.Join(view.DistinctNames(tables), ", "))
		}
		file = &tables[0]
	}
	var data bytes.Buffer
	origin, err := file.Download(ctx, session, &data)
	return origin, data.Bytes(), err
}

func isTable(name string) bool {
	return slices.Contains([]string{".xlsx", ".xlsm", ".xls", ".csv", ".tsv"}, strings.ToLower(path.Ext(name)))
}

func attachments(projectID int64, ownerPath string, files []backlog.Attachment) []File {
	return slice.Map(files, func(file backlog.Attachment) File {
		at := place{projectID: projectID, apiPath: ownerPath + backlog.Path("/attachments/%s", file.ID)}
		return File{Item: file.Item, Size: file.Size, places: []place{at}}
	})
}

func sharedFiles(projectID int64, files []backlog.SharedFile) []File {
	return slice.Map(files, func(file backlog.SharedFile) File {
		return File{
			Item:     backlog.Item{ID: file.ID, Name: file.Folder + file.Name},
			Size:     file.Size,
			IsFolder: file.Type != "file",
			places:   []place{sharedPlace(cmp.Or(file.ProjectID, projectID), file.ID)},
			updated:  file.Updated,
		}
	})
}

func sharedPlace(projectID, fileID int64) place {
	return place{projectID: projectID, apiPath: backlog.Path("/projects/%s/files/%s", projectID, fileID)}
}
