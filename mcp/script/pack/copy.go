package pack

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/unicode/norm"
)

const (
	maxEntries      = 5000
	maxPackageBytes = 50 << 20
	maxDepth        = 20
)

var (
	errNoManifest = errors.New("it has no " + ManifestFile + ". Choose the folder or zip that holds the manifest and the scripts")
	errTooMany    = fmt.Errorf("it has more than %d files. Leave out what the tools do not need", maxEntries)
	errTooLarge   = fmt.Errorf("it is over the limit of %d MB, packed or unpacked. Leave out what the tools do not need",
		maxPackageBytes>>20)
)

// entry is a file to copy, named by a clean slash path.
type entry struct {
	name string
	open func() (io.ReadCloser, error)
}

// CopyFrom fills the folder from another, from the manifest in one, or from a zip.
func (f Folder) CopyFrom(source string) error {
	info, err := os.Stat(source)
	switch {
	case err != nil:
		return withoutPath(err)
	case info.IsDir():
		return f.copyFolder(source)
	case filepath.Base(source) == ManifestFile:
		return f.copyFolder(filepath.Dir(source))
	case info.Size() > maxPackageBytes:
		return errTooLarge
	case !info.Mode().IsRegular():
		return errors.New("it is neither a folder nor a zip")
	}
	archive, err := zip.OpenReader(source)
	if err != nil {
		return fmt.Errorf("it is neither a folder nor a readable zip (%w)", withoutPath(err))
	}
	defer archive.Close()
	entries, err := zipEntries(archive.File)
	if err != nil {
		return err
	}
	return f.write(entries)
}

func (f Folder) copyFolder(source string) error {
	root, err := os.OpenRoot(source)
	if err != nil {
		return withoutPath(err)
	}
	defer root.Close()
	// Looking first spares a walk through a large folder that was picked by mistake.
	manifests, _ := fs.Glob(root.FS(), ManifestFile)
	if len(manifests) == 0 {
		manifests, _ = fs.Glob(root.FS(), "*/"+ManifestFile)
	}
	top, err := topFolder(manifests)
	if err != nil {
		return err
	}
	var entries []entry
	err = fs.WalkDir(root.FS(), top, func(name string, found fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != top && isClutter(found.Name()) && found.IsDir():
			return fs.SkipDir
		case found.IsDir() || isClutter(found.Name()):
			return nil
		case len(entries) == maxEntries:
			return errTooMany
		}
		if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
			return errNotAFile(name)
		}
		entries = append(entries, entry{name, func() (io.ReadCloser, error) { return root.Open(name) }})
		return nil
	})
	if err != nil {
		return err
	}
	return f.write(entries)
}

func errNotAFile(name string) error {
	return fmt.Errorf("%q is a link or a special file. Put a copy of the file itself in its place", name)
}

func zipEntries(files []*zip.File) ([]entry, error) {
	var entries []entry
	for _, file := range files {
		name, err := entryName(file.Name)
		switch {
		case err != nil:
			return nil, err
		case name == "" || file.Mode().IsDir():
		case !file.Mode().IsRegular():
			return nil, errNotAFile(name)
		case file.Flags&1 != 0:
			return nil, errors.New("it is protected by a password. Unpack it, and add the folder")
		case len(entries) == maxEntries:
			return nil, errTooMany
		default:
			entries = append(entries, entry{name, file.Open})
		}
	}
	return entries, nil
}

// entryName returns where a zip's entry belongs, or "" for a folder or clutter.
func entryName(stored string) (string, error) {
	// Japanese Windows stores Shift_JIS, in which a character can end in the
	// byte of a backslash: decode before looking for separators.
	if !utf8.ValidString(stored) {
		stored, _ = japanese.ShiftJIS.NewDecoder().String(stored)
	}
	slashed := strings.ReplaceAll(stored, `\`, "/")
	name := path.Clean(slashed)
	if strings.HasSuffix(slashed, "/") || name == "." {
		return "", nil
	}
	if !filepath.IsLocal(name) || strings.ContainsAny(name, ":\x00") {
		return "", fmt.Errorf("its entry %q would land outside the package's folder", stored)
	}
	if slices.ContainsFunc(strings.Split(name, "/"), isClutter) {
		return "", nil
	}
	return name, nil
}

// topFolder returns the folder of the one manifest that is nearest the top.
func topFolder(names []string) (string, error) {
	for depth := range 3 {
		found := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return path.Base(name) != ManifestFile || strings.Count(name, "/") != depth || isClutter(name)
		})
		if len(found) == 1 {
			return path.Dir(found[0]), nil
		}
		if len(found) > 1 {
			return "", fmt.Errorf("it holds several packages (%s, %s). Add them one at a time", found[0], found[1])
		}
	}
	return "", errNoManifest
}

func (f Folder) write(entries []entry) error {
	names := make([]string, len(entries))
	for i, file := range entries {
		names[i] = file.name
	}
	top, err := topFolder(names)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	defer root.Close()
	room := int64(maxPackageBytes)
	for _, file := range entries {
		name, inside := strings.CutPrefix(file.name, top+"/")
		if !inside && top != "." {
			continue
		}
		if strings.Count(name, "/") > maxDepth {
			return fmt.Errorf("its folders are nested more than %d deep", maxDepth)
		}
		// macOS stores が as two characters, and a script's require writes it as one.
		size, err := copyEntry(root, norm.NFC.String(name), file, room)
		if err != nil {
			return fmt.Errorf("%q: %w", name, withoutPath(err))
		}
		room -= size
		if room < 0 {
			return errTooLarge
		}
	}
	return nil
}

// copyEntry stops one byte past room, whatever size the entry claims.
func copyEntry(root *os.Root, name string, file entry, room int64) (int64, error) {
	source, err := file.open()
	if err != nil {
		return 0, err
	}
	defer source.Close()
	if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return 0, err
	}
	target, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(target, io.LimitReader(source, room+1))
	return size, errors.Join(err, target.Close())
}
