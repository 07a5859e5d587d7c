package draft

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

const (
	maxUploadBytes     = 50 << 20
	maxCallUploadBytes = 200 << 20
	maxUploads         = 50
)

// Uploads are the local files of one call.
type Uploads struct {
	Files []change.File
	// fromElsewhere is set if a file is outside the folders that the user allowed.
	fromElsewhere bool
}

// ReadUploads reads the files of one call, each once.
func ReadUploads(call *tool.Call, paths []string) (uploads Uploads, err error) {
	if len(paths) > maxUploads {
		return uploads, tool.BadInput("Backlog takes at most %d files on one item.", maxUploads)
	}
	total := 0
	for _, path := range paths {
		file, allowed, err := ReadLocalFile(call, path)
		if err != nil {
			return uploads, err
		}
		if slices.ContainsFunc(uploads.Files, func(other change.File) bool { return other.Path == file.Path }) {
			continue
		}
		total += file.Size
		if total > maxCallUploadBytes {
			return uploads, tool.BadInput("The files are over the limit of %d MB for one call. Attach them in several calls.", maxCallUploadBytes>>20)
		}
		uploads.Files = append(uploads.Files, file)
		uploads.fromElsewhere = uploads.fromElsewhere || !allowed
	}
	return uploads, nil
}

// AddTo attaches the files with a change, which then always asks if one is outside the allowed folders.
func (u Uploads) AddTo(c *change.Change) {
	c.Files = u.Files
	c.AlwaysAsk = c.AlwaysAsk || u.fromElsewhere
}

// ReadLocalFile reads a file by its path as people paste it. allowed is whether it is in an upload folder.
func ReadLocalFile(call *tool.Call, given string) (file change.File, allowed bool, err error) {
	path, err := localPath(given)
	if err != nil {
		return file, false, err
	}
	folders := call.Folders.Uploads
	// Windows signs in to whichever host a network path names, just to look at it.
	onNetwork := len(filepath.VolumeName(path)) > len("C:")
	if onNetwork && !slices.ContainsFunc(folders, func(folder string) bool { return isInside(folder, path) }) {
		return file, false, tool.BadInput("A file on a network path can be used only from a folder that the user allowed in the backlog-mcp app.")
	}
	file.Name = filepath.Base(path)
	if file.Path, err = filepath.EvalSymlinks(path); err != nil {
		return file, false, cannotUpload(path, err)
	}
	root := filepath.Dir(file.Path)
	for _, folder := range folders {
		if resolved, holds := folderHolds(folder, file.Path); holds {
			root, allowed = resolved, true
		}
	}
	// Our own folder holds earlier texts of every project.
	if _, holds := folderHolds(call.Folders.Home, file.Path); holds {
		allowed = false
	}
	if file.Data, err = readWithin(root, file.Path); err != nil {
		return file, false, cannotUpload(path, err)
	}
	file.Size, file.Digest = len(file.Data), change.Digest(file.Data)
	return file, allowed, nil
}

// IsDownload reports whether a file really is in our own downloads folder.
func IsDownload(call *tool.Call, file change.File) bool {
	_, holds := folderHolds(call.Folders.Downloads, file.Path)
	return holds
}

// folderHolds follows the links in a folder's path, and reports whether a real path is inside it.
func folderHolds(folder, path string) (resolved string, holds bool) {
	resolved, err := filepath.EvalSymlinks(folder)
	return resolved, err == nil && filepath.IsAbs(resolved) && isInside(resolved, path)
}

// localPath takes a path as it is copied from a file manager or a terminal.
func localPath(given string) (string, error) {
	path := strings.Trim(strings.TrimSpace(given), `"`)
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" && address.Host == "" {
		path = address.Path
		if filepath.VolumeName(strings.TrimPrefix(path, "/")) != "" {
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
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	case info.Size() > maxUploadBytes:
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
	return tool.BadInput("%s cannot be read: %v.", text.Shorten(path, 300), err)
}
