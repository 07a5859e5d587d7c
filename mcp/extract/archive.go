package extract

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/japanese"
)

// readZip reads an archive, or the Office document that it turns out to be.
func (r *reading) readZip(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	// No name is ever used as a path, so an odd one does no harm.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damaged(err)
	}
	if office := newOfficeFile(r, archive); office != nil {
		return office.read()
	}
	if slices.Contains([]string{".xlsx", ".xlsm", ".docx", ".pptx"}, strings.ToLower(path.Ext(r.Name))) {
		if err := checkUnpackedSize(archive); err != nil {
			return err
		}
		r.note("It is named as an Office document but lacks the main part of one, so it is listed as an archive.")
	}
	if r.job.AsCells {
		return errNotTable
	}
	if strings.HasPrefix(r.MIMEType, "application/vnd.oasis.opendocument") {
		return notRead("an OpenDocument file", "A copy in Microsoft Office's format or PDF can be")
	}
	var lines []string
	for _, file := range archive.File {
		name := zipName(file)
		if strings.HasSuffix(name, "/") {
			continue
		}
		name = r.entries.add(name, func() ([]byte, error) { return unzip(file) })
		line := fmt.Sprintf("%s (%d bytes)", name, file.UncompressedSize64)
		if isEncrypted(file) {
			line += " [password]"
			r.note("Entries marked [password] are protected by one, and cannot be read here.")
		}
		lines = append(lines, line)
	}
	r.HoldsFiles = true
	r.addLines(Lines, "", lines)
	return nil
}

// zipName decodes a name, which Japanese Windows stores in Shift_JIS without saying so.
func zipName(file *zip.File) string {
	name := file.Name
	if !utf8.ValidString(name) {
		// The decoder replaces what it cannot read, and never fails.
		name, _ = japanese.ShiftJIS.NewDecoder().String(name)
	}
	return strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/")
}

func isEncrypted(file *zip.File) bool { return file.Flags&1 != 0 }

func unzip(file *zip.File) ([]byte, error) {
	if isEncrypted(file) {
		return nil, errPassword
	}
	if file.UncompressedSize64 > MaxBytes {
		return nil, tooLarge("%d MB unpacked", MaxBytes>>20)
	}
	packed, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer packed.Close()
	return readAtMost(packed)
}

// readGzip reads a compressed log, for example, as if it were not compressed.
func (r *reading) readGzip(data []byte) error {
	if r.depth == maxDepth {
		return tooLarge("%d files inside one another", maxDepth)
	}
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return damaged(err)
	}
	unpacked, err := readAtMost(packed)
	if err != nil {
		return damaged(err)
	}
	r.depth++
	defer func() { r.depth-- }()
	return r.readByKind(unpacked)
}
