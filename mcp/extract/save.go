package extract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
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

// Save writes data into an owner-only folder under a safe form of name, and
// returns its path. It overwrites nothing, and keeps one copy of the same file.
func Save(folder, name string, data []byte) (string, error) {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	stem, extension := safeName(name)
	for copyNumber := 1; ; copyNumber++ {
		target := filepath.Join(folder, stem+extension)
		if copyNumber > 1 {
			target = filepath.Join(folder, fmt.Sprintf("%s-%d%s", stem, copyNumber, extension))
		}
		if err := create(target, data); !errors.Is(err, fs.ErrExist) {
			return target, err
		}
		if holds(target, data) {
			return target, nil
		}
	}
}

func create(target string, data []byte) error {
	file, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(target)
	}
	return err
}

func holds(target string, data []byte) bool {
	if info, err := os.Lstat(target); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	held, err := os.ReadFile(target)
	return err == nil && bytes.Equal(held, data)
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
	if extension = path.Ext(name); len(extension) > maxExtensionBytes {
		extension = ""
	}
	stem = strings.TrimLeft(strings.TrimSuffix(name, extension), ".-_")
	stem = cmp.Or(strings.TrimRight(strings.ToValidUTF8(stem[:min(len(stem), maxStemBytes)], ""), "."), "file")
	if isWindowsDevice(stem) {
		stem = "_" + stem
	}
	return stem, extension
}

func isWindowsDevice(stem string) bool {
	base, _, _ := strings.Cut(strings.ToUpper(stem), ".")
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "COM", "LPT"}, strings.TrimRight(base, "0123456789"))
}
