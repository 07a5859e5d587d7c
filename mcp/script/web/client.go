// Package web makes a script's HTTP requests. It lets them reach only allowed
// origins, puts secrets in on the way out, and masks them on the way back.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/text/encoding/htmlindex"
)

// What one run of a script may send and receive.
const (
	// maxRequests includes those that follow a redirect.
	maxRequests      = 100
	maxRedirects     = 5
	maxAddressBytes  = 16 << 10
	maxHeaderBytes   = 64 << 10
	maxRequestBytes  = 4 << 20
	maxResponseBytes = 4 << 20
	defaultTimeout   = 20 * time.Second
	maxTimeout       = 40 * time.Second
)

// ErrReadOnly is in the chain of the error for a request that a read-only client may not make.
var ErrReadOnly = errors.New("a tool with readOnlyHint may only GET and HEAD")

// Client serves one run of a script, one request at a time.
type Client struct {
	// Permit is asked just before each request and each redirect, so that a change of mind holds at once.
	Permit func(Origin) error
	// Sending is told of each request and redirect that leaves.
	Sending func(Origin)
	// Secrets are all of the package's, by key. Each is masked in every response.
	Secrets map[string]Secret
	// ReadOnly allows only GET and HEAD.
	ReadOnly bool
	Network  Network

	sent int
	// logins are masked like the secrets in them, since a server can encode one a second time.
	logins     []string
	transports map[Origin]*http.Transport
}

// Response is what a script gets. With an Exception, the request failed on the way and the rest is empty.
type Response struct {
	Code      int      `json:"code,omitempty"`
	Headers   []Header `json:"headers,omitempty"`
	Body      string   `json:"body,omitempty"`
	Exception string   `json:"exception,omitempty"`
}

// Failure returns an error unless the server accepted the request. A redirect counts as accepted.
func (r Response) Failure() error {
	switch {
	case r.Exception != "":
		return errors.New(r.Exception)
	case r.Code >= http.StatusBadRequest:
		return fmt.Errorf("the server answered with status %d", r.Code)
	}
	return nil
}

// Header is one header of a response.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// refusalError marks an error as our own decision, on its way through net/http.
type refusalError struct{ error }

// Check refuses what Do would refuse before sending.
func (c *Client) Check(ctx context.Context, request Request) error {
	_, _, err := c.prepare(ctx, request)
	return err
}

func (c *Client) prepare(ctx context.Context, request Request) (_ *http.Request, hasSecret bool, err error) {
	maker := builder{secrets: c.Secrets}
	built, err := maker.build(ctx, request)
	if err != nil {
		return nil, false, err
	}
	if c.ReadOnly && !request.IsRead() {
		return nil, false, fmt.Errorf("%w, so the %s was not sent", ErrReadOnly, request.Method)
	}
	if err := c.admit(maker.origin); err != nil {
		return nil, false, err
	}
	c.logins = append(c.logins, maker.logins...)
	return built, len(maker.used) > 0, maker.checkSecrets()
}

func (c *Client) admit(origin Origin) error {
	if c.sent >= maxRequests {
		return fmt.Errorf("one run of a script may make %d HTTP requests. Do the rest in an async function", maxRequests)
	}
	return c.Permit(origin)
}

// Do sends a request. An error is a refusal of ours; a failure on the way is the response's Exception.
func (c *Client) Do(ctx context.Context, request Request) (Response, error) {
	timeout := defaultTimeout
	if request.TimeoutMS > 0 {
		timeout = time.Duration(min(request.TimeoutMS, maxTimeout.Milliseconds())) * time.Millisecond
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	built, hasSecret, err := c.prepare(limited, request)
	if err != nil {
		return Response{}, err
	}
	hide := newMasker(c.Secrets, c.logins...)
	response, err := c.exchange(built, hasSecret, hide)

	refusal, isRefusal := errors.AsType[refusalError](err)
	failure, isFailure := errors.AsType[*url.Error](err)
	switch {
	case err == nil:
		return response, nil
	case ctx.Err() != nil:
		return Response{}, ctx.Err()
	case isRefusal:
		return Response{}, refusal.error
	case limited.Err() != nil:
		err = fmt.Errorf("no whole answer came within %g s. The server may have acted all the same", timeout.Seconds())
	case isFailure:
		// The outer error repeats the address.
		err = failure.Err
	}
	return Response{Exception: hide.mask(err.Error())}, nil
}

func (c *Client) exchange(request *http.Request, hasSecret bool, hide masker) (Response, error) {
	client := http.Client{
		Transport: roundTripper(func(hop *http.Request) (*http.Response, error) { return c.sendHop(hop, hide) }),
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			switch {
			case hasSecret:
				// The secret may be in the new address too, so the script gets the redirect itself.
				return http.ErrUseLastResponse
			case len(earlier) > maxRedirects:
				return fmt.Errorf("the server redirected more than %d times", maxRedirects)
			}
			dropHeadersAcrossOrigins(next, earlier[0])
			return nil
		},
	}
	reply, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer reply.Body.Close()
	return readResponse(reply, hide)
}

