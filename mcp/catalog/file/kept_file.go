package file

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"time"

	"backlog-mcp/mcp/catalog/internal/attached"
	"backlog-mcp/mcp/extract"
	"backlog-mcp/mcp/tool"
)

// maxKeptDecodings is how many of a file's pages and entries stay decoded, with the file itself.
const maxKeptDecodings = 6

// keptFile is a downloaded file, and what has been decoded from it.
type keptFile struct {
	attached.Origin
	isDownloaded bool
	original     spool
	// checksum lets a cursor notice that the file has been replaced.
	checksum uint32
	decoder  extract.Decoder
	// decodings has the one that was used last at its end.
	decodings []*decoded
}

func (f *keptFile) clear() {
	f.original.Reset()
	for _, content := range f.decodings {
		content.body.Reset()
	}
	*f = keptFile{}
}

func (f *keptFile) download(ctx context.Context, call *tool.Call, remote attached.File) error {
	var fresh spool
	origin, err := remote.Download(ctx, call.Backlog, &fresh)
	if fresh.err != nil {
		err = fresh.err
	}
	checksum := crc32.NewIEEE()
	if err == nil {
		_, err = io.Copy(checksum, fresh.all())
	}
	isUnchanged := f.isDownloaded && f.Origin == origin && f.checksum == checksum.Sum32()
	if err != nil || isUnchanged {
		fresh.Reset()
		return err
	}
	f.clear()
	*f = keptFile{
		Origin: origin, isDownloaded: true, original: fresh, checksum: checksum.Sum32(),
		decoder: extract.NewDecoder(call.Folders.Home),
	}
	return nil
}

func (f *keptFile) decode(ctx context.Context, request extract.Request) (*decoded, error) {
	enough := request.Enough
	request.Name, request.Enough = f.Name, 0
	content := &decoded{file: f, request: request}
	if index := slices.IndexFunc(f.decodings, func(kept *decoded) bool { return kept.request == request }); index >= 0 {
		content = f.decodings[index]
		f.decodings = slices.Delete(f.decodings, index, index+1)
	} else if err := content.readMore(ctx, enough); err != nil {
		content.body.Reset()
		return nil, err
	}
	f.decodings = append(f.decodings, content)
	if len(f.decodings) > maxKeptDecodings {
		// The text of the whole file is the dearest to decode again, so a page or an entry goes first.
		index := max(slices.IndexFunc(f.decodings, (*decoded).isPart), 0)
		if f.decodings[index] == content {
			index = 0
		}
		f.decodings[index].body.Reset()
		f.decodings = slices.Delete(f.decodings, index, index+1)
	}
	return content, nil
}

// decoded is the answer to one request. That for a PDF grows as its pages are reached.
type decoded struct {
	extract.Content
	file    *keptFile
	request extract.Request
	body    spool
	// starts has where each section begins in body.
	starts []int64
}

func (d *decoded) isPart() bool { return d.request.Page != 0 || d.request.Entry != "" }

// canReadMore reports whether pages are left, and enough of the call's time to decode some.
func (d *decoded) canReadMore(ctx context.Context) bool {
	const timeNeeded = 15 * time.Second
	deadline, hasDeadline := ctx.Deadline()
	return d.NextPage != 0 && (!hasDeadline || time.Until(deadline) > timeNeeded)
}

// readMore decodes the file, or its next pages.
func (d *decoded) readMore(ctx context.Context, enough int) error {
	request := d.request
	request.FromPage, request.Enough = d.NextPage, enough
	start := d.body.size
	more, err := d.file.decoder.Read(ctx, request, d.file.original.all(), &d.body)
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case ctx.Err() != nil:
		return fmt.Errorf("%s was not read in time: %w", d.file.Name, ctx.Err())
	case err != nil:
		return tool.BadInput("%s %v.", d.file.Name, err)
	}
	for _, section := range more.Sections {
		d.starts = append(d.starts, start)
		start += section.Length
	}
	more.Sections = append(d.Sections, more.Sections...)
	for _, note := range d.Notes {
		if !slices.Contains(more.Notes, note) {
			more.Notes = append(more.Notes, note)
		}
	}
	d.Content = more
	return nil
}

func (d *decoded) section(index int) *io.SectionReader {
	return io.NewSectionReader(d.body.all(), d.starts[index], d.Sections[index].Length)
}

func (d *decoded) indexesOf(kinds ...extract.SectionKind) []int {
	var indexes []int
	for index, section := range d.Sections {
		if slices.Contains(kinds, section.Kind) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}
