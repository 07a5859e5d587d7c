package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"
)

// busConfig names no service folders, so the bus starts nothing by itself.
const busConfig = `<busconfig>
  <type>session</type>
  <listen>unix:path=%s</listen>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/><allow eavesdrop="true"/><allow own="*"/>
  </policy>
</busconfig>`

const secretsName = "org.freedesktop.secrets"

// Session is a private D-Bus session with an unlocked gnome-keyring.
type Session struct {
	Address string

	t    testing.TB
	conn *dbus.Conn
}

// NewSession starts a session that lasts as long as the test.
func NewSession(t testing.TB) *Session {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("a private keychain needs Linux")
	}
	daemon, keyring := Need(t, "dbus-daemon", "dbus"), Need(t, "gnome-keyring-daemon", "gnome-keyring")
	dir, err := os.MkdirTemp("/tmp", "bus") //nolint:usetesting // a test's own folder can be too long for a socket
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	config, socket := filepath.Join(dir, "bus.conf"), filepath.Join(dir, "bus")
	must(t, os.WriteFile(config, fmt.Appendf(nil, busConfig, socket), 0o600))

	bus := Start(t, exec.Command(daemon, "--nofork", "--print-address", "--config-file", config))
	bus.Await("the bus", func() bool { return bus.Stdout() != "" })
	s := &Session{Address: "unix:path=" + socket, t: t}
	s.conn = s.connect()

	cmd := exec.Command(keyring, "--foreground", "--unlock", "--components=secrets")
	cmd.Env = append(s.Env(), "HOME="+dir, "XDG_RUNTIME_DIR="+dir)
	cmd.Stdin = strings.NewReader("password")
	Start(t, cmd).Await("the keyring", func() bool {
		locked, err := s.conn.Object(secretsName, "/org/freedesktop/secrets/collection/login").
			GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
	return s
}

// Env puts a user in the session.
func (s *Session) Env() []string { return []string{BusVariable + "=" + s.Address} }

func (s *Session) connect() *dbus.Conn {
	s.t.Helper()
	conn, err := dbus.Connect(s.Address)
	must(s.t, err)
	s.t.Cleanup(func() { closeAll(conn) })
	return conn
}

// provide serves methods under a bus name, on a connection of its own.
func (s *Session) provide(name string, path dbus.ObjectPath, iface string, methods map[string]any) *dbus.Conn {
	s.t.Helper()
	conn := s.connect()
	must(s.t, conn.ExportMethodTable(methods, path, iface))
	_, err := conn.RequestName(name, dbus.NameFlagDoNotQueue)
	must(s.t, err)
	return conn
}

// LockKeyring locks the keychain. Nothing can ask for its password, so using it fails at once.
func (s *Session) LockKeyring() {
	s.t.Helper()
	must(s.t, s.conn.Object(secretsName, "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service.Lock", 0,
		[]dbus.ObjectPath{"/org/freedesktop/secrets/collection/login"}).Err)
}

// IgnorePasswordPrompts makes a locked keychain wait, as it does for a user who is away.
func (s *Session) IgnorePasswordPrompts() {
	s.t.Helper()
	ignore := func(dbus.ObjectPath) *dbus.Error { return nil }
	s.provide("org.gnome.keyring.SystemPrompter", "/org/gnome/keyring/Prompter", "org.gnome.keyring.internal.Prompter",
		map[string]any{"BeginPrompting": ignore, "StopPrompting": ignore})
}

// Notification is one desktop notification.
type Notification struct{ Title, Body string }

// RecordNotifications starts a notification service, and returns a function that lists what it was sent.
func (s *Session) RecordNotifications() func() []Notification {
	s.t.Helper()
	var mu sync.Mutex
	var sent []Notification
	notify := func(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
		mu.Lock()
		defer mu.Unlock()
		sent = append(sent, Notification{title, body})
		return 1, nil
	}
	const name = "org.freedesktop.Notifications"
	s.provide(name, "/org/freedesktop/Notifications", name, map[string]any{"Notify": notify})
	return func() []Notification {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(sent)
	}
}
