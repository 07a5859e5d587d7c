package demo_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
)

// fixedNow is 00:30 on 10 March in Tokyo, when it is still 9 March in UTC.
var fixedNow = time.Date(2027, 3, 9, 15, 30, 0, 0, time.UTC)

// client knows only HTTP and JSON, and nothing of the server's types.
type client struct {
	*demo.Server
	t   *testing.T
	key string
}

func start(t *testing.T, options demo.Options) client {
	if options.Now == nil {
		options.Now = func() time.Time { return fixedNow }
	}
	if options.RateLimits == (demo.RateLimits{}) {
		options.RateLimits = demo.NoRateLimits()
	}
	return client{demo.New(options), t, demo.APIKey}
}

func (c client) as(key string) client {
	c.key = key
	return c
}

type response struct {
	t      *testing.T
	status int
	header http.Header
	body   []byte
}

func (c client) try(method, path, contentType string, body io.Reader) (response, error) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, demo.URL+"/api/v2"+path, body)
	if err != nil {
		return response{}, err
	}
	request.Header.Set("Backlog-API-Key", c.key)
	request.Header.Set("Content-Type", contentType)
	reply, err := c.Transport().RoundTrip(request)
	if err != nil {
		return response{}, err
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(io.LimitReader(reply.Body, 8<<20))
	return response{c.t, reply.StatusCode, reply.Header, data}, err
}

const formType = "application/x-www-form-urlencoded"

// send takes the form as "name=value" pairs.
func (c client) send(method, path string, pairs ...string) response {
	c.t.Helper()
	form := url.Values{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		form.Add(name, value)
	}
	r, err := c.try(method, path, formType, strings.NewReader(form.Encode()))
	if err != nil {
		c.t.Fatal(err)
	}
	return r
}

func (c client) get(path string, args ...any) response {
	c.t.Helper()
	if len(args) > 0 {
		path = fmt.Sprintf(path, args...)
	}
	return c.send("GET", path)
}

func (c client) upload(path, name, content string) response {
	c.t.Helper()
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	part, _ := parts.CreateFormFile("file", name)
	_, _ = io.WriteString(part, content)
	_ = parts.Close()
	r, err := c.try("POST", path, parts.FormDataContentType(), &body)
	if err != nil {
		c.t.Fatal(err)
	}
	return r
}

// idOf finds an entity by name in a list.
func (c client) idOf(path, name string) string {
	c.t.Helper()
	list := c.get(path)
	for i, candidate := range list.all("*.name") {
		if candidate == name {
			return list.at(strconv.Itoa(i) + ".id")
		}
	}
	c.t.Fatalf("%s has no %q", path, name)
	return ""
}

func (c client) field(name string) string {
	return "customField_" + c.idOf("/projects/APP/customFields", name)
}

// all follows a dotted path, in which * is every element of an array.
func (r response) all(path string) []string {
	r.t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(r.body))
	decoder.UseNumber()
	var root any
	if err := decoder.Decode(&root); err != nil {
		r.t.Fatalf("%v in %.200s", err, r.body)
	}
	return walk(root, strings.Split(path, "."))
}

func walk(value any, path []string) (found []string) {
	if len(path) == 0 {
		return []string{strings.Replace(fmt.Sprint(value), "<nil>", "null", 1)}
	}
	switch value := value.(type) {
	case map[string]any:
		if child, ok := value[path[0]]; ok {
			return walk(child, path[1:])
		}
	case []any:
		for i, child := range value {
			if path[0] == "*" || path[0] == strconv.Itoa(i) {
				found = append(found, walk(child, path[1:])...)
			}
		}
	}
	return found
}

func (r response) at(path string) string {
	r.t.Helper()
	return strings.Join(r.all(path), "|")
}

func (r response) ok() response {
	r.t.Helper()
	if r.status/100 != 2 {
		r.t.Fatalf("status %d: %.300s", r.status, r.body)
	}
	return r
}

func (r response) want(path string, want any) response {
	r.t.Helper()
	if got := r.ok().at(path); got != fmt.Sprint(want) {
		r.t.Errorf("%s = %q, want %q", path, got, fmt.Sprint(want))
	}
	return r
}

func (r response) refused(status, code int, message string) {
	r.t.Helper()
	if r.status != status || r.at("errors.0.code") != strconv.Itoa(code) || !strings.Contains(r.at("errors.*.message"), message) {
		r.t.Errorf("got %d %.300s, want %d with code %d and %q", r.status, r.body, status, code, message)
	}
}
