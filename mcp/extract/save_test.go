package extract_test

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"backlog-mcp/mcp/extract"
)

func TestSavedNames(t *testing.T) {
	for name, want := range map[string]string{
		"見積書 (最終).pdf": "見積書__最終_.pdf", "../../.bashrc": "file.bashrc", `C:\x\a.zip`: "C__x_a.zip", "con.tar.gz": "_con.tar.gz", "COM1": "_COM1",
		"-rf.zip": "rf.zip", "a\u202efdp.exe": "a_fdp.exe", "..": "file", "": "file", "テ\u3099ータ.bin.": "データ.bin",
		strings.Repeat("長", 200) + ".pdf": strings.Repeat("長", 50) + ".pdf",
	} {
		if path, err := extract.Save(t.TempDir(), name, section(nil)); err != nil || filepath.Base(path) != want {
			t.Errorf("%q went to %q, want %q: %v", name, path, want, err)
		}
	}
}

func TestNoNameLeavesTheFolder(t *testing.T) {
	folder, random := t.TempDir(), rand.New(rand.NewPCG(3, 4))
	pieces := []string{"..", ".", "/", `\`, "／", "\x00", "\xff", "a", "nul", ":", " ", "\n", "$(", strings.Repeat("語", 70)}
	for range 500 {
		var name string
		for range random.IntN(8) {
			name += pieces[random.IntN(len(pieces))]
		}
		path, err := extract.Save(folder, name, section([]byte("x")))
		if base := filepath.Base(path); err != nil || filepath.Dir(path) != folder || !utf8.ValidString(base) || base[0] == '.' || strings.ContainsAny(base, "\\:$ \n") {
			t.Fatalf("%q went to %q: %v", name, path, err)
		}
	}
}

func TestSaveOverwritesNothing(t *testing.T) {
	folder := t.TempDir()
	for _, c := range [][2]string{{"one", "a.pdf"}, {"two", "a-2.pdf"}, {"one", "a.pdf"}, {"two", "a-2.pdf"}} {
		path, err := extract.Save(folder, "a.pdf", section([]byte(c[0])))
		if held, _ := os.ReadFile(path); err != nil || filepath.Base(path) != c[1] || string(held) != c[0] {
			t.Errorf("%q went to %q, which holds %q: %v", c[0], path, held, err)
		}
	}
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
