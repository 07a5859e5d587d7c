package harness

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"
)

const (
	notificationsName = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
)

// Notifications is a desktop's notification service. A notification stays until the app replaces or closes it.
type Notifications struct {
	t    testing.TB
	conn *dbus.Conn

	mu     sync.Mutex
	lastID uint32
	shown  map[uint32]string
}

// StartNotifications gives the session a notification service.
func (s *Session) StartNotifications() *Notifications {
	s.t.Helper()
	n := &Notifications{t: s.t, shown: map[uint32]string{}}
	n.conn = s.provide(notificationsName, notificationsPath, notificationsName, map[string]any{
		"Notify":            n.notify,
		"CloseNotification": n.close,
	})
	return n
}

func (n *Notifications) notify(
	_ string, id uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32,
) (uint32, *dbus.Error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if id == 0 {
		n.lastID++
		id = n.lastID
	}
	n.shown[id] = title + "\n" + body
	return id, nil
}

func (n *Notifications) close(id uint32) *dbus.Error {
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.shown, id)
	return nil
}

// InSight returns each notification's title and body, on two lines.
func (n *Notifications) InSight() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Sorted(maps.Values(n.shown))
}

// Await waits for a notification that contains text, and returns its id.
func (n *Notifications) Await(text string) (found uint32) {
	n.t.Helper()
	if !poll(func() bool {
		n.mu.Lock()
		defer n.mu.Unlock()
		for id, shown := range n.shown {
			if strings.Contains(shown, text) {
				found = id
			}
		}
		return found != 0
	}) {
		n.t.Fatalf("no notification has %q: %q", text, n.InSight())
	}
	return found
}

// Click clicks the notification that Await finds.
func (n *Notifications) Click(text string) {
	n.t.Helper()
	must(n.t, n.conn.Emit(notificationsPath, notificationsName+".ActionInvoked", n.Await(text), "default"))
}
