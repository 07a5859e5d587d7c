package backlog

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
)

const keyHeader = "Backlog-API-Key"

// KeyPlace is where a request carries the API key.
type KeyPlace int32

// On-premise hosts from before August 2026 know only the query parameter.
// The header is better wherever it works, since addresses end up in the logs of servers.
const (
	KeyInHeader KeyPlace = iota
	KeyInQuery
	// KeyPlaceUnknown tries the header and, if Backlog refuses the key, the query. The first that works is kept.
	KeyPlaceUnknown
)

// SetKeyPlace says where the key goes from now on. Nulab's cloud always gets the header.
func (c *Client) SetKeyPlace(place KeyPlace) {
	inCloud := slices.ContainsFunc(cloudDomains, func(domain string) bool { return strings.HasSuffix(c.url, "."+domain) })
	if !inCloud {
		c.keys.place.Store(int32(place))
	}
}

// KeyPlace returns where the key goes, which the client may have learned.
func (c *Client) KeyPlace() KeyPlace { return KeyPlace(c.keys.place.Load()) }

// keyTransport moves the key from the header to the query for a host that needs it.
// It works below http.Client, so no error and no caller ever sees an address with the key in it.
type keyTransport struct {
	next  http.RoundTripper
	place atomic.Int32
}

func (t *keyTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	switch KeyPlace(t.place.Load()) {
	case KeyInHeader:
		return t.next.RoundTrip(request)
	case KeyInQuery:
		return t.sendInQuery(request)
	}
	place := KeyInHeader
	response, err := t.next.RoundTrip(request)
	if err == nil && refusesKey(response) {
		// A request that was refused changed nothing, so a write can be sent again too.
		place = KeyInQuery
		response, err = t.sendInQuery(request)
	}
	if err == nil && response.StatusCode < http.StatusMultipleChoices {
		t.place.Store(int32(place))
	}
	return response, err
}

func (t *keyTransport) sendInQuery(request *http.Request) (*http.Response, error) {
	moved := request.Clone(request.Context())
	query := moved.URL.Query()
	query.Set("apiKey", moved.Header.Get(keyHeader))
	moved.URL.RawQuery = query.Encode()
	moved.Header.Del(keyHeader)
	if request.GetBody != nil {
		body, err := request.GetBody()
		if err != nil {
			return nil, err
		}
		moved.Body = body
	}
	response, err := t.next.RoundTrip(moved)
	if err == nil {
		response.Request = request
	}
	return response, err
}

// CloseIdleConnections is what http.Client looks for in a transport.
func (t *keyTransport) CloseIdleConnections() {
	(&http.Client{Transport: t.next}).CloseIdleConnections()
}

// refusesKey tells Backlog's own 401 from a gateway's. It leaves the body readable.
func refusesKey(response *http.Response) bool {
	if response.StatusCode != http.StatusUnauthorized {
		return false
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return len(backlogErrors(body)) > 0
}
