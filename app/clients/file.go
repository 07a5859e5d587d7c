package clients

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"backlog-mcp/app/clients/inplace"
)

// Claude Code keeps its history in its config file, which can reach tens of megabytes.
const maxFileSize = 128 << 20

// FileError says why a config file was left alone. Offer the snippet instead.
type FileError struct {
	Path  string
	Cause error
}

func (e *FileError) Error() string { return fmt.Sprintf("%s was left alone: %v", e.Path, e.Cause) }
func (e *FileError) Unwrap() error { return e.Cause }

// file is a client's config file as it was read.
type file struct {
	path     string
	raw      []byte // nil if there is no file
	encoding encoding.Encoding
	text     []byte // UTF-8 with no BOM
	servers  map[string]any
}

func readFile(path string, d dialect) (file, error) {
	f := file{path: path}
	if err := f.load(d); err != nil {
		return file{}, &FileError{path, err}
	}
	return f, nil
}

func (f *file) load(d dialect) (err error) {
	if f.raw, err = readBytes(f.path); err != nil {
		return err
	}
	f.encoding = encodingOf(f.raw)
	if f.text, err = f.encoding.NewDecoder().Bytes(f.raw); err != nil {
		return err
	}
	if again, err := f.encode(f.text); err != nil || len(f.text) > 0 && !bytes.Equal(again, f.raw) {
		line := 1 + bytes.Count(f.text[:max(bytes.IndexRune(f.text, utf8.RuneError), 0)], []byte("\n"))
		return fmt.Errorf("line %d is not UTF-8, which is what clients read; save the file as UTF-8", line)
	}
	document, err := d.format().Decode(f.text)
	if err != nil {
		return err
	}
	f.servers = table(document, d.parent)
	if f.servers == nil && document[d.parent] != nil {
		return fmt.Errorf("%q does not hold servers by name", d.parent)
	}
	return nil
}

func readBytes(path string) ([]byte, error) {
	if !filepath.IsAbs(path) {
		return nil, errors.New("the home folder is not known; set HOME")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is larger than %d MB", maxFileSize>>20)
	}
	return os.ReadFile(path)
}

// encodingOf goes by the BOM, so that the file can be written back as it was saved.
func encodingOf(raw []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return unicode.UTF8
}

func (f file) encode(text []byte) ([]byte, error) { return f.encoding.NewEncoder().Bytes(text) }

func (f file) entry() (server, bool) {
	return readServer(f.servers[ServerName]), f.servers[ServerName] != nil
}

// The warnings about a file that we can edit but the client cannot read.
var (
	ErrUTF16     = errors.New("the file is saved as UTF-16, which clients do not read: save it as UTF-8")
	ErrBOM       = errors.New("the file starts with a byte order mark, which this client refuses: save it as UTF-8 without BOM")
	ErrNotStrict = errors.New("the file has comments or trailing commas, which this client refuses: take them out")
)

func (c Client) warning(f file) error {
	switch {
	case f.encoding != unicode.UTF8 && f.encoding != unicode.UTF8BOM:
		return ErrUTF16
	case c.refusesBOM && f.encoding == unicode.UTF8BOM:
		return ErrBOM
	case c.refuses != 0 && c.refuses&inplace.ExtensionsOf(f.text) != 0:
		return ErrNotStrict
	}
	return nil
}
