//go:build !windows && !darwin

package notify

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"backlog-mcp/assets"
	"backlog-mcp/internal/safe"
	"backlog-mcp/settings/keychain"
)

const (
	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"
	callTimeout = 5 * time.Second
)

// Notifier talks to the desktop's notification service. Its methods may block.
type Notifier struct {
	ctx     context.Context
	appName string
	bus     *dbus.Conn // nil without D-Bus

	mu    sync.Mutex
	shown map[Topic]shownNote
}

type shownNote struct {
	id      uint32
	clicked func()
}

// New returns a notifier that works until ctx ends.
func New(ctx context.Context, appName string) *Notifier {
	n := &Notifier{ctx: ctx, appName: appName, shown: map[Topic]shownNote{}}
	if !keychain.SessionBusAvailable() {
		return n
	}
	bus, err := dbus.ConnectSessionBus(dbus.WithContext(ctx))
	if err != nil {
		return n
	}
	n.bus = bus
	signals := make(chan *dbus.Signal, 16)
	bus.Signal(signals)
	_ = bus.AddMatchSignal(dbus.WithMatchInterface(service)) // without it, only clicks are lost
	safe.Go(func() { n.listen(signals) })
	return n
}

// Show shows a note.
func (n *Notifier) Show(topic Topic, note Note) {
	if n.bus == nil {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	actions := []string{}
	if note.Clicked != nil {
		actions = []string{"default", note.Action}
	}
	lifetime := int32(-1) // the desktop's usual
	if note.Stays {
		lifetime = 0
	}
	hints := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant(n.appName), "image-data": dbus.MakeVariant(icon())}
	var id uint32
	call := n.call("Notify", n.appName, n.shown[topic].id, "", note.Title, n.plain(note.Body), actions, hints, lifetime)
	if call.Store(&id) == nil {
		n.shown[topic] = shownNote{id, note.Clicked}
	}
}

// Withdraw takes a topic's note away, if it is still there.
func (n *Notifier) Withdraw(topic Topic) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if note, ok := n.shown[topic]; ok {
		delete(n.shown, topic)
		n.call("CloseNotification", note.id)
	}
}

// picture is an image as the notification service takes it.
type picture struct {
	Width, Height, Stride int32
	HasAlpha              bool
	Bits, Channels        int32
	Pixels                []byte
}

// icon is sent with each note, since the desktop knows it by name only where a package has installed it.
func icon() picture {
	const size = 64
	pixels := image.NewNRGBA(image.Rect(0, 0, size, size))
	if decoded, err := png.Decode(bytes.NewReader(assets.TrayOn)); err == nil {
		draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	}
	return picture{size, size, int32(pixels.Stride), true, 8, 4, pixels.Pix}
}

// plain escapes a body for the services that read it as markup.
func (n *Notifier) plain(body string) string {
	var capabilities []string
	if n.call("GetCapabilities").Store(&capabilities) == nil && !slices.Contains(capabilities, "body-markup") {
		return body
	}
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(body)
}

func (n *Notifier) call(method string, arguments ...any) *dbus.Call {
	ctx, cancel := context.WithTimeout(n.ctx, callTimeout)
	defer cancel()
	return n.bus.Object(service, servicePath).CallWithContext(ctx, service+"."+method, 0, arguments...)
}

func (n *Notifier) listen(signals <-chan *dbus.Signal) {
	for signal := range signals {
		if len(signal.Body) == 0 {
			continue
		}
		n.mu.Lock()
		for topic, note := range n.shown {
			switch {
			case signal.Body[0] != note.id:
			case signal.Name == service+".NotificationClosed":
				delete(n.shown, topic)
			case signal.Name == service+".ActionInvoked" && note.clicked != nil:
				safe.Go(note.clicked)
			}
		}
		n.mu.Unlock()
	}
}
