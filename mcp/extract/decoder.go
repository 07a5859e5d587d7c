package extract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"backlog-mcp/mcp/worker"
)

const (
	// One file can take hundreds of megabytes.
	maxAtOnce   = 2
	memoryLimit = 1 << 30
	timeLimit   = 45 * time.Second
	// softTimeLimit is when work that can stop early, such as a PDF's pages, does so.
	softTimeLimit = 25 * time.Second
	// chunkBytes keeps the parent from ever holding a whole file for the pipe.
	chunkBytes = 1 << 20
)

var program = worker.NewProgram("extract-1", maxAtOnce, serve)

// Decoder reads files in a child process. Its errors read on from the file's
// name, as in "is over the limit of 64 megapixels".
type Decoder struct{ cacheFolder string }

// NewDecoder returns a decoder that keeps the compiled PDF engine under home.
func NewDecoder(home string) Decoder {
	return Decoder{cacheFolder: filepath.Join(home, "cache", "pdf-engine")}
}

// task is the parent's first message. The file follows in chunks.
type task struct {
	Request
	Size        int64
	CacheFolder string
	// SoftTimeLimit replaces softTimeLimit when the caller has less time.
	SoftTimeLimit time.Duration
	// AsCells asks for sheets as cells, and AsText leaves pictures undecoded.
	AsCells, AsText bool
}

// answer is the child's first message. The sections' bytes follow in chunks.
type answer struct {
	Content Content
	Sheets  []Sheet
	Failure string
}

// Read describes a file, and writes the bytes of its sections to body.
func (d Decoder) Read(ctx context.Context, request Request, file *io.SectionReader, body io.Writer) (Content, error) {
	got, err := d.run(ctx, task{Request: request}, file, body)
	return got.Content, err
}

// Text returns all the words in a file, with those of the files inside it.
// A picture, or a file that cannot be read, has none.
func (d Decoder) Text(ctx context.Context, name string, data []byte) (string, error) {
	var body bytes.Buffer
	got, err := d.run(ctx, task{Request: Request{Name: name, Inside: true}, AsText: true}, readerOf(data), &body)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, section := range got.Content.Sections {
		if section.Kind == SheetRows {
			text.WriteString(section.Label + "\n")
		}
		text.Write(body.Next(int(section.Length)))
	}
	return text.String(), nil
}

// Sheets returns the cells of a workbook, or of text with commas, tabs or semicolons between them.
// An empty encoding is detected.
func (d Decoder) Sheets(ctx context.Context, name string, data []byte, encoding string) ([]Sheet, error) {
	request := Request{Name: name, Encoding: encoding}
	got, err := d.run(ctx, task{Request: request, AsCells: true}, readerOf(data), io.Discard)
	if err == nil && got.Content.Unread != "" {
		return nil, errors.New(got.Content.Unread)
	}
	return got.Sheets, err
}

func readerOf(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func (d Decoder) run(ctx context.Context, job task, file *io.SectionReader, body io.Writer) (answer, error) {
	var got answer
	job.Size = file.Size()
	job.CacheFolder = d.cacheFolder
	if job.Size > MaxBytes {
		return got, tooLarge("%d MB", MaxBytes>>20)
	}
	limits := worker.Limits{Time: timeLimit, Memory: memoryLimit}
	err := program.Run(ctx, limits, func(child *worker.Child) error {
		if deadline, ok := ctx.Deadline(); ok {
			job.SoftTimeLimit = min(softTimeLimit, time.Until(deadline)/2)
		}
		if err := sendTask(child, job, file); err != nil {
			return err
		}
		if err := child.Receive(&got); err != nil {
			return err
		}
		return receiveSections(child, got.Content.Sections, body)
	})
	switch {
	case errors.Is(err, worker.ErrMemoryLimit), errors.Is(err, worker.ErrStackOverflow):
		return got, tooLarge("%d MB of memory to read it", memoryLimit>>20)
	case errors.Is(err, worker.ErrTimeLimit):
		return got, tooLarge("%g seconds to read it", timeLimit.Seconds())
	case err != nil:
		return got, fmt.Errorf("could not be read: %w", err)
	case got.Failure != "":
		return got, errors.New(got.Failure)
	}
	return got, nil
}

func sendTask(child *worker.Child, job task, file io.Reader) error {
	if err := child.Send(job); err != nil {
		return err
	}
	buffer := make([]byte, min(job.Size, chunkBytes))
	for left := job.Size; left > 0; left -= chunkBytes {
		chunk := buffer[:min(left, chunkBytes)]
		if _, err := io.ReadFull(file, chunk); err != nil {
			return err
		}
		child.SendBytes(chunk)
	}
	return nil
}

func receiveSections(child *worker.Child, sections []Section, body io.Writer) error {
	for _, section := range sections {
		for left := section.Length; left > 0; left -= chunkBytes {
			chunk, err := child.ReceiveBytes()
			if err != nil {
				return err
			}
			if _, err := body.Write(chunk); err != nil {
				return err
			}
		}
	}
	return nil
}

// serve is the child's side of run.
func serve(parent *worker.Parent) {
	var job task
	parent.Receive(&job)
	data := make([]byte, 0, job.Size)
	for int64(len(data)) < job.Size {
		data = append(data, parent.ReceiveBytes()...)
	}
	read, err := decode(job, data)
	if err != nil {
		parent.Send(answer{Failure: err.Error()})
		return
	}
	parent.Send(answer{Content: read.Content, Sheets: read.sheets})
	for _, body := range read.bodies {
		for chunk := range slices.Chunk(body, chunkBytes) {
			parent.SendBytes(chunk)
		}
	}
}
