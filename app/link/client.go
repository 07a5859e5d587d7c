package link

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"time"

	"backlog-mcp/app/place"
)

const (
	// trayHost stands in the URLs, which need some host. The socket decides where a request goes.
	trayHost     = "tray"
	demoPath     = "/demo"
	replyTimeout = 5 * time.Second
)

// Client is the other end of the socket.
type Client struct{ transport *http.Transport }

// NewClient returns a client for the tray of a home folder, which need not be running.
func NewClient(home string) *Client {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return withAddress(home, func(address string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", address)
		})
	}
	return &Client{&http.Transport{DialContext: dial}}
}

// Answers reports whether a tray is listening.
func (c *Client) Answers(ctx context.Context) bool {
	conn, err := c.transport.DialContext(ctx, "", "")
	return err == nil && conn.Close() == nil
}

// Open has the tray show the window.
func (c *Client) Open(ctx context.Context, where place.Place) error {
	return c.send(ctx, "/open", where)
}

// Leaving tells the tray that the window is about to end.
func (c *Client) Leaving(ctx context.Context, farewell Farewell) error {
	return c.send(ctx, "/leaving", farewell)
}

// Copy has the tray put text on the clipboard, where it then outlasts the window.
func (c *Client) Copy(ctx context.Context, text string) error { return c.send(ctx, "/copy", text) }

// Recheck has the tray look at its problems again: the HTTP port, the keys and the clients.
func (c *Client) Recheck(ctx context.Context) error { return c.send(ctx, "/recheck", struct{}{}) }

// Quit ends the tray, and with it the window.
func (c *Client) Quit(ctx context.Context) error { return c.send(ctx, "/quit", struct{}{}) }

func (c *Client) send(ctx context.Context, path string, message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	response, err := c.request(ctx, http.MethodPost, path, body)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// Follow delivers each status until the tray or ctx ends.
func (c *Client) Follow(ctx context.Context, deliver func(Status)) error {
	response, err := c.request(ctx, http.MethodGet, "/status", nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	statuses := json.NewDecoder(response.Body)
	for {
		var status Status
		if err := statuses.Decode(&status); err != nil {
			return err
		}
		deliver(status)
	}
}

func (c *Client) request(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+trayHost+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("the running backlog-mcp does not answer: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("the running backlog-mcp answered %s", response.Status)
	}
	return response, nil
}

// Demo carries requests for Backlog to the tray's demo space.
func (c *Client) Demo() http.RoundTripper { return demoTransport{c.transport} }

type demoTransport struct{ socket http.RoundTripper }

func (d demoTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	address := request.URL
	address.Scheme, address.Host, address.Path = "http", trayHost, demoPath+address.Path
	if address.RawPath != "" {
		address.RawPath = demoPath + address.RawPath
	}
	return d.socket.RoundTrip(request)
}
