package demo

import (
	"net/url"
	"slices"
	"sync"
)

// maxRecordBytes holds the record to about ten thousand small requests.
const maxRecordBytes = 4 << 20

// Request is a request as it arrived.
type Request struct {
	Method string
	Path   string // without the prefix and /api/v2
	Query  url.Values
	Form   url.Values // for an upload, "file" holds the file's name
}

// Stats count the requests since New or ResetRequests, recorded or not.
type Stats struct {
	Requests    int
	MaxParallel int // the most that were being served at once
}

// Requests returns the latest requests, oldest first.
func (s *Server) Requests() []Request {
	s.record.mu.Lock()
	defer s.record.mu.Unlock()
	return slices.Clone(s.record.requests)
}

// Stats returns the request counts.
func (s *Server) Stats() Stats {
	s.record.mu.Lock()
	defer s.record.mu.Unlock()
	return s.record.stats
}

// ResetRequests forgets the recorded requests and their counts.
func (s *Server) ResetRequests() {
	s.record.mu.Lock()
	defer s.record.mu.Unlock()
	s.record.requests, s.record.bytes, s.record.stats = nil, 0, Stats{}
}

type record struct {
	mu       sync.Mutex
	requests []Request
	bytes    int
	running  int
	stats    Stats
}

func (r *record) begin(request Request) (end func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request)
	r.bytes += request.weight()
	for r.bytes > maxRecordBytes && len(r.requests) > 1 {
		r.bytes -= r.requests[0].weight()
		r.requests[0] = Request{}
		r.requests = r.requests[1:]
	}
	r.running++
	r.stats = Stats{Requests: r.stats.Requests + 1, MaxParallel: max(r.stats.MaxParallel, r.running)}
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.running--
	}
}

// weight estimates the memory that a recorded request holds.
func (r Request) weight() int {
	const overhead = 128
	total := overhead + len(r.Path)
	for _, params := range []url.Values{r.Query, r.Form} {
		for name, values := range params {
			for _, value := range values {
				total += overhead + len(name) + len(value)
			}
		}
	}
	return total
}
