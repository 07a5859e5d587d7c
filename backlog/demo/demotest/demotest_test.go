package demotest

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"testing"

	"backlog-mcp/backlog/demo"
)

func TestStandIsTrustedThroughItsCertFile(t *testing.T) {
	stand := Start(t, demo.Options{Prefix: "/backlog"})
	certificate, err := os.ReadFile(stand.CertFile)
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certificate)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	for base, want := range map[string]int{stand.URL: http.StatusOK, "https://" + stand.Host: http.StatusBadRequest} {
		reply, err := client.Get(base + "/api/v2/space?apiKey=" + demo.APIKey)
		if err != nil {
			t.Fatal(err)
		}
		_ = reply.Body.Close()
		if reply.StatusCode != want {
			t.Errorf("%s: status %d, want %d", base, reply.StatusCode, want)
		}
	}
}

func TestCloseEndsAStalledRequest(t *testing.T) {
	stand := Start(t, demo.Options{})
	stand.Inject(demo.Fault{Kind: demo.Stall, Before: func() { go stand.Close() }})
	reply, err := stand.Client().Get(stand.URL + "/api/v2/space")
	if err == nil {
		_ = reply.Body.Close()
		t.Errorf("a stalled request got status %d", reply.StatusCode)
	}
}