// dropHeadersAcrossOrigins takes a script's own headers, which may hold a token, off a redirect to another origin.
func dropHeadersAcrossOrigins(next, first *http.Request) {
	next.Header.Del("Referer")
	from, _ := originOf(first.URL)
	to, _ := originOf(next.URL)
	if from == to {
		return
	}
	maps.DeleteFunc(next.Header, func(name string, _ []string) bool {
		return name != "Accept" && name != "Content-Type" && name != "User-Agent"
	})
}

type roundTripper func(*http.Request) (*http.Response, error)

func (send roundTripper) RoundTrip(request *http.Request) (*http.Response, error) {
	return send(request)
}

// sendHop is the one way out, for a request and for each of its redirects.
func (c *Client) sendHop(request *http.Request, hide masker) (*http.Response, error) {
	if redirect := request.Response; redirect != nil {
		location := redirect.Header.Get("Location")
		if hide.mask(location) != location {
			return nil, refusalError{errors.New("the server redirected to an address that holds a secret, which is not followed")}
		}
	}
	origin, err := originOf(request.URL)
	if err == nil {
		err = c.admit(origin)
	}
	if err != nil {
		return nil, refusalError{err}
	}
	// What is dialled is what was checked, however the script spelled it.
	request = request.Clone(request.Context())
	request.URL.Host = origin.url().Host
	request.Host = ""
	transport, err := c.transportTo(origin, request)
	if err != nil {
		return nil, err
	}
	c.sent++
	c.Sending(origin)
	return transport.RoundTrip(request)
}

func (c *Client) transportTo(origin Origin, request *http.Request) (*http.Transport, error) {
	if known := c.transports[origin]; known != nil {
		return known, nil
	}
	transport, err := c.Network.transportTo(origin, request)
	if err != nil {
		return nil, err
	}
	if c.transports == nil {
		c.transports = map[Origin]*http.Transport{}
	}
	c.transports[origin] = transport
	return transport, nil
}

// Close ends the connections that were kept for further requests.
func (c *Client) Close() {
	for _, transport := range c.transports {
		transport.CloseIdleConnections()
	}
}

func readResponse(reply *http.Response, hide masker) (Response, error) {
	body, err := io.ReadAll(io.LimitReader(reply.Body, maxResponseBytes+1))
	if err != nil {
		return Response{}, err
	}
	// Cutting it could leave half of a secret, or JSON that looks whole.
	if len(body) > maxResponseBytes {
		return Response{}, fmt.Errorf("the answer, with status %d, is over the limit of %d MB", reply.StatusCode, maxResponseBytes>>20)
	}
	response := Response{Code: reply.StatusCode, Body: hide.mask(string(body))}
	if decoded := decode(response.Body, reply.Header.Get("Content-Type")); decoded != response.Body {
		response.Body = hide.mask(decoded)
	}
	for _, name := range slices.Sorted(maps.Keys(reply.Header)) {
		for _, value := range reply.Header[name] {
			response.Headers = append(response.Headers, Header{Name: hide.mask(name), Value: hide.mask(value)})
		}
	}
	return response, nil
}

// decode turns a body in a declared character set, such as Shift_JIS, into UTF-8.
func decode(body, contentType string) string {
	_, parameters, _ := mime.ParseMediaType(contentType)
	encoding, err := htmlindex.Get(parameters["charset"])
	if err != nil {
		return body
	}
	decoded, err := encoding.NewDecoder().String(body)
	if err != nil {
		return body
	}
	return decoded
}
