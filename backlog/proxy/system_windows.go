package proxy

import (
	"context"
	"net/url"
	"unsafe"

	"golang.org/x/sys/windows"

	"backlog-mcp/internal/safe"
)

var (
	winHTTP            = windows.NewLazySystemDLL("winhttp.dll")
	winHTTPUserConfig  = winHTTP.NewProc("WinHttpGetIEProxyConfigForCurrentUser")
	winHTTPOpen        = winHTTP.NewProc("WinHttpOpen")
	winHTTPProxyForURL = winHTTP.NewProc("WinHttpGetProxyForUrl")
	winHTTPClose       = winHTTP.NewProc("WinHttpCloseHandle")
	globalFree         = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalFree")
)

// The constants and structs are those of winhttp.h.
const (
	accessTypeNoProxy   = 1
	autoProxyAutoDetect = 1
	autoProxyConfigURL  = 2
	detectByDHCPAndDNS  = 1 | 2
)

type userProxyConfig struct {
	autoDetect                   int32
	autoConfigURL, proxy, bypass *uint16
}

type autoProxyOptions struct {
	flags, autoDetectFlags uint32
	autoConfigURL          *uint16
	_                      uintptr
	_                      uint32
	autoLogonIfChallenged  int32
}

type proxyInfo struct {
	_             uint32
	proxy, bypass *uint16
}

func readSystem(context.Context) systemSettings {
	var config userProxyConfig
	if ok, _, _ := winHTTPUserConfig.Call(uintptr(unsafe.Pointer(&config))); ok == 0 {
		return systemSettings{}
	}
	return systemSettings{
		autoDetect: config.autoDetect != 0,
		scriptURL:  takeString(config.autoConfigURL),
		servers:    windowsServers(takeString(config.proxy)),
		bypass:     windowsList(takeString(config.bypass)),
	}
}

// runScript stops waiting when ctx ends, since the call into Windows cannot be cancelled.
func runScript(ctx context.Context, scriptURL string, address *url.URL) (*url.URL, error) {
	type answer struct {
		servers string
		err     error
	}
	answered := make(chan answer, 1)
	safe.Go(func() {
		servers, err := askWindows(scriptURL, address.String())
		answered <- answer{servers, err}
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case got := <-answered:
		return systemSettings{servers: windowsServers(got.servers)}.server(address.Scheme), got.err
	}
}

// askWindows has Windows fetch and run the script. It returns no servers for a direct connection.
func askWindows(scriptURL, address string) (servers string, err error) {
	target, err := windows.UTF16PtrFromString(address)
	if err != nil {
		return "", err
	}
	options := autoProxyOptions{flags: autoProxyAutoDetect, autoDetectFlags: detectByDHCPAndDNS, autoLogonIfChallenged: 1}
	if scriptURL != "" {
		options.flags, options.autoDetectFlags = autoProxyConfigURL, 0
		options.autoConfigURL, err = windows.UTF16PtrFromString(scriptURL)
		if err != nil {
			return "", err
		}
	}
	session, _, err := winHTTPOpen.Call(0, accessTypeNoProxy, 0, 0, 0)
	if session == 0 {
		return "", err
	}
	defer func() { _, _, _ = winHTTPClose.Call(session) }()

	var info proxyInfo
	ok, _, err := winHTTPProxyForURL.Call(session,
		uintptr(unsafe.Pointer(target)), uintptr(unsafe.Pointer(&options)), uintptr(unsafe.Pointer(&info)))
	if ok == 0 {
		return "", err
	}
	takeString(info.bypass)
	return takeString(info.proxy), nil
}

// takeString copies a string that Windows allocated, and frees it.
func takeString(text *uint16) string {
	if text == nil {
		return ""
	}
	copied := windows.UTF16PtrToString(text)
	_, _, _ = globalFree.Call(uintptr(unsafe.Pointer(text)))
	return copied
}
