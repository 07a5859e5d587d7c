package extract

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxStemBytes      = 150
	maxExtensionBytes = 16
)

// Save writes a file into an owner-only folder under a safe form of name, and
// returns its path. It overwrites nothing, and keeps one copy of the same file.
func Save(folder, name string, content *io.SectionReader) (string, error) {
	fromStart := func() io.Reader { return io.NewSectionReader(content, 0, content.Size()) }
	file, existing, err := create(folder, name, func(path string) bool { return holds(path, fromStart(), content.Size()) })
	if file == nil {
		return existing, err
	}
	_, copyErr := io.Copy(file, fromStart())
	if err := errors.Join(copyErr, file.Close()); err != nil {
		_ = os.Remove(file.Name())
		return "", err
	}
	return file.Name(), nil
}

// Create makes a new owner-only file, named as Save would name it.
func Create(folder, name string) (*os.File, error) {
	file, _, err := create(folder, name, func(string) bool { return false })
	return file, err
}

// create numbers the name until it is free, or is that of an existing file that will do.
func create(folder, name string, willDo func(path string) bool) (file *os.File, existing string, err error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, "", err
	}
	stem, extension := safeName(name)
	for copyNumber := 1; ; copyNumber++ {
		target := filepath.Join(folder, stem+extension)
		if copyNumber > 1 {
			target = filepath.Join(folder, fmt.Sprintf("%s-%d%s", stem, copyNumber, extension))
		}
		file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, "", err
		}
		if willDo(target) {
			return nil, target, nil
		}
	}
}

func holds(target string, content io.Reader, size int64) bool {
	info, err := os.Lstat(target)
	if err != nil || !info.Mode().IsRegular() || info.Size() != size {
		return false
	}
	held, err := os.Open(target)
	if err != nil {
		return false
	}
	defer held.Close()
	ours, theirs := sha256.New(), sha256.New()
	_, ourErr := io.Copy(ours, content)
	_, theirErr := io.Copy(theirs, held)
	return ourErr == nil && theirErr == nil && bytes.Equal(ours.Sum(nil), theirs.Sum(nil))
}

// safeName keeps letters, digits and . _ - alone, since a model will paste the path into a shell.
func safeName(name string) (stem, extension string) {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, norm.NFKC.String(name))
	name = strings.TrimRight(name, ".")
	extension = path.Ext(name)
	if len(extension) > maxExtensionBytes {
		extension = ""
	}
	stem = strings.TrimLeft(strings.TrimSuffix(name, extension), ".-_")
	stem = strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], "")
	stem = cmp.Or(strings.TrimRight(stem, "."), "file")
	if isWindowsDevice(stem) {
		stem = "_" + stem
	}
	return stem, extension
}

func isWindowsDevice(stem string) bool {
	base, _, _ := strings.Cut(strings.ToUpper(stem), ".")
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "COM", "LPT"}, strings.TrimRight(base, "0123456789"))
}
