package backlog

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// gatewayError words a 401, 403 or 407 that lacks Backlog's list of errors, and so came from something in between.
func gatewayError(response *http.Response, key string) *Error {
	if response.StatusCode == http.StatusProxyAuthRequired {
		return proxyLoginError()
	}
	gateway := "A gateway or proxy in front of Backlog"
	if name := productName(response.Header.Get("Server"), key); name != "" {
		gateway += " (" + name + ")"
	}
	problem := "wants a sign-in of its own"
	if response.StatusCode == http.StatusForbidden {
		problem = "does not let this request through"
	}
	message := fmt.Sprintf("%s %s: HTTP %d. The API key was not checked, so a new one will not help. "+
		"The user may need a VPN or another network, or its administrator can open /api/v2 to them.",
		gateway, problem, response.StatusCode)
	return &Error{Kind: BadReply, Message: message, cause: ErrGateway}
}

func proxyLoginError() *Error {
	return &Error{Kind: Network, cause: ErrProxyLogin, Message: "The proxy wants a login. " +
		"The user can give one in the proxy setting of the backlog-mcp app, as http://USER:PASSWORD@HOST:PORT."}
}

var productPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z][\w-]{1,23}\b`) })

// productName takes one short word from a Server header, which is a stranger's text.
func productName(server, key string) string {
	if strings.Contains(server, key) {
		return ""
	}
	return productPattern().FindString(server)
}
