package demo

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// call is one request with the locked space that it acts on.
type call struct {
	*space
	limiter *limiter
	caller  *user
	now     time.Time
	params  url.Values
	file    *attachment
	// The path as the route writes it, and as it was requested.
	pattern, segments []string
}

// download marks a result as a file's bytes rather than its description.
type download struct{ *attachment }

// onRefusal, when deferred, catches the refusal that a handler panics with.
func onRefusal(handle func(*apiError)) {
	switch cause := recover().(type) {
	case nil:
	case *apiError:
		handle(cause)
	default:
		panic(cause)
	}
}

func (c *call) answer(in *incoming) (out reply) {
	defer onRefusal(func(refused *apiError) { out = refused.reply() })
	status, result := c.dispatch(in)
	switch result := result.(type) {
	case nil:
		return reply{status: http.StatusNoContent}
	case download:
		return reply{status: status, file: result.attachment}
	}
	out = jsonReply(status, result)
	out.body = c.respell(out.body)
	return out
}

func (c *call) dispatch(in *incoming) (status int, result any) {
	if in.Method == http.MethodHead {
		panic(refusal(http.StatusMethodNotAllowed, codeInvalid, "Method not allowed."))
	}
	r := findRoute(in.Method, in.segments)
	if r == nil || c.quirks.lacks(in.Path) {
		panic(refusal(http.StatusBadRequest, codeNoResource, "Undefined resource. %s", in.Path))
	}
	if in.problem != nil {
		panic(in.problem)
	}
	c.pattern, c.segments, c.file, c.params = r.segments, in.segments, in.file, in.Query
	if in.Method != http.MethodGet {
		c.params = url.Values{}
		maps.Copy(c.params, in.Query)
		maps.Copy(c.params, in.Form)
		delete(c.params, "apiKey")
		c.checkWrite(r)
	}
	c.checkRequired(r)
	return r.status, r.handle(c)
}

func (c *call) checkWrite(r *route) {
	for _, name := range slices.Sorted(maps.Keys(c.params)) {
		_, isCustom := customFieldParameter(name)
		if !slices.Contains(r.accepted, name) && (!isCustom || !slices.Contains(r.accepted, anyCustomField)) {
			panic(invalid("error.unknownParameter : %s", name))
		}
		for _, value := range c.params[name] {
			if !utf8.ValidString(value) {
				panic(badParameter(name))
			}
			if r.segments[0] != "documents" {
				refuseFourByteCharacters(value)
			}
		}
	}
}

func refuseFourByteCharacters(text string) {
	for _, r := range text {
		if r > 0xFFFF {
			panic(invalid("Incorrect String: %s", url.QueryEscape(string(r))))
		}
	}
}

// checkRequired reports every missing parameter in one reply.
func (c *call) checkRequired(r *route) {
	var missing []errorEntry
	for _, name := range r.required {
		if strings.TrimSpace(c.text(name)) == "" {
			missing = append(missing, errorEntry{Message: "error.required : " + name, Code: codeInvalid})
		}
	}
	if missing != nil {
		panic(&apiError{http.StatusBadRequest, missing})
	}
}

// arg returns the path variable that the route writes as ":name", or "".
func (c *call) arg(name string) string {
	if i := slices.Index(c.pattern, ":"+name); i >= 0 {
		return c.segments[i]
	}
	return ""
}

func (c *call) stamp() stamp { return stampOf(c.now) }

func (c *call) newAudit() audit {
	now := c.stamp()
	return audit{c.caller, now, c.caller, now}
}

func (c *call) touch(a *audit) { a.UpdatedUser, a.Updated = c.caller, c.stamp() }

func (c *call) requireAdministrator() {
	if c.caller.RoleType != roleAdministrator {
		panic(forbidden())
	}
}
