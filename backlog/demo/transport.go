package demo

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
)

// Transport returns a way to the server that needs no socket. It serves every
// host name, and streams, cancels and drops as a connection would.
func (s *Server) Transport() http.RoundTripper { return transport{s} }

type transport struct{ server *Server }

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	ctx := r.Context()
	body, sink := io.Pipe()
	w := &pipeResponse{header: http.Header{}, sink: sink, started: make(chan struct{})}
	ended := make(chan error, 1)
	go func() {
		stop := context.AfterFunc(ctx, func() { sink.CloseWithError(ctx.Err()) })
		defer stop()
		err := t.serve(w, r)
		sink.CloseWithError(err)
		if w.status == 0 {
			ended <- err
		}
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-ended:
		return nil, err
	case <-w.started:
	}
	length, err := strconv.ParseInt(w.header.Get("Content-Length"), 10, 64)
	if err != nil {
		length = -1
	}
	return &http.Response{
		Status: fmt.Sprint(w.status, " ", http.StatusText(w.status)), StatusCode: w.status,
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: w.header, Body: body, ContentLength: length, Request: r,
	}, nil
}

// serve turns a panic into a broken connection, as net/http's server does.
func (t transport) serve(w http.ResponseWriter, r *http.Request) (err error) {
	if r.Body != nil {
		defer func() { _ = r.Body.Close() }()
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = cmp.Or(r.Context().Err(), fmt.Errorf("%w (%v)", io.ErrUnexpectedEOF, cause))
		}
	}()
	t.server.ServeHTTP(w, r.Clone(r.Context()))
	return r.Context().Err()
}

type pipeResponse struct {
	header  http.Header
	status  int
	sink    *io.PipeWriter
	started chan struct{}
}

func (w *pipeResponse) Header() http.Header { return w.header }

func (w *pipeResponse) WriteHeader(status int) {
	if w.status == 0 {
		w.status = status
		close(w.started)
	}
}

func (w *pipeResponse) Write(data []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.sink.Write(data)
}
