package harness

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"
)

const (
	watcherName   = "org.kde.StatusNotifierWatcher"
	itemInterface = "org.kde.StatusNotifierItem"
	itemPath      = "/StatusNotifierItem"
	menuPath      = itemPath + "/menu"
)

// Tray is the part of a desktop panel that shows tray icons. It follows the icon that registered last.
type Tray struct {
	t     testing.TB
	conn  *dbus.Conn
	owner atomic.Pointer[dbus.Sender]
}

// MenuItem is one row of the tray menu.
type MenuItem struct {
	ID                int32
	Label             string // as shown: a doubled underscore is one
	Disabled, Checked bool
	Depth             int // 0 at the top, 1 in a submenu
}

// StartTray gives the session a tray host.
func (s *Session) StartTray() *Tray {
	s.t.Helper()
	tray := &Tray{t: s.t}
	tray.conn = s.provide(watcherName, "/StatusNotifierWatcher", watcherName, map[string]any{
		"RegisterStatusNotifierItem": func(sender dbus.Sender, _ string) *dbus.Error {
			tray.owner.Store(&sender)
			return nil
		},
	})
	return tray
}

// Stop ends the tray host, as when the panel crashes.
func (tr *Tray) Stop() { closeAll(tr.conn) }

func (tr *Tray) call(path dbus.ObjectPath, method string, args ...any) *dbus.Call {
	owner := tr.owner.Load()
	if owner == nil {
		return &dbus.Call{Err: errors.New("no tray icon has registered")}
	}
	ctx, cancel := context.WithTimeout(tr.t.Context(), Patience)
	defer cancel()
	return tr.conn.Object(string(*owner), path).CallWithContext(ctx, method, 0, args...)
}

// Property returns a property of the icon, such as "Title", "ToolTip" or "IconPixmap", in D-Bus's text form.
func (tr *Tray) Property(name string) string {
	tr.t.Helper()
	var value dbus.Variant
	Eventually(tr.t, "the tray icon's "+name, func() bool {
		return tr.call(itemPath, "org.freedesktop.DBus.Properties.Get", itemInterface, name).Store(&value) == nil
	})
	return value.String()
}

type menuLayout struct {
	ID         int32
	Properties map[string]dbus.Variant
	Children   []dbus.Variant
}

// Menu returns the rows as they are now, each submenu after its parent and
// without separators. It is empty while there is no icon.
func (tr *Tray) Menu() []MenuItem {
	var revision uint32
	var root menuLayout
	for range 2 { // the tray library leaves submenus out of its first answer
		if tr.call(menuPath, "com.canonical.dbusmenu.GetLayout", int32(0), int32(-1), []string{}).Store(&revision, &root) != nil {
			return nil
		}
	}
	return root.rows(0)
}

func (l menuLayout) rows(depth int) []MenuItem {
	var rows []MenuItem
	for _, variant := range l.Children {
		var child menuLayout
		if variant.Store(&child) != nil {
			continue
		}
		if label, ok := child.Properties["label"].Value().(string); ok && child.Properties["visible"].Value() != false {
			rows = append(rows, MenuItem{
				ID:       child.ID,
				Label:    strings.NewReplacer("__", "_", "_", "").Replace(label),
				Disabled: child.Properties["enabled"].Value() == false,
				Checked:  child.Properties["toggle-state"].Value() == int32(1),
				Depth:    depth,
			})
		}
		rows = append(rows, child.rows(depth+1)...)
	}
	return rows
}

// Item waits for a row whose label contains text, and returns the first.
func (tr *Tray) Item(text string) MenuItem {
	tr.t.Helper()
	var menu []MenuItem
	var index int
	if !poll(func() bool {
		menu = tr.Menu()
		index = slices.IndexFunc(menu, func(item MenuItem) bool { return strings.Contains(item.Label, text) })
		return index >= 0
	}) {
		tr.t.Fatalf("the tray menu has no row with %q: %+v", text, menu)
	}
	return menu[index]
}

// Click picks the row that Item finds. The app renumbers its rows whenever it
// redraws the menu, so wait for the menu to show the latest state first.
func (tr *Tray) Click(text string) {
	tr.t.Helper()
	item := tr.Item(text)
	if item.Disabled {
		tr.t.Fatalf("the tray row %q is disabled", item.Label)
	}
	// A click on Quit gets no reply.
	_ = tr.call(menuPath, "com.canonical.dbusmenu.Event", item.ID, "clicked", dbus.MakeVariant(""), uint32(0))
}
