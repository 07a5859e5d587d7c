package backlog

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"reflect"

	"backlog-mcp/internal/safe"
)

func get[T any](ctx context.Context, s *Session, path string, query url.Values) (value T, err error) {
	got, err := s.do(ctx, &request{method: http.MethodGet, path: path, query: query, maxBytes: MaxReplyBytes})
	if err != nil {
		return value, err
	}
	return decodeScreened[T](ctx, s, path, got)
}

// Get reads what is at a path that Path built, past any cache.
func Get[T any](ctx context.Context, s *Session, path string) (T, error) {
	return getItem[T](ctx, s, path, nil)
}

func getCount(ctx context.Context, s *Session, path string, query url.Values) (int, error) {
	counted, err := get[struct {
		Count *int `json:"count"`
	}](ctx, s, path, query)
	if err != nil {
		return 0, err
	}
	if counted.Count == nil {
		return 0, Errorf(BadReply, "Backlog's reply has no count. Try again.")
	}
	return *counted.Count, nil
}

// File is a downloaded or uploaded file. Its name is user input, unsafe as a path.
type File struct {
	Name string
	Data []byte
}

// Download fetches a file of at most maxBytes from a path that Path built.
func (s *Session) Download(ctx context.Context, path string, maxBytes int64) (File, error) {
	var data bytes.Buffer
	name, err := s.DownloadTo(ctx, &data, path, maxBytes)
	if err != nil {
		return File{}, err
	}
	return File{Name: name, Data: data.Bytes()}, nil
}

// getItem is get for one record.
func getItem[T any](ctx context.Context, s *Session, path string, query url.Values) (T, error) {
	return filled(get[T](ctx, s, path, query))
}

// filled refuses a record with none of its fields, which is what any other JSON object decodes to.
func filled[T any](record T, err error) (T, error) {
	if err == nil && reflect.ValueOf(record).IsZero() {
		err = Errorf(BadReply,
			"The reply is not the JSON that Backlog sends: the record is empty. "+
				"Check the space's address, and whether a proxy is in the way.")
	}
	return record, err
}

func (s *Session) countAcrossProjects(ctx context.Context, path string, query url.Values) (int, error) {
	if s.HidesProjects() {
		return 0, missing(Hidden, path)
	}
	return getCount(ctx, s, path, query)
}

// Each runs read on the items side by side, which the rate limiter paces, and
// returns the results in order. The first error stops the rest.
func Each[In, Out any](ctx context.Context, items []In, read func(context.Context, In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	group, ctx := safe.WithContext(ctx)
	// Twice the client's slots keeps them busy while replies are decoded.
	group.SetLimit(2 * parallelReads)
	for i, item := range items {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return contextError(ctx.Err())
			}
			results[i], err = read(ctx, item)
			return err
		})
	}
	return results, group.Wait()
}
