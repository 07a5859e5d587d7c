package demo

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
)

// FaultKind is a way for a request to go wrong.
type FaultKind int

// The kinds of fault. Only DropAfter, ReplyAfter, Truncated, Stall and Hook let a write take effect.
const (
	Reply       FaultKind = iota // Status (500) with Body (a Backlog error)
	EchoHTML                     // Status (500) with a page that repeats the request, key included
	RateLimited                  // 429 whose X-RateLimit-Reset is Wait (1 s) away
	Stall                        // answers after Wait; with no Wait, holds on until the client leaves
	DropBefore                   // closes the connection without acting
	DropAfter                    // acts, then closes the connection without answering
	ReplyAfter                   // acts, then answers as Reply does, like a gateway that timed out
	Truncated                    // acts, then closes the connection halfway through the body
	Endless                      // 200 with a JSON body that never ends
	Nested                       // 200 with a JSON body a million arrays deep
	Redirect                     // Status (302) to Location
	Hook                         // only runs Before; the request is served as usual
)

// Fault makes matching requests go wrong. The first fault that is due applies.
type Fault struct {
	Method string // "" matches any
	Path   string // without /api/v2, in path.Match syntax ("/issues/*/comments"); "" matches any
	Skip   int    // matching requests to let through first
	Every  int    // then hit only each nth match; 0 hits all
	Times  int    // hits before it ends; 0 never ends
	// Chance, from 0 to 1, makes each hit a matter of luck; 0 is certain.
	// With DropAfter it loses that share of the replies.
	Chance float64

	Kind     FaultKind
	Status   int
	Body     string
	Wait     time.Duration
	Location string
	Before   func() // runs first on each hit, and may call Server.Do
}

// Inject adds a fault.
func (s *Server) Inject(fault Fault) {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.armed = append(s.faults.armed, &armedFault{Fault: fault})
}

// ClearFaults removes every fault.
func (s *Server) ClearFaults() {
	s.faults.mu.Lock()
	defer s.faults.mu.Unlock()
	s.faults.armed = nil
}

type armedFault struct {
	Fault
	matches, hits int
}

type faultList struct {
	mu    sync.Mutex
	armed []*armedFault
}

func (l *faultList) take(method, requestPath string, luck *dice) (Fault, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.armed {
		matched, _ := path.Match(f.Path, requestPath)
		applies := (f.Path == "" || matched) && (f.Method == "" || f.Method == method)
		usedUp := f.Times > 0 && f.hits == f.Times
		if !applies || usedUp {
			continue
		}
		f.matches++
		n := f.matches - f.Skip
		if n > 0 && n%max(f.Every, 1) == 0 && (f.Chance == 0 || luck.roll() < f.Chance) {
			f.hits++
			return f.Fault, true
		}
	}
	return Fault{}, false
}

// apply reports whether the fault has dealt with the request.
func (f Fault) apply(w http.ResponseWriter, r *http.Request, in *incoming, respond func() reply) bool {
	if f.Before != nil {
		f.Before()
	}
	status := cmp.Or(f.Status, http.StatusInternalServerError)
	switch f.Kind {
	case Hook:
		return false
	case Stall:
		if f.Wait == 0 {
			<-r.Context().Done()
		}
		pause(r.Context(), f.Wait)
		return false
	case ReplyAfter:
		respond()
		fallthrough
	case Reply:
		out := refusal(status, codeInternal, "%s", http.StatusText(status)).reply()
		if f.Body != "" {
			out.body = []byte(f.Body)
		}
		out.write(w)
	case EchoHTML:
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		echo := fmt.Sprintf("%s %s\nBacklog-API-Key: %s\n\n%s", r.Method, r.URL.RequestURI(), in.key, in.Form.Encode())
		_, _ = fmt.Fprintf(w, "<!DOCTYPE html>\n<html><body><h1>The request failed</h1><pre>%s</pre></body></html>\n",
			html.EscapeString(echo))
	case RateLimited:
		quota{Limit: 150, Reset: resetAfter(cmp.Or(f.Wait, time.Second))}.report(w.Header())
		tooManyRequests().write(w)
	case DropAfter:
		respond()
		fallthrough
	case DropBefore:
		panic(http.ErrAbortHandler)
	case Truncated:
		out := respond()
		body := out.bytes()
		out.writeHeader(w, len(body))
		_, _ = w.Write(body[:len(body)/2])
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	case Endless:
		w.Header().Set("Content-Type", jsonType)
		filler := strings.Repeat("endless ", 4096)
		_, err := io.WriteString(w, `[{"summary":"`)
		for err == nil {
			_, err = io.WriteString(w, filler)
		}
	case Nested:
		const depth = 1_000_000
		reply{status: http.StatusOK, body: []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth))}.write(w)
	case Redirect:
		w.Header().Set("Location", f.Location)
		w.WriteHeader(cmp.Or(f.Status, http.StatusFound))
	}
	return true
}

// pause drops the request if it is cancelled meanwhile, so no write follows.
func pause(ctx context.Context, wait time.Duration) {
	if wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		panic(http.ErrAbortHandler)
	}
}

// dice are the server's seeded randomness, shared by all requests.
type dice struct {
	mu     sync.Mutex
	random *rand.Rand
}

func (d *dice) roll() float64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.random.Float64()
}

func (d *dice) upTo(most time.Duration) time.Duration {
	if most == 0 {
		return 0
	}
	return time.Duration(d.roll() * float64(most))
}
