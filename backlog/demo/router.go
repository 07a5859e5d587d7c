package demo

import (
	"net/http"
	"strings"
	"sync"
)

// anyCustomField stands for the customField_N parameters in a route.
const anyCustomField = "customField_{id}"

type route struct {
	method             string
	segments           []string
	accepted, required []string
	status             int
	handle             func(*call) any
}

// on declares a route. The spec is a method, a path and then parameters: all
// that a write accepts, and the required ones of a read. A star marks those
// that must not be empty. In the path, ":name" is a variable and "..." the rest.
func on(spec string, handle func(*call) any) *route {
	words := strings.Fields(spec)
	r := &route{method: words[0], segments: splitPath(words[1]), status: http.StatusOK, handle: handle}
	for _, word := range words[2:] {
		name, required := strings.CutSuffix(word, "*")
		r.accepted = append(r.accepted, name)
		if required {
			r.required = append(r.required, name)
		}
	}
	return r
}

func (r *route) created() *route {
	r.status = http.StatusCreated
	return r
}

func (r *route) matches(segments []string) bool {
	for i, want := range r.segments {
		switch {
		case want == "...":
			return true
		case i == len(segments), segments[i] == "", want[0] != ':' && want != segments[i]:
			return false
		}
	}
	return len(segments) == len(r.segments)
}

var (
	routesOnce     sync.Once
	routesByMethod map[string][]*route
)

// findRoute takes the first match, so fixed paths are listed before variable ones.
func findRoute(method string, segments []string) *route {
	routesOnce.Do(func() {
		routesByMethod = map[string][]*route{}
		for _, r := range routes() {
			routesByMethod[r.method] = append(routesByMethod[r.method], r)
		}
	})
	for _, r := range routesByMethod[method] {
		if r.matches(segments) {
			return r
		}
	}
	return nil
}
