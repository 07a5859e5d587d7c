package catalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/tool"
)

const (
	maxUploadBytes     = 50 << 20
	maxCallUploadBytes = 200 << 20
	maxUploads         = 50
)

// upload is a file that is read whole when the change is planned, so that the
// bytes that the user approves are the bytes that leave.
type upload struct {
	backlog.File
	// path is where the file really is, past any links.
	path    string
	allowed bool
}

type uploads []upload

// readUploads reads the files of one call, each once.
func readUploads(call *tool.Call, paths []string) (files uploads, err error) {
	if len(paths) > maxUploads {
		return nil, tool.BadInput("Backlog takes at most %d files on one item.", maxUploads)
	}
	total := 0
	for _, path := range paths {
		file, err := readUpload(call, path)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(files, func(other upload) bool { return other.path == file.path }) {
			continue
		}
		if total += len(file.Data); total > maxCallUploadBytes {
			return nil, tool.BadInput("The files are over the limit of %d MB for one call. Attach them in several calls.", maxCallUploadBytes>>20)
		}
		files = append(files, file)
	}
	return files, nil
}

func readUpload(call *tool.Call, given string) (upload, error) {
	path, err := localPath(given)
	if err != nil {
		return upload{}, err
	}
	folders := call.Folders.Uploads
	inside := func(folder string) bool { return isInside(folder, path) }
	// Windows signs in to whichever host a network path names, just to look at it.
	if len(filepath.VolumeName(path)) > len("C:") && !slices.ContainsFunc(folders, inside) {
		return upload{}, tool.BadInput("A file on a network path can be uploaded only from a folder that the user allowed, in the backlog-mcp app or with `backlog-mcp uploads add FOLDER`.")
	}
	file := upload{File: backlog.File{Name: filepath.Base(path)}}
	if file.path, err = filepath.EvalSymlinks(path); err != nil {
		return upload{}, cannotUpload(path, err)
	}
	root := filepath.Dir(file.path)
	for _, folder := range folders {
		if folder, err := filepath.EvalSymlinks(folder); err == nil && filepath.IsAbs(folder) && isInside(folder, file.path) {
			root, file.allowed = folder, true
		}
	}
	// Our own folder holds earlier texts of every project.
	if home, err := filepath.EvalSymlinks(call.Folders.Home); err == nil && isInside(home, file.path) {
		file.allowed = false
	}
	if !file.allowed {
		if err := call.MayAsk(); err != nil {
			return upload{}, fmt.Errorf("%s is outside the folders that the user allowed for uploads. %w", path, err)
		}
	}
	if file.Data, err = readWithin(root, file.path); err != nil {
		return upload{}, cannotUpload(path, err)
	}
	return file, nil
}

// localPath takes a path as it is copied from a file manager or a terminal.
func localPath(given string) (string, error) {
	path := strings.Trim(strings.TrimSpace(given), `"`)
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" && address.Host == "" {
		if path = address.Path; filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" {
			path = path[1:]
		}
	} else if backlog.IsURL(path) {
		return "", tool.BadInput("files takes paths on the user's computer. A URL is never fetched.")
	}
	if rest, found := strings.CutPrefix(filepath.ToSlash(path), "~/"); found {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if !filepath.IsAbs(path) {
		return "", tool.BadInput("%q is not a full path, and this server's folder is not the user's. Pass the file's full path.", text.Shorten(given, 200))
	}
	return path, nil
}

func isInside(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// readWithin opens the file through its folder, so that a link put in its way cannot lead out.
func readWithin(folder, path string) ([]byte, error) {
	// Opening a pipe would wait for its writer.
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	} else if info.Size() > maxUploadBytes {
		return nil, errUploadSize()
	}
	relative, err := filepath.Rel(folder, path)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenInRoot(folder, relative)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxUploadBytes+1))
	if len(data) > maxUploadBytes {
		return nil, errUploadSize()
	}
	return data, err
}

func errUploadSize() error { return fmt.Errorf("it is over the limit of %d MB", maxUploadBytes>>20) }

func cannotUpload(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return tool.BadInput("%s cannot be uploaded: %v.", text.Shorten(path, 300), err)
}

func (files uploads) names() string {
	return strings.Join(slice.Map(files, func(file upload) string { return file.Name }), ", ")
}

// addTo shows the files in a change, which then always asks if one is outside the allowed folders.
func (files uploads) addTo(change *tool.Change) {
	for _, file := range files {
		change.Fields = append(change.Fields, approval.Field{Name: "file", New: fmt.Sprintf("%s (%d bytes)", file.path, len(file.Data))})
		change.AlwaysAsk, change.Unchanged = change.AlwaysAsk || !file.allowed, false
	}
	change.Undo = joinUndo(change.Undo, files.undo())
}

func (files uploads) undo() tool.Undo {
	if len(files) == 0 {
		return tool.Undo{}
	}
	return stays("Attached files stay: %s.", files.names())
}

// send uploads the files, and puts their ids in the form that attaches them.
func (files uploads) send(ctx context.Context, session *backlog.Session, form url.Values) error {
	for _, file := range files {
		sent, err := backlog.Send[backlog.Item](ctx, session, backlog.Write{Method: http.MethodPost, Path: "/space/attachment", File: &file.File})
		if failure, ok := errors.AsType[*backlog.Error](err); ok {
			// An upload that is never attached shows nowhere and expires.
			failure.MayHaveHappened = false
		}
		if err != nil {
			return fmt.Errorf("Uploading %s failed, so nothing was attached or saved. %w", file.Name, err)
		}
		form.Add("attachmentId[]", view.IDText(sent))
	}
	return nil
}
