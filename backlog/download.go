package backlog

import (
	"context"
	"io"
	"mime"
	"net/http"
)

// Sink takes a download as it arrives. Reset empties it before each attempt.
type Sink interface {
	io.Writer
	Reset()
}

// DownloadTo fetches a file without holding it in memory, and returns its name.
func (s *Session) DownloadTo(ctx context.Context, sink Sink, path string, maxBytes int64) (name string, err error) {
	got, err := s.do(ctx, &request{method: http.MethodGet, path: path, maxBytes: maxBytes, sink: sink})
	if err != nil {
		return "", err
	}
	_, parameters, _ := mime.ParseMediaType(got.header.Get("Content-Disposition"))
	return parameters["filename"], nil
}

func (c *Client) copyBody(sink Sink, response *http.Response, limit int64) error {
	if response.ContentLength > limit {
		return replyTooLarge(limit)
	}
	sink.Reset()
	size, err := io.Copy(sink, io.LimitReader(response.Body, limit+1))
	if err != nil {
		return c.transportError(err)
	}
	if size > limit {
		return replyTooLarge(limit)
	}
	return nil
}
