package backlog

import (
	"bytes"
	"context"
	"mime/multipart"
	"net/url"
)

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
func Send[T any](ctx context.Context, sender *Sender, write Write) (value T, err error) {
	s := sender.session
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
