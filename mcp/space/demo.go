package space

import (
	"crypto/rand"
	"net/http"
	"sync"

	"backlog-mcp/backlog/demo"
)

// demoSpace is the copy of the demo space that this process serves. Each process has its own, made at first need.
type demoSpace struct {
	id     string
	server func() *demo.Server
	// remote, if set, leads to another process's copy instead.
	remote http.RoundTripper
}

func newDemoSpace() demoSpace {
	return demoSpace{id: rand.Text(), server: sync.OnceValue(func() *demo.Server { return demo.New(demo.Options{}) })}
}

func (d demoSpace) transport() http.RoundTripper {
	if d.remote != nil {
		return d.remote
	}
	return d.server().Transport()
}

// DemoID tells this copy of the demo space from those of other processes.
func (r *Registry) DemoID() string { return r.demo.id }

// ServeDemo answers a request to this process's demo space, for a process that shares it.
func (r *Registry) ServeDemo(w http.ResponseWriter, request *http.Request) {
	r.demo.server().ServeHTTP(w, request)
}

// ShareDemo uses another process's demo space in place of this one's. Call it before any request.
func (r *Registry) ShareDemo(id string, transport http.RoundTripper) {
	r.demo.id, r.demo.remote = id, transport
}
