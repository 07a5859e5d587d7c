// Package demo is an in-process Backlog API v2 with sample content. It is the
// demo space that users try and the server that the tests run against. It
// imports nothing else of this module, so it cannot bend to our own client.
package demo

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

const apiRoot = "/api/v2"

// Options shape a demo space. The zero value is the space that users see.
type Options struct {
	Bulk       int              // issues in project BULK, each with a history; 0 leaves the project out
	Scale      int              // multiplies comments, page length, projects and members; 0 means 1
	Delay      time.Duration    // added to every request
	Jitter     time.Duration    // the most that is added at random: half before a request acts, half before its reply
	Seed       uint64           // of Jitter and Fault.Chance
	Quirks     Quirks           // see also SetQuirks
	Now        func() time.Time // dates the content and later writes; nil means time.Now
	RateLimits RateLimits       // zero means a paid plan's; see also NoRateLimits
	Prefix     string           // path before /api/v2, such as "/backlog"
	Origin     string           // scheme and host of links in replies; "" means URL
}

// Server is one demo space. It is safe for concurrent use.
type Server struct {
	options Options
	limiter limiter
	faults  faultList
	record  record
	dice    dice

	mu    sync.RWMutex
	space *space
}

// New builds a space with fresh content.
func New(options Options) *Server {
	if options.Now == nil {
		options.Now = time.Now
	}
	options.Scale = max(options.Scale, 1)
	options.Origin = cmp.Or(options.Origin, URL)
	s := &Server{options: options, space: seed(options)}
	s.dice.random = rand.New(rand.NewPCG(options.Seed, 0))
	s.SetQuirks(options.Quirks)
	s.SetRateLimits(options.RateLimits)
	return s
}

// ServeHTTP answers one API request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	in := readRequest(w, r, s.options.Prefix)
	defer s.record.begin(in.Request)()
	pause(r.Context(), s.options.Delay+s.dice.upTo(s.options.Jitter/2))
	respond := func() reply {
		out := s.respond(w.Header(), in)
		pause(r.Context(), s.dice.upTo(s.options.Jitter/2))
		return out
	}
	fault, due := s.faults.take(in.Method, in.Path, &s.dice)
	if due && fault.apply(w, r, in, respond) {
		return
	}
	respond().write(w)
}

// Do makes a request as the owner of key, behind the back of the client under
// test: it is not recorded, delayed, limited or faulted. The path has no
// /api/v2 and no query; params are the query of a GET and the form otherwise.
func (s *Server) Do(key, method, path string, params url.Values) (status int, body []byte) {
	in := directRequest(method, path, params)
	in.key = key
	out := s.respond(nil, in)
	return out.status, out.bytes()
}

// respond spends the rate limit only when there is a header to report it in.
func (s *Server) respond(header http.Header, in *incoming) reply {
	if in.Method == http.MethodGet {
		s.mu.RLock()
		defer s.mu.RUnlock()
	} else {
		s.mu.Lock()
		defer s.mu.Unlock()
		defer s.space.lastSearch.forget()
	}
	quirks := s.space.quirks
	userID, ok := keyOwner(in.key)
	if !ok || quirks.KeyInQueryOnly && in.keyInHeaderOnly {
		return refusal(http.StatusUnauthorized, codeAuthentication, "Authentication failure.").reply()
	}
	limited := header != nil && !quirks.NoRateLimit
	if limited && !s.limiter.spend(header, userID, bucketOf(in.Method, in.Path)) {
		return tooManyRequests()
	}
	return s.newCall(userID).answer(in)
}

func (s *Server) newCall(userID int64) *call {
	return &call{space: s.space, limiter: &s.limiter, caller: s.space.userByID(userID), now: s.options.Now()}
}

func keyOwner(key string) (userID int64, ok bool) {
	switch key {
	case APIKey:
		return MyID, true
	case AdminAPIKey:
		return AdminID, true
	case ColleagueAPIKey:
		return ColleagueID, true
	}
	return 0, false
}

func splitPath(escaped string) []string {
	segments := strings.Split(strings.TrimPrefix(escaped, "/"), "/")
	for i, segment := range segments {
		if plain, err := url.PathUnescape(segment); err == nil {
			segments[i] = plain
		}
	}
	return segments
}
