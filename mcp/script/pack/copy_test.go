package pack

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/japanese"
)

type zipped struct {
	name, content string
	mode          fs.FileMode
}

var manifest = zipped{name: ManifestFile, content: `{"name": "p"}`}

// unpack copies a zip of these entries, and lists every file in and beside the package's folder.
func unpack(t *testing.T, entries ...zipped) (names []string, err error) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "p.zip"))
	must(t, err)
	archive := zip.NewWriter(file)
	for _, entry := range entries {
		header := &zip.FileHeader{Name: entry.name, Method: zip.Deflate}
		header.SetMode(entry.mode | 0o644)
		writer, err := archive.CreateHeader(header)
		must(t, err)
		_, err = writer.Write([]byte(entry.content))
		must(t, err)
	}
	must(t, archive.Close())
	must(t, file.Close())

	parent := t.TempDir()
	must(t, os.Mkdir(filepath.Join(parent, "p"), 0o700))
	err = Folder(filepath.Join(parent, "p")).CopyFrom(file.Name())
	must(t, fs.WalkDir(os.DirFS(parent), ".", func(name string, found fs.DirEntry, err error) error {
		if err == nil && !found.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names, err
}

func TestZipsAsSystemsMakeThem(t *testing.T) {
	// In Shift_JIS, the second byte of 表 is a backslash.
	windowsName, err := japanese.ShiftJIS.NewEncoder().String(`ツール\lib\表.js`)
	must(t, err)
	names, err := unpack(t,
		zipped{name: "ツール/"}, zipped{name: "ツール/" + ManifestFile, content: manifest.content}, zipped{name: windowsName},
		zipped{name: "ツール/か\u3099.js"}, zipped{name: "__MACOSX/ツール/._manifest.json"}, zipped{name: "ツール/.DS_Store"})
	if want := []string{"p/lib/表.js", "p/manifest.json", "p/が.js"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("got %q, %v", names, err)
	}
}

func TestZipsThatAreRefused(t *testing.T) {
	many := []zipped{manifest}
	for i := range maxEntries {
		many = append(many, zipped{name: fmt.Sprint(i)})
	}
	for _, c := range []struct {
		wanted  string
		entries []zipped
	}{
		{"outside the package", []zipped{manifest, {name: "../out.js"}}},
		{"outside the package", []zipped{manifest, {name: `lib\..\..\out.js`}}},
		{"outside the package", []zipped{manifest, {name: `C:\out.js`}}},
		{"a link", []zipped{manifest, {name: "link", content: "..", mode: fs.ModeSymlink}}},
		{"limit of 50 MB", []zipped{manifest, {name: "large", content: strings.Repeat("0", maxPackageBytes+1)}}},
		{"more than 5000 files", many},
		{"nested", []zipped{manifest, {name: strings.Repeat("a/", maxDepth+1) + "a.js"}}},
		{"several packages", []zipped{{name: "a/" + ManifestFile}, {name: "b/" + ManifestFile}}},
		{"no manifest.json", []zipped{{name: "a.js"}}},
	} {
		names, err := unpack(t, c.entries...)
		if err == nil || !strings.Contains(err.Error(), c.wanted) {
			t.Errorf("want %q, got %v", c.wanted, err)
		}
		if slices.ContainsFunc(names, func(name string) bool { return !strings.HasPrefix(name, "p/") }) {
			t.Errorf("%s: wrote %q", c.wanted, names)
		}
	}
}

func TestManifestsAsEditorsSaveThem(t *testing.T) {
	for _, text := range []string{"\ufeff{\r\n\"name\": \"p\"\r\n}", "// Ours\n{\"name\": \" ｐ \",}", "\xff\xfe{\x00\"\x00n\x00a\x00m\x00e\x00\"\x00:\x00\"\x00p\x00\"\x00}\x00"} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, ManifestFile), []byte(text), 0o600))
		if got, err := Folder(dir).Manifest(); err != nil || got.Name != "p" {
			t.Errorf("%q gave %+v, %v", text, got, err)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
