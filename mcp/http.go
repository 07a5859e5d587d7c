package mcp

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/settings"
)

const (
	endpointPath = "/mcp"
	// Long enough for a client that is left open over a weekend.
	sessionIdleLimit = 72 * time.Hour
	shutdownGrace    = 2 * time.Second
)

// ErrPortBusy marks a port that cannot be listened on.
var ErrPortBusy = errors.New("another program holds the port, or it is reserved")

// Endpoint returns the URL that clients connect to.
func Endpoint(port int) string { return fmt.Sprintf("http://127.0.0.1:%d%s", port, endpointPath) }

// Listen opens a port on loopback only. Port 0 takes a free one.
func Listen(port int) (net.Listener, error) {
	if port < 0 || port > 65535 {
		return nil, fmt.Errorf("port %d is not between 1 and 65535", port)
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if isPortTaken(err) {
		err = ErrPortBusy
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d: %w", port, err)
	}
	return listener, nil
}

func isPortTaken(err error) bool {
	// Windows has numbers of its own for these two causes.
	const windowsForbidden, windowsInUse = 10013, 10048
	code, _ := errors.AsType[syscall.Errno](err)
	return slices.Contains([]syscall.Errno{syscall.EADDRINUSE, syscall.EACCES, windowsForbidden, windowsInUse}, code)
}

// ServeEndpoint serves the endpoint on listener until ctx ends, which also ends its calls.
func (s *Server) ServeEndpoint(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	everything := pipeline.Filter{Packages: []string{pipeline.AllPackages}, OutputSchemas: true}
	safe.Go(func() { s.announceChanges(ctx, everything) })

	transport := server.NewStreamableHTTPServer(s.library, server.WithStateful(true),
		server.WithSessionIdleTTL(sessionIdleLimit), server.WithMaxRequestBodyBytes(maxMessageBytes))
	web := &http.Server{
		Handler:           s.guard(transport),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       10 * time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// The grace lets cancelled calls log their outcome.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	_ = web.Shutdown(grace)
	_ = transport.Shutdown(grace)
	return web.Close()
}

// guard lets through only this machine's clients that hold the token.
func (s *Server) guard(transport http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isLocal(r) {
			http.Error(w, "backlog-mcp answers only programs on this computer, at 127.0.0.1 or localhost.", http.StatusForbidden)
			return
		}
		if strings.TrimSuffix(r.URL.Path, "/") != endpointPath {
			http.Error(w, "The MCP endpoint is "+endpointPath+".", http.StatusNotFound)
			return
		}
		token, err := s.host.Store.Token(r.Context())
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w,
				"The bearer token is missing or wrong. "+
					"Copy this client's entry again from the backlog-mcp app, or from `backlog-mcp config CLIENT --http`.",
				http.StatusUnauthorized)
			return
		}
		filter, err := parseFilter(r.URL.RawQuery)
		if err == nil {
			err = s.host.Pipeline.CheckFilter(filter)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if cancelsWithoutSession(r) {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		transport.ServeHTTP(w, r.WithContext(withConnection(r.Context(), connection{transport: "http", filter: filter})))
	})
}

// isLocal refuses web pages: one can reach loopback, but under its own Host or
// Origin. AI clients send no Origin.
func isLocal(r *http.Request) bool {
	loopback := []string{"127.0.0.1", "localhost", "::1"}
	host := (&url.URL{Host: strings.ToLower(r.Host)}).Hostname()
	if !slices.Contains(loopback, host) {
		return false
	}
	origins := r.Header.Values("Origin")
	if len(origins) == 0 {
		return true
	}
	origin, err := url.Parse(strings.ToLower(origins[0]))
	return err == nil && len(origins) == 1 && slices.Contains(loopback, origin.Hostname())
}

// cancelsWithoutSession spots a cancel that the library would apply to any
// client's request with that id. Such a client cancels by closing its stream.
func cancelsWithoutSession(r *http.Request) bool {
	const largestCancel = 16 << 10
	if r.Method != http.MethodPost || r.Header.Get(server.HeaderKeySessionID) != "" {
		return false
	}
	head, _ := io.ReadAll(io.LimitReader(r.Body, largestCancel))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(head), r.Body))
	var message struct {
		Method protocol.MCPMethod `json:"method"`
	}
	_ = json.Unmarshal(head, &message)
	const cancelled = protocol.MethodNotificationCancelled
	return message.Method == cancelled || r.Header.Get("Mcp-Method") == string(cancelled)
}

// parseFilter refuses an unknown parameter, since a mistyped filter would offer more than was meant.
func parseFilter(rawQuery string) (filter pipeline.Filter, err error) {
	query, err := url.ParseQuery(rawQuery)
	if err != nil {
		return filter, fmt.Errorf("the URL's parameters cannot be read: %w", err)
	}
	for name, values := range query {
		list := settings.SplitList(strings.Join(values, ","))
		switch strings.ToLower(name) {
		case "customtoolpackages":
			filter.Packages = list
		case "tools":
			filter.Only = list
		case "ignoretools":
			filter.Ignore = list
		case "enabletooloutputschema":
			if filter.OutputSchemas, err = strconv.ParseBool(values[0]); err != nil {
				return filter, errors.New("enableToolOutputSchema must be true or false")
			}
		default:
			return filter, fmt.Errorf(
				"unknown URL parameter %q; "+
					"the valid ones are customToolPackages, enableToolOutputSchema, tools and ignoreTools", name)
		}
	}
	return filter, nil
}
