package backlog

import (
	"bytes"
	"context"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
)

// MaxPageSize is the most items that Backlog returns at once.
const MaxPageSize = 100

// Page is one reply of a paged list, without what the access settings hide.
type Page[T any] struct {
	Items []T
	// Fetched counts hidden items too: page by it, not by len(Items).
	Fetched int
	// LastID is the id of the last item fetched, for lists that page by id.
	LastID int64
}

// pagedByID is an entity whose list continues from minId or maxId.
type pagedByID interface{ pageID() int64 }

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

func decodeScreened[T any](ctx context.Context, s *Session, path string, got reply) (none T, err error) {
	value, err := decode[T](got)
	entity, needsScreen := any(&value).(screened)
	if err != nil || !needsScreen {
		return value, err
	}
	screen, err := s.newScreen(ctx)
	if err != nil {
		return none, err
	}
	if !entity.screen(screen) {
		return none, missing(Hidden, path)
	}
	return value, nil
}

func getPage[T any](ctx context.Context, s *Session, path string, query url.Values) (Page[T], error) {
	items, err := get[[]T](ctx, s, path, query)
	if err != nil || len(items) == 0 {
		return Page[T]{}, err
	}
	page := Page[T]{Fetched: len(items)}
	if last, ok := any(items[len(items)-1]).(pagedByID); ok {
		page.LastID = last.pageID()
	}
	page.Items, err = shown(ctx, s, items)
	return page, err
}

func getList[T any](ctx context.Context, s *Session, path string, query url.Values) ([]T, error) {
	page, err := getPage[T](ctx, s, path, query)
	return page.Items, err
}

// shown returns the items that pass the screen. It leaves the slice it is given alone.
func shown[T any](ctx context.Context, s *Session, items []T) ([]T, error) {
	if _, needsScreen := any((*T)(nil)).(screened); !needsScreen {
		return items, nil
	}
	screen, err := s.newScreen(ctx)
	if err != nil {
		return nil, err
	}
	kept := make([]T, 0, len(items))
	for _, item := range items {
		kept = append(kept, item)
		if entity, ok := any(&kept[len(kept)-1]).(screened); !ok || !entity.screen(screen) {
			kept = kept[:len(kept)-1]
		}
	}
	return kept, nil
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
	got, err := s.do(ctx, &request{method: http.MethodGet, path: path, maxBytes: maxBytes})
	if err != nil {
		return File{}, err
	}
	_, parameters, _ := mime.ParseMediaType(got.header.Get("Content-Disposition"))
	return File{Name: parameters["filename"], Data: got.body}, nil
}

// Write is a request that changes Backlog.
type Write struct {
	Method string
	// Path comes from Path.
	Path string
	Form url.Values
	// File is uploaded in place of Form.
	File *File
}

// Send makes a write, once, and decodes its reply. An empty reply gives the zero T.
func Send[T any](ctx context.Context, s *Session, write Write) (value T, err error) {
	req := &request{method: write.Method, path: write.Path, form: write.Form, maxBytes: MaxReplyBytes}
	if write.File != nil {
		if req.body, req.contentType, err = multipartBody(*write.File); err != nil {
			return value, err
		}
	}
	got, err := s.do(ctx, req)
	s.client.cache.forgetAfter(write.Path)
	if err != nil || len(got.body) == 0 {
		return value, err
	}
	value, err = decodeScreened[T](ctx, s, write.Path, got)
	return value, uncertain(err, true)
}

func multipartBody(file File) (body []byte, contentType string, err error) {
	buffer := bytes.NewBuffer(make([]byte, 0, len(file.Data)+1024))
	form := multipart.NewWriter(buffer)
	part, err := form.CreateFormFile("file", file.Name)
	if err == nil {
		_, err = part.Write(file.Data)
	}
	if err == nil {
		err = form.Close()
	}
	return buffer.Bytes(), form.FormDataContentType(), err
}
