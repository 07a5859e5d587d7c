package backlog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog/text"
)

// Kind tells failures apart. Its value is the code that the activity log shows.
type Kind string

// The kinds of failure.
const (
	BadKey      Kind = "bad_key"
	Forbidden   Kind = "forbidden"
	NotFound    Kind = "not_found"
	RateLimited Kind = "rate_limit"
	Timeout     Kind = "timeout"
	Network     Kind = "network"
	BadReply    Kind = "bad_reply"
	ServerFault Kind = "server_fault"
	Conflict    Kind = "conflict"
	// Rejected is a request that Backlog found invalid.
	Rejected Kind = "rejected"
	// BadInput is a name, date or reference that could not be understood.
	BadInput Kind = "bad_input"
	// Hidden reads exactly as NotFound does, so that it confirms nothing.
	Hidden Kind = "hidden"
)

// Error is a failure with a message that says what to do next. It never holds the key.
type Error struct {
	Kind    Kind
	Message string
	// MayHaveHappened marks a write whose outcome is unknown.
	MayHaveHappened bool
	// Fault, if set, says what was wrong with a BadInput.
	Fault string
	cause error
}

// The faults of a BadInput. The activity log shows them in place of its kind.
const (
	NameUnknown     = "unknown_name"
	NameAmbiguous   = "ambiguous_name"
	ArgumentUnknown = "unknown_argument"
	ArgumentMissing = "missing_argument"
)

