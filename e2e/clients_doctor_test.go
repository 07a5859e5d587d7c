package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
	"backlog-mcp/settings"
)

// doctorHome has a free port, so that doctor meets no program but the test's own.
func doctorHome(t *testing.T, env ...string) *harness.Home {
	home := harness.NewHome(t, env...)
	home.Update(func(s *settings.Settings) { s.Port = harness.FreePort(t) })
	return home
}

func TestDoctorNamesEachFaultAndItsFix(t *testing.T) {
	const proxyPassword = "proxy-password"
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) }))
	defer refusing.Close()
	nobody := fmt.Sprint("127.0.0.1:", harness.FreePort(t))
	for name, tc := range map[string]struct {
		env, proxy string
		fault      *demo.Fault
		exitCode   int
		says       []string
	}{
		"healthy":           {says: []string{"certificate is trusted", "accepts the API key", "is free", "No AI client"}},
		"wrong key":         {env: settings.KeyVariable + "=wrong-key", exitCode: 1, says: []string{"refuses the API key", "backlog-mcp login"}},
		"half a space":      {env: settings.KeyVariable + "=", exitCode: 1, says: []string{"variable is wrong", settings.KeyVariable}},
		"certificate":       {env: "SSL_CERT_FILE=", exitCode: 1, says: []string{"is not trusted", "root certificate"}},
		"nobody there":      {env: settings.URLVariable + "=https://" + nobody, exitCode: 1, says: []string{"cannot be reached", "VPN"}},
		"bad proxy":         {proxy: "ftp://u:" + proxyPassword + "@x", exitCode: 1, says: []string{"not an address"}},
		"dead proxy":        {proxy: "u:" + proxyPassword + "@" + nobody, exitCode: 1, says: []string{"The proxy for", "clear the setting"}},
		"proxy wants login": {proxy: refusing.URL, exitCode: 1, says: []string{"wants a login", "USER:PASSWORD"}},
		"a sign-in page":    {fault: &demo.Fault{Status: 200, Body: "<html>" + demo.APIKey}, exitCode: 1, says: []string{"not as Backlog does"}},
		"a gateway":         {fault: &demo.Fault{Kind: demo.EchoHTML, Status: 401}, exitCode: 1, says: []string{"A gateway in front of"}},
		"blocked address":   {fault: &demo.Fault{Status: 403}, exitCode: 1, says: []string{"administrator"}},
	} {
		t.Run(name, func(t *testing.T) {
			stand := demotest.Start(t, demo.Options{})
			if tc.fault != nil {
				stand.Inject(*tc.fault)
			}
			home := doctorHome(t, append(stand.Env(), strings.Fields(tc.env)...)...)
			home.Update(func(s *settings.Settings) { s.Proxy = tc.proxy })
			output := home.Run("doctor")
			output.Want(t, tc.exitCode, tc.says...)
			if text := output.Text(); strings.Contains(text, demo.APIKey) || strings.Contains(text, proxyPassword) {
				t.Errorf("a secret is shown:\n%s", text)
			}
			for _, request := range stand.Requests() {
				if request.Method != http.MethodGet {
					t.Errorf("sent %+v", request)
				}
			}
		})
	}
}

func TestDoctorChecksKeychainAndSettings(t *testing.T) {
	stand, session := demotest.Start(t, demo.Options{}), harness.NewSession(t)
	home := doctorHome(t, append(session.Env(), "SSL_CERT_FILE="+stand.CertFile)...)
	home.Run("doctor").Want(t, 1, "No Backlog space", "keychain answers")
	home.Update(func(s *settings.Settings) { s.Spaces = []settings.Space{{URL: stand.URL}} })
	home.Run("doctor").Want(t, 1, "holds no API key")
	home.Login(stand.URL, demo.APIKey).Want(t, 0)
	home.MustRun("off")
	home.Run("doctor").Want(t, 0, "accepts the API key", "backlog-mcp on")
	session.LockKeyring()
	home.Run("doctor").Want(t, 1, "keychain cannot be used", "Unlock it")
	if err := os.WriteFile(filepath.Join(home.Dir, "settings.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	home.Run("doctor").Want(t, 1, "move it away")
}

func TestDoctorTellsOurServerFromAStranger(t *testing.T) {
	home := doctorHome(t, settings.TokenVariable+"="+harness.Token)
	server := home.Serve("--demo")
	home.Update(func(s *settings.Settings) { s.Port, s.UseDemo = server.Port, true })
	home.Run("doctor").Want(t, 0, "backlog-mcp serves HTTP")

	listener, port := harness.BusyPort(t)
	go func() {
		_ = http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				t.Error("the token went to a stranger")
			}
			w.WriteHeader(http.StatusUnauthorized)
		}))
	}()
	home.Update(func(s *settings.Settings) { s.Port = port })
	home.Run("doctor").Want(t, 0, "Another program holds", "another port")
}

func TestDoctorFollowsAClientsEntry(t *testing.T) {
	home := doctorHome(t, settings.TokenVariable+"="+harness.Token)
	home.Update(func(s *settings.Settings) { s.UseDemo = true })
	link := filepath.Join(t.TempDir(), "backlog-mcp")
	if err := os.Symlink(harness.HeadlessBinary(t), link); err != nil {
		t.Skip(err)
	}
	home.Using(link).MustRun("config", "cursor", "--install")
	home.Run("doctor").Want(t, 0, "Cursor is set up, but has not connected")
	home.StdioAs(harness.Identity{Name: "cursor-vscode"}).Tools()
	home.Run("doctor").Want(t, 0, "Cursor is set up and has connected")

	if err := os.Remove(link); err != nil {
		t.Fatal(err)
	}
	home.Run("doctor").Want(t, 1, "moved or deleted", "config cursor --install")
	home.MustRun("config", "cursor", "--install")
	home.Run("doctor").Want(t, 0)

	home.MustRun("config", "cursor", "--install", "--http")
	home.With(settings.TokenVariable+"=a-new-token-0123456789").Run("doctor").Want(t, 1, "old token", "config cursor --http --install")
	home.Update(func(s *settings.Settings) { s.Port = harness.FreePort(t) })
	home.Run("doctor").Want(t, 1, "another port")
	home.MustRun("config", "cursor", "--install", "--http")
	home.Run("doctor").Want(t, 0)
}
