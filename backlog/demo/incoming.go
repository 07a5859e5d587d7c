package demo

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"
)

const (
	maxFormBytes = 16 << 20
	maxFileBytes = 50 << 20
)

// incoming is a request that has been read to its end.
type incoming struct {
	Request
	key      string
	segments []string // nil outside the API root
	file     *attachment
	problem  *apiError // why the body could not be read

	keyInHeaderOnly bool
}

// directRequest is a request that did not come over HTTP.
func directRequest(method, path string, params url.Values) *incoming {
	in := &incoming{Request: Request{Method: method, Path: path}, segments: splitPath(path)}
	if method == http.MethodGet {
		in.Query = params
	} else {
		in.Form = params
	}
	return in
}

func readRequest(w http.ResponseWriter, r *http.Request, prefix string) *incoming {
	in := &incoming{Request: Request{Method: r.Method, Path: r.URL.Path, Query: r.URL.Query()}}
	in.key = cmp.Or(r.Header.Get("Backlog-API-Key"), in.Query.Get("apiKey"))
	in.keyInHeaderOnly = !in.Query.Has("apiKey")
	if rest, ok := strings.CutPrefix(r.URL.EscapedPath(), prefix+apiRoot+"/"); ok {
		in.Path = strings.TrimPrefix(r.URL.Path, prefix+apiRoot)
		in.segments = splitPath(rest)
	}
	if r.Method == http.MethodGet || r.Body == nil {
		return in
	}
	var err error
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	switch mediaType {
	case "application/x-www-form-urlencoded":
		err = in.readForm(http.MaxBytesReader(w, r.Body, maxFormBytes))
	case "multipart/form-data":
		r.Body = http.MaxBytesReader(w, r.Body, maxFileBytes+maxFormBytes)
		err = in.readParts(r)
	default:
		// Backlog finds no parameters in any other body, JSON included.
		_, err = io.Copy(io.Discard, http.MaxBytesReader(w, r.Body, maxFormBytes))
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	if tooLarge || in.file != nil && in.file.Size > maxFileBytes {
		in.problem = refusal(http.StatusRequestEntityTooLarge, codeTooLarge, "The file or request is too large.")
	} else if err != nil {
		in.problem = invalid("The request body is malformed.")
	}
	return in
}

func (in *incoming) readForm(body io.Reader) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	in.Form, err = url.ParseQuery(string(data))
	return err
}

// readParts puts each part's file name in the form, where it is checked and
// recorded like any other parameter.
func (in *incoming) readParts(r *http.Request) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return err
	}
	in.Form = url.Values{}
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		data, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		in.Form.Add(part.FormName(), part.FileName())
		if part.FormName() == "file" {
			in.file = fileOf(part.FileName(), data)
		}
	}
}