// Faultf returns a BadInput with the given fault.
func Faultf(fault, format string, args ...any) *Error {
	return &Error{Kind: BadInput, Fault: fault, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.MayHaveHappened {
		return e.Message + " The change may have happened all the same. Sending the same call again is safe: it looks for the change first."
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.cause }

// KindOf returns the kind of an error from this package, or "".
func KindOf(err error) Kind {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Kind
	}
	return ""
}

// ErrUnsupported is wrapped by the NotFound of an endpoint that the host does not have.
var ErrUnsupported = errors.New("the host lacks the endpoint")

// IsMissing reports whether err means that something does not exist or is hidden.
func IsMissing(err error) bool { return KindOf(err) == NotFound || KindOf(err) == Hidden }

// Errorf returns an error of the given kind.
func Errorf(kind Kind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

func missing(kind Kind, path string) *Error {
	// Name the item itself, even if the request was for one of its lists.
	for _, list := range []string{"/count", "/comments", "/relatedIssues", "/attachments", "/history"} {
		path = strings.TrimSuffix(path, list)
	}
	return Errorf(kind, "Not found: %s. It does not exist, or the user's Backlog role or backlog-mcp access settings do not show it. "+
		"Check the key, id or URL.",
		strings.TrimPrefix(path, "/"))
}

func rateLimited(reset time.Time) *Error {
	wait := max(time.Until(reset), time.Second).Round(time.Second)
	return Errorf(RateLimited, "Backlog's rate limit is used up. Retry in %d seconds.", int(wait.Seconds()))
}

// contextError keeps a cancellation as it is and words a missed deadline.
func contextError(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return &Error{Kind: Timeout, Message: "Backlog did not answer in time. Try again, or ask for less at once.", cause: err}
	}
	return err
}

func (c *Client) transportError(err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return contextError(err)
	}
	if errors.Is(err, ErrProxyLogin) {
		return proxyLoginError()
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return &Error{Kind: Network, cause: err, Message: fmt.Sprintf(
		"Cannot reach %s: %s. Check the network, the proxy setting and the certificates.", c.url, describeTransport(err))}
}

// describeTransport drops what Go quotes of a malformed reply, which may echo the request.
func describeTransport(err error) string {
	typed, _, _ := strings.Cut(err.Error(), ` "`)
	return text.Shorten(typed, 300)
}

// Backlog's own error codes, where they say more than the HTTP status.
const (
	codeLicence        = 2
	codeLicenceExpired = 3
	codeAccessDenied   = 4
	codeUnauthorized   = 5
	codeNoResource     = 6
	codeMFA            = 12
)

// errorEntry is one of the errors that Backlog lists in a failed reply.
type errorEntry struct {
	Message  string `json:"message"`
	Code     int    `json:"code"`
	MoreInfo string `json:"moreInfo"`
}

// backlogErrors gives nothing for a body that is not Backlog's. A gateway's own list has no numeric codes.
func backlogErrors(body []byte) []errorEntry {
	var reply struct {
		Errors []errorEntry `json:"errors"`
	}
	_ = json.Unmarshal(body, &reply)
	return slices.DeleteFunc(reply.Errors, func(entry errorEntry) bool { return entry.Code == 0 })
}

// statusError words a failed reply. A body that is not Backlog's error list is
// left out, since error pages echo the request, key included.
func statusError(req *request, response *http.Response, body []byte, key string) *Error {
	status, entries := response.StatusCode, backlogErrors(body)
	turnedAway := []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusProxyAuthRequired}
	if len(entries) == 0 && slices.Contains(turnedAway, status) {
		return gatewayError(response, key)
	}
	var code int
	var details []string
	for _, entry := range entries {
		code = entry.Code
		detail := entry.Message
		if entry.MoreInfo != "" {
			detail += " (" + entry.MoreInfo + ")"
		}
		details = append(details, text.Shorten(strings.ReplaceAll(detail, key, "[key]"), 500))
	}
	said := ""
	if len(details) > 0 {
		said = ": " + strings.TrimSuffix(text.Shorten(strings.Join(details, "; "), 3000), ".")
	}

	notAllowed := []int{codeLicence, codeLicenceExpired, codeAccessDenied, codeUnauthorized, codeMFA}
	switch {
	case slices.Contains(notAllowed, code) || status == http.StatusForbidden:
		return Errorf(Forbidden,
			"Backlog does not allow this for the user's role, plan or address%s. An administrator of the space can help.",
			said)
	case status == http.StatusUnauthorized:
		return Errorf(BadKey, "Backlog refused the API key. The user can enter a new one in the backlog-mcp app.")
	case code == codeNoResource && strings.Contains(said, "Undefined resource"):
		failure := Errorf(NotFound, "This Backlog is too old to have %s, as an on-premise one can be.", req.path)
		failure.cause = ErrUnsupported
		return failure
	case status == http.StatusNotFound && req.method == http.MethodGet:
		failure := missing(NotFound, req.path)
		if len(entries) == 0 {
			failure.cause = ErrUnsupported // the web server's own page, so Backlog has no such route
		}
		return failure
	case status == http.StatusNotFound || code == codeNoResource:
		return Errorf(NotFound,
			"Backlog found nothing at %s%s. Check the key, id or URL; an on-premise Backlog may lack the feature.",
			req.path, said)
	case status == http.StatusConflict:
		return Errorf(Conflict, "Someone else changed it at the same moment%s. Read it again, then retry.", said)
	case status >= http.StatusInternalServerError:
		return Errorf(ServerFault, "Backlog or a proxy failed with HTTP %d%s. Try again later.", status, said)
	case status < http.StatusBadRequest:
		return Errorf(BadReply,
			"The server answered with a redirect (HTTP %d), which is never followed. Check the space's address.", status)
	case said == "":
		return Errorf(BadReply,
			"The server answered HTTP %d, and not as Backlog does. Check the space's address and the proxy.", status)
	}
	return Errorf(Rejected, "Backlog refused the request%s.%s", said, refusedCharacters(said, req.form))
}

// refusedCharacters names the characters behind Backlog's "Incorrect String" error.
func refusedCharacters(said string, form url.Values) string {
	if !strings.Contains(strings.ToLower(said), "incorrect string") {
		return ""
	}
	var sent strings.Builder
	for _, values := range form {
		sent.WriteString(strings.Join(values, ""))
	}
	var names []string
	seen := map[string]bool{}
	for _, character := range regexp.MustCompile(`[\x{10000}-\x{10FFFF}]`).FindAllString(sent.String(), 100) {
		if !seen[character] {
			seen[character] = true
			names = append(names, fmt.Sprintf("%s (%U)", character, []rune(character)[0]))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " This space cannot store " + strings.Join(names, ", ") + ". Leave it out or use a short code such as :smile:, then retry."
}
