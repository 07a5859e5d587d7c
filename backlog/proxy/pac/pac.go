// Package pac runs a proxy auto-config script. Windows does that itself; this is for macOS.
package pac

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/dop251/goja"
)

const (
	maxScriptBytes = 4 << 20
	maxCallDepth   = 1000
)

//go:embed helpers.js
var helpers string

// Find fetches a script and asks it for the proxy to an address. A nil proxy means a direct connection.
func Find(ctx context.Context, scriptURL string, address *url.URL) (*url.URL, error) {
	script, err := fetch(ctx, scriptURL)
	if err != nil {
		return nil, fmt.Errorf("the PAC script cannot be fetched: %w", err)
	}
	answer, err := run(ctx, script, address)
	if err != nil {
		return nil, fmt.Errorf("the PAC script failed: %w", err)
	}
	return firstChoice(answer)
}

func fetch(ctx context.Context, scriptURL string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, scriptURL, nil)
	if err != nil {
		return "", err
	}
	direct := &http.Transport{DisableKeepAlives: true}
	direct.RegisterProtocol("file", http.NewFileTransport(http.Dir("/")))
	client := &http.Client{Transport: direct, CheckRedirect: followWebRedirects}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("HTTP %d", response.StatusCode)
	}
	script, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxScriptBytes))
	return string(script), err
}

// followWebRedirects keeps a server from sending us to a local file.
func followWebRedirects(next *http.Request, earlier []*http.Request) error {
	if next.URL.Scheme == "file" || len(earlier) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

func run(ctx context.Context, script string, address *url.URL) (string, error) {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	stop := context.AfterFunc(ctx, func() { vm.Interrupt(ctx.Err()) })
	defer stop()
	err := errors.Join(
		vm.Set("dnsResolve", func(host string) goja.Value { return resolve(ctx, vm, host) }),
		vm.Set("myIpAddress", ownAddress))
	if err != nil {
		return "", err
	}
	for _, source := range []string{helpers, script} {
		if _, err := vm.RunString(source); err != nil {
			return "", err
		}
	}
	find, ok := goja.AssertFunction(vm.Get("FindProxyForURL"))
	if !ok {
		return "", errors.New("it has no function FindProxyForURL")
	}
	answer, err := find(goja.Undefined(), vm.ToValue(address.String()), vm.ToValue(address.Hostname()))
	if err != nil {
		return "", err
	}
	text, _ := answer.Export().(string) // null means a direct connection
	return text, nil
}

func resolve(ctx context.Context, vm *goja.Runtime, host string) goja.Value {
	addresses, err := net.DefaultResolver.LookupIP(ctx, "ip4", host)
	if err != nil {
		return goja.Null()
	}
	return vm.ToValue(addresses[0].String())
}

func ownAddress() string {
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && network.IP.IsGlobalUnicast() {
			return network.IP.String()
		}
	}
	return "127.0.0.1"
}

// firstChoice reads an answer such as "PROXY a.example:8080; DIRECT".
func firstChoice(answer string) (*url.URL, error) {
	first, _, _ := strings.Cut(answer, ";")
	words := strings.Fields(first)
	if len(words) == 0 || strings.EqualFold(words[0], "DIRECT") {
		return nil, nil
	}
	schemes := map[string]string{"PROXY": "http", "HTTP": "http", "HTTPS": "https", "SOCKS": "socks5", "SOCKS5": "socks5"}
	scheme, known := schemes[strings.ToUpper(words[0])]
	if !known || len(words) != 2 {
		return nil, fmt.Errorf("the PAC script's answer %.60q names no proxy", first)
	}
	return url.Parse(scheme + "://" + words[1])
}
