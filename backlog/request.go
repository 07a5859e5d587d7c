package backlog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
)

const (
	// MaxReplyBytes caps a JSON reply. It holds 100 issues with the longest Japanese descriptions.
	MaxReplyBytes  = 32 << 20
	maxErrorBytes  = 64 << 10
	attempts       = 3
	firstBackoff   = 200 * time.Millisecond
	silenceTimeout = 15 * time.Second
)

type request struct {
	method, path string
	query, form  url.Values
	// body and contentType replace form for an upload.
	body        []byte
	contentType string
	maxBytes    int64
	// sink, if set, takes the reply's body in place of memory.
	sink Sink
	// owner is the project that a write changes, as authorize found it.
	owner Project
}

type reply struct {
	header http.Header
	body   []byte
}

// do is the one way out to Backlog: access, then the rate limit, then retries.
func (s *Session) do(ctx context.Context, req *request) (reply, error) {
	if err := s.authorize(ctx, req); err != nil {
		return reply{}, err
	}
	if req.method != http.MethodGet && s.client.wrote != nil {
		// Also after a failure, since only the reply may have been lost.
		defer s.client.wrote(ctx, req.path)
	}
	return s.send(ctx, req)
}

func (s *Session) send(ctx context.Context, req *request) (reply, error) {
	key, err := s.client.key(ctx)
	if err != nil {
		return reply{}, contextError(err)
	}
	for attempt := 1; ; attempt++ {
		got, err := s.attempt(ctx, req, key)
		if err == nil || attempt == attempts || ctx.Err() != nil || !worthRetrying(req, err) {
			return got, err
		}
		if KindOf(err) != RateLimited && sleep(ctx, firstBackoff*time.Duration(attempt*attempt)) != nil {
			return got, err
		}
	}
}

// worthRetrying allows a write again only after a 429, which changed nothing.
func worthRetrying(req *request, err error) bool {
	kind := KindOf(err)
	passing := kind == Network || kind == Timeout || kind == ServerFault
	return kind == RateLimited || passing && req.method == http.MethodGet
}

func (s *Session) attempt(ctx context.Context, req *request, key string) (reply, error) {
	bucket, slots := s.client.limiter.route(req)
	done, err := bucket.admit(ctx, slots)
	if err != nil {
		return reply{}, err
	}
	defer done()
	if err := s.mayLeave(ctx, req); err != nil {
		return reply{}, err
	}

	writes := req.method != http.MethodGet
	var connected atomic.Bool
	ctx, giveUp := context.WithCancelCause(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	defer giveUp(nil)
	outgoing, err := req.build(ctx, s.client.url, key)
	if err != nil {
		return reply{}, err
	}
	silence := time.AfterFunc(silenceTimeout, func() { giveUp(context.DeadlineExceeded) })
	if writes {
		// A write is never sent again, so it gets all the time that the call has.
		silence.Stop()
	}
	s.noteRequest(writes)
	response, err := s.client.http.Do(outgoing)
	silence.Stop()
	if err != nil {
		return reply{}, uncertain(s.client.transportError(err), writes && connected.Load())
	}
	defer func() { _ = response.Body.Close() }()
	bucket.learn(response)
	s.client.learnClock(response)
	s.noteRate(bucket.current())

	if response.StatusCode == http.StatusTooManyRequests {
		return reply{}, rateLimited(bucket.current().Reset)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
		failure := statusError(req, response, body, key)
		return reply{}, uncertain(failure, writes && failure.Kind == ServerFault)
	}
	if req.sink != nil {
		return reply{header: response.Header}, s.client.copyBody(req.sink, response, req.maxBytes)
	}
	body, err := s.client.readBody(response, req.maxBytes)
	return reply{response.Header, body}, uncertain(err, writes)
}

func (s *Session) mayLeave(ctx context.Context, req *request) error {
	if err := ctx.Err(); err != nil {
		return contextError(err)
	}
	if s.guard.MaySend != nil {
		if err := s.guard.MaySend(); err != nil {
			return err
		}
	}
	if req.method == http.MethodGet {
		return nil
	}
	return s.mayWrite(req.owner)
}

func (r *request) build(ctx context.Context, spaceURL, key string) (*http.Request, error) {
	address := spaceURL + "/api/v2" + r.path
	if len(r.query) > 0 {
		address += "?" + r.query.Encode()
	}
	body, contentType := r.body, r.contentType
	if len(r.form) > 0 {
		body, contentType = []byte(r.form.Encode()), "application/x-www-form-urlencoded"
	}
	outgoing, err := http.NewRequestWithContext(ctx, r.method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	outgoing.Header.Set(keyHeader, key)
	outgoing.Header.Set("User-Agent", "backlog-mcp")
	if contentType != "" {
		outgoing.Header.Set("Content-Type", contentType)
	}
	return outgoing, nil
}

func (c *Client) readBody(response *http.Response, limit int64) ([]byte, error) {
	var body []byte
	var err error
	switch size := response.ContentLength; {
	case size > limit:
		return nil, replyTooLarge(limit)
	case size > 0:
		body = make([]byte, size)
		_, err = io.ReadFull(response.Body, body)
	default:
		body, err = io.ReadAll(io.LimitReader(response.Body, limit+1))
	}
	if err != nil {
		return nil, c.transportError(err)
	}
	if int64(len(body)) > limit {
		return nil, replyTooLarge(limit)
	}
	return body, nil
}

func replyTooLarge(limit int64) error {
	return Errorf(BadReply, "Backlog's reply is over the limit of %d MB. Ask for less at once, or open it in Backlog.", limit>>20)
}

// uncertain marks the failure of a write that may have reached Backlog.
func uncertain(err error, mayHaveHappened bool) error {
	if err == nil || !mayHaveHappened {
		return err
	}
	failure, ok := errors.AsType[*Error](err)
	if !ok {
		failure = &Error{Kind: Network, Message: "The call was cancelled while a change was on its way.", cause: err}
	}
	failure.MayHaveHappened = true
	return failure
}

// Path builds an API path, escaping each argument so that it stays one segment.
func Path(format string, args ...any) string {
	segments := make([]any, len(args))
	for i, arg := range args {
		segment := url.PathEscape(fmt.Sprint(arg))
		if segment == "." || segment == ".." {
			// Servers resolve dot segments even when escaped once.
			segment = strings.ReplaceAll(segment, ".", "%252E")
		}
		segments[i] = segment
	}
	return fmt.Sprintf(format, segments...)
}
