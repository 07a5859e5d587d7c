//go:build wine

package windows

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"testing"

	"backlog-mcp/backlog/demo"
)

// No name server knows this host, so only a request through the test's proxy can succeed.
const behindProxy = "http://backlog.invalid/backlog"

const internetSettings = `HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings`

// setSystemProxy writes the value that Windows' proxy page saves. It leaves automatic detection off.
func setSystemProxy(t *testing.T, server, exceptions, scriptURL string) {
	t.Helper()
	const direct, byServer, byScript = 1, 2, 4
	flags := direct
	if server != "" {
		flags |= byServer
	}
	if scriptURL != "" {
		flags |= byScript
	}
	number := func(n int) string { return fmt.Sprintf("%02x000000", n) }
	value := number(0x46) + number(0) + number(flags)
	for _, text := range []string{server, exceptions, scriptURL} {
		value += number(len(text)) + fmt.Sprintf("%x", text)
	}
	const key, name = internetSettings + `\Connections`, "DefaultConnectionSettings"
	wine(t, "reg", "add", key, "/v", name, "/t", "REG_BINARY", "/d", value+number(0), "/f")
	t.Cleanup(func() { _ = exec.Command("wine", "reg", "delete", key, "/v", name, "/f").Run() })
}

// startProxy answers as the space itself, which for plain HTTP is all that a proxy does.
func startProxy(t *testing.T) string {
	server := httptest.NewServer(demo.New(demo.Options{Prefix: "/backlog"}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func serveScript(t *testing.T, script string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-ns-proxy-autoconfig")
		fmt.Fprint(w, script)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/proxy.pac"
}

func TestTheSystemsProxy(t *testing.T) {
	user, proxy := newUser(t), startProxy(t)
	setSystemProxy(t, "http="+proxy+";https="+proxy, "*.corp.invalid;<local>", "")
	login(t, user, behindProxy)
	user.Run("doctor").Want(t, 0, proxy+", from this computer's proxy settings", "accepts the API key")
}

func TestTheSystemsProxyScript(t *testing.T) {
	user, proxy := newUser(t), startProxy(t)
	script := `function FindProxyForURL(url, host) { return dnsDomainIs(host, ".invalid") ? "PROXY ` + proxy + `; DIRECT" : "DIRECT"; }`
	setSystemProxy(t, "", "", serveScript(t, script))
	login(t, user, behindProxy)
	user.Run("doctor").Want(t, 0, proxy+", as this computer's proxy script", "accepts the API key")

	setSystemProxy(t, proxy, "", serveScript(t, "<html>Sign in</html>"))
	user.Run("doctor").Want(t, 0, "gives no answer", "accepts the API key")
}
