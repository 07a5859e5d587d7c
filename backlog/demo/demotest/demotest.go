// Package demotest serves the demo space over HTTPS on loopback, for tests and
// benchmarks that drive another process.
package demotest

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"backlog-mcp/backlog/demo"
)

// Stand is a demo space that listens on a port. All stands share one
// certificate, so either CertFile serves a test of two spaces.
type Stand struct {
	*demo.Server
	URL      string // the space's address, with any prefix
	Host     string // 127.0.0.1:PORT
	CertFile string

	https  *httptest.Server
	cancel context.CancelFunc
}

// Start serves a new space until the test ends.
func Start(t testing.TB, options demo.Options) *Stand {
	t.Helper()
	stand, err := Listen(options, 0, filepath.Join(t.TempDir(), "demo-cert.pem"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stand.Close)
	return stand
}

// Listen serves a new space on port (0 picks a free one) and writes the
// certificate that clients must trust to certFile.
func Listen(options demo.Options, port int, certFile string) (*Stand, error) {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return nil, fmt.Errorf("open a port for the demo space: %w", err)
	}
	host := listener.Addr().String()
	options.Origin = "https://" + host
	ctx, cancel := context.WithCancel(context.Background())
	stand := &Stand{Server: demo.New(options), URL: options.Origin + options.Prefix, Host: host, CertFile: certFile, cancel: cancel}
	stand.https = &httptest.Server{Listener: listener, Config: &http.Server{
		Handler:     stand.Server,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(io.Discard, "", 0), // clients that are killed mid-handshake are no news
	}}
	stand.https.StartTLS()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: stand.https.Certificate().Raw})
	if err := os.WriteFile(certFile, certificate, 0o600); err != nil {
		stand.Close()
		return nil, fmt.Errorf("write the demo space's certificate: %w", err)
	}
	return stand, nil
}

// Env points backlog-mcp at the stand, with an ordinary member's key.
func (s *Stand) Env() []string {
	return []string{"BACKLOG_BASE_URL=" + s.URL, "BACKLOG_API_KEY=" + demo.APIKey, "SSL_CERT_FILE=" + s.CertFile}
}

// NulabEnv does the same for Nulab's backlog-mcp-server.
func (s *Stand) NulabEnv() []string {
	return []string{"BACKLOG_DOMAIN=" + s.Host, "BACKLOG_API_KEY=" + demo.APIKey, "NODE_EXTRA_CA_CERTS=" + s.CertFile}
}

// Client returns an HTTP client that trusts the stand.
func (s *Stand) Client() *http.Client { return s.https.Client() }

// Close stops the stand, and with it any stalled request.
func (s *Stand) Close() {
	s.cancel()
	s.https.CloseClientConnections()
	s.https.Close()
}
