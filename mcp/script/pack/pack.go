// Package pack reads the files of a YouTrack-style app package, and copies one
// in from a folder or a zip. It runs none of its code.
package pack

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"backlog-mcp/backlog/text"
	"backlog-mcp/settings"
)

const (
	// ManifestFile is what makes a folder a package.
	ManifestFile = "manifest.json"

	maxNameLength = 64
	maxFileBytes  = 4 << 20
	maxJSONBytes  = 256 << 10
	maxModules    = 200
	maxFolders    = 200
)

// Manifest is the part of manifest.json that bears on tools.
type Manifest struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Version     string `json:"version,omitempty"`
	Prefix      string `json:"aiToolPrefix,omitempty"`
}

// Folder is a package on disk. No path or symbolic link leads out of it.
type Folder string

// Manifest reads and checks manifest.json.
func (f Folder) Manifest() (Manifest, error) {
	var manifest Manifest
	if err := f.readJSON(ManifestFile, &manifest); err != nil {
		return Manifest{}, err
	}
	manifest.Name, manifest.Prefix = text.Tidy(manifest.Name), text.Tidy(manifest.Prefix)
	if err := CheckName(manifest.Name); err != nil {
		return Manifest{}, fmt.Errorf("%s: %w", ManifestFile, err)
	}
	return manifest, nil
}

// CheckName refuses what cannot be a package's name, which is also its folder's.
func CheckName(name string) error {
	if name == "" {
		return errors.New(`the package has no "name". Give it one such as "my-tools"`)
	}
	hasOtherCharacters := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.~") != ""
	// Such a folder would be hidden, look like a flag, or be a device on Windows.
	isBadFolder := strings.Trim(name, ".") != name || name[0] == '-' || !filepath.IsLocal(name)
	if hasOtherCharacters || isBadFolder || len(name) > maxNameLength {
		return fmt.Errorf(`%q cannot be a package's name. Use up to %d lowercase letters, digits, - and _, as in "my-tools"`,
			text.Shorten(name, 80), maxNameLength)
	}
	return nil
}

// Modules lists the scripts that may export a tool: the .js files at the top level.
func (f Folder) Modules() ([]string, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil {
		return nil, err
	}
	var modules []string
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(path.Ext(name), ".js") && !entry.IsDir() && !isClutter(name) {
			modules = append(modules, name)
		}
	}
	if len(modules) > maxModules {
		return nil, fmt.Errorf("the package has %d scripts at its top level, and the limit is %d. Move libraries to a subfolder",
			len(modules), maxModules)
	}
	return modules, nil
}

// ReadText returns a file as UTF-8. A folder counts as missing.
func (f Folder) ReadText(name string) ([]byte, error) {
	data, err := f.read(name)
	if err == nil {
		data, err = settings.DecodeText(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return data, nil
}

// Digest tells one content of a file from another, and from its absence.
func (f Folder) Digest(name string) string {
	data, err := f.read(name)
	if err != nil {
		return err.Error()
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

func (f Folder) read(name string) ([]byte, error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return nil, withoutPath(err)
	}
	defer root.Close()
	info, err := root.Stat(name)
	switch {
	case err != nil:
		return nil, withoutPath(err)
	case !info.Mode().IsRegular():
		return nil, fs.ErrNotExist
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("it is over the limit of %d MB for one file", maxFileBytes>>20)
	}
	data, err := root.ReadFile(name)
	return data, withoutPath(err)
}

// withoutPath keeps the user's folder names out of what a script or a model reads.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}

// readJSON also takes the comments and trailing commas that editors allow.
func (f Folder) readJSON(name string, target any) error {
	data, err := f.ReadText(name)
	if err != nil {
		return err
	}
	if len(data) > maxJSONBytes {
		return fmt.Errorf("%s is over the limit of %d KB", name, maxJSONBytes>>10)
	}
	if data, err = hujson.Standardize(append(data, '\n')); err != nil {
		return fmt.Errorf("%s is not valid JSON: %s", name, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	err = json.Unmarshal(data, target)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line := 1 + strings.Count(string(data[:min(int(wrong.Offset), len(data))]), "\n")
		if wrong.Field == "" {
			return fmt.Errorf("%s must hold one JSON object", name)
		}
		return fmt.Errorf("%s:%d: %q must be of type %s, not %s", name, line, wrong.Field, wrong.Type.Kind(), wrong.Value)
	}
	return err
}

// Folders lists the folder and those in it that can hold scripts.
func (f Folder) Folders() (folders []string) {
	_ = fs.WalkDir(os.DirFS(string(f)), ".", func(name string, found fs.DirEntry, err error) error {
		switch {
		case err != nil || len(folders) == maxFolders:
			return fs.SkipAll
		case found.IsDir() && name != "." && isClutter(found.Name()):
			return fs.SkipDir
		case found.IsDir():
			folders = append(folders, filepath.Join(string(f), name))
		}
		return nil
	})
	return folders
}

// isClutter spots what operating systems, editors and package managers leave in a folder.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "node_modules" || name == "Thumbs.db" || name == "desktop.ini"
}
