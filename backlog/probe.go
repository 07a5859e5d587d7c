package backlog

import (
	"context"
	"net/http"
	"net/url"
)

// Probe returns the JSON of a GET exactly as Backlog sent it, hidden projects included.
// It is for the doctor, which prints only shapes and counts. Tools hold a Session, and so cannot reach it.
func (c *Client) Probe(ctx context.Context, path string, query url.Values) ([]byte, error) {
	got, err := c.Session(Guard{ShowsAll: true}).do(ctx,
		&request{method: http.MethodGet, path: path, query: query, maxBytes: MaxReplyBytes})
	return got.body, err
}
