package extract

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/richardlehane/mscfb"
)

// storage is a folder in a compound file, which is the container of .xls, .msg and other older Microsoft files.
type storage struct {
	streams map[string][]byte
	folders map[string]*storage
}

func newStorage() *storage {
	return &storage{streams: map[string][]byte{}, folders: map[string]*storage{}}
}

func (r *reading) readCompoundFile(data []byte) error {
	root, err := openCompoundFile(data)
	if err != nil {
		return damaged(err)
	}
	has := func(name string) bool { return root.streams[name] != nil }
	switch {
	case has("EncryptedPackage"):
		return errPassword
	case has("Workbook"):
		r.MIMEType = "application/vnd.ms-excel"
		return r.readOldWorkbook(root.streams["Workbook"])
	case has("Book"):
		return errExcel95
	case r.job.AsCells:
		return errNotTable
	case has(outlookProperties):
		r.MIMEType = "application/vnd.ms-outlook"
		return r.readOutlookMail(root)
	case has("WordDocument"):
		return notRead("a Word 97-2003 document (.doc)", "A copy saved as .docx or PDF can be")
	case has("PowerPoint Document"):
		return notRead("a PowerPoint 97-2003 file (.ppt)", "A copy saved as .pptx or PDF can be")
	}
	return unreadError("is a kind of Microsoft file that is not read here")
}

func openCompoundFile(data []byte) (*storage, error) {
	// The library makes room for as many sectors as the header claims.
	const headerBytes, smallestSector = 512, 512
	if len(data) < headerBytes {
		return nil, io.ErrUnexpectedEOF
	}
	for _, countAt := range []int{40, 44, 64, 72} {
		if int(binary.LittleEndian.Uint32(data[countAt:])) > len(data)/smallestSector {
			return nil, errors.New("it claims more sectors than it has")
		}
	}
	file, err := mscfb.New(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	root := newStorage()
	room := int64(len(data))
	for _, stream := range file.File {
		if stream.FileInfo().IsDir() {
			continue
		}
		room -= stream.Size
		if room < 0 || stream.Size < 0 {
			return nil, errors.New("its streams are longer than the file")
		}
		content := make([]byte, stream.Size)
		if _, err := io.ReadFull(stream, content); err != nil {
			return nil, err
		}
		folder := root
		for _, name := range stream.Path {
			if folder.folders[name] == nil {
				folder.folders[name] = newStorage()
			}
			folder = folder.folders[name]
		}
		folder.streams[stream.Name] = content
	}
	return root, nil
}

func fromUTF16(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return strings.TrimRight(string(utf16.Decode(units)), "\x00")
}
