package demo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strconv"
)

const jsonType = "application/json;charset=utf-8"

// Backlog's error codes.
const (
	codeInternal        = 1
	codeUnauthorized    = 5
	codeNoResource      = 6
	codeInvalid         = 7
	codeOverCapacity    = 8
	codeOverflow        = 9
	codeTooLarge        = 10
	codeAuthentication  = 11
	codeTooManyRequests = 13
)

// object is a JSON object of a shape that is only ever sent.
type object map[string]any

// reply is an encoded answer, or a file whose bytes are made once the space is unlocked.
type reply struct {
	status int
	body   []byte
	file   *attachment
}

func jsonReply(status int, value any) reply {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return refusal(http.StatusInternalServerError, codeInternal, "%v", err).reply()
	}
	return reply{status: status, body: bytes.TrimSuffix(body.Bytes(), []byte("\n"))}
}

func (r reply) bytes() []byte {
	if r.file != nil {
		return r.file.content()
	}
	return r.body
}

func (r reply) write(w http.ResponseWriter) {
	body := r.bytes()
	r.writeHeader(w, len(body))
	if len(body) > 0 {
		_, _ = w.Write(body) // a client that has left needs no answer
	}
}

func (r reply) writeHeader(w http.ResponseWriter, length int) {
	header := w.Header()
	switch {
	case r.file != nil:
		// Backlog gives the real type for some files only.
		header.Set("Content-Type", "application/octet-stream")
		if path.Ext(r.file.Name) == ".png" {
			header.Set("Content-Type", "image/png")
		}
		header.Set("Content-Disposition", "attachment; filename*=UTF-8''"+url.PathEscape(r.file.Name))
	case length > 0:
		header.Set("Content-Type", jsonType)
	}
	if r.status != http.StatusNoContent {
		header.Set("Content-Length", strconv.Itoa(length))
	}
	w.WriteHeader(r.status)
}

// apiError is a refusal. Handlers panic with one and call.answer recovers it,
// so each of them checks all its input before it changes anything.
type apiError struct {
	status int
	Errors []errorEntry `json:"errors"`
}

type errorEntry struct {
	Message  string `json:"message"`
	Code     int    `json:"code"`
	MoreInfo string `json:"moreInfo"`
}

func (e *apiError) Error() string { return fmt.Sprint(e.status, e.Errors) }

func (e *apiError) reply() reply { return jsonReply(e.status, e) }

func refusal(status, code int, format string, args ...any) *apiError {
	return &apiError{status, []errorEntry{{Message: fmt.Sprintf(format, args...), Code: code}}}
}

func invalid(format string, args ...any) *apiError {
	return refusal(http.StatusBadRequest, codeInvalid, format, args...)
}

func badParameter(name string) *apiError { return invalid("error.invalid : %s", name) }

func notFound(kind string) *apiError {
	return refusal(http.StatusNotFound, codeNoResource, "No %s.", kind)
}

func forbidden() *apiError {
	return refusal(http.StatusForbidden, codeUnauthorized, "You do not have permission for this operation.")
}

func overflow(what string) *apiError {
	return refusal(http.StatusBadRequest, codeOverflow, "Too many %s.", what)
}

func requireFeature(enabled bool) {
	if !enabled {
		panic(refusal(http.StatusForbidden, codeUnauthorized, "msg.featureRestrictedError.title"))
	}
}
