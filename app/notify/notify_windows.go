package notify

import (
	"context"
	"sync"
	"sync/atomic"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"backlog-mcp/internal/safe"
)

// The window class, icon and message that fyne.io/systray registers.
const (
	trayClass   = "SystrayClass"
	trayIconID  = 100
	trayMessage = 0x0400 + 1
)

// Constants of the Windows API.
const (
	nimModify           = 1
	nifInfo             = 0x10
	ninBalloonUserClick = 0x0400 + 5
	gwlpWndProc         = ^uintptr(3) // -4
)

var (
	user32           = windows.NewLazySystemDLL("user32.dll")
	findWindowEx     = user32.NewProc("FindWindowExW")
	getWindowLongPtr = user32.NewProc("GetWindowLongPtrW")
	setWindowLongPtr = user32.NewProc("SetWindowLongPtrW")
	callWindowProc   = user32.NewProc("CallWindowProcW")
	shellNotifyIcon  = windows.NewLazySystemDLL("shell32.dll").NewProc("Shell_NotifyIconW")
)

// notifyIconData is NOTIFYICONDATAW.
type notifyIconData struct {
	size               uint32
	window             uintptr
	id, flags, message uint32
	icon               uintptr
	tip                [128]uint16
	state, stateMask   uint32
	info               [256]uint16
	timeout            uint32
	infoTitle          [64]uint16
	infoFlags          uint32
	guid               windows.GUID
	balloonIcon        uintptr
}

// Notifier shows notes as the tray icon's own, of which Windows keeps one at a time.
type Notifier struct {
	mu      sync.Mutex
	window  uintptr
	topic   Topic
	clicked atomic.Value // func()
}

// New returns a notifier.
func New(context.Context, string) *Notifier { return &Notifier{} }

// Show shows a note.
func (n *Notifier) Show(topic Topic, note Note) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.window == 0 {
		n.attach()
	}
	n.topic = topic
	n.clicked.Store(note.Clicked)
	n.set(note.Title, note.Body)
}

// Withdraw takes a topic's note away, if it is still there.
func (n *Notifier) Withdraw(topic Topic) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.topic == topic {
		n.set("", "")
	}
}

func (n *Notifier) set(title, body string) {
	data := notifyIconData{window: n.window, id: trayIconID, flags: nifInfo}
	data.size = uint32(unsafe.Sizeof(data))
	copy(data.infoTitle[:len(data.infoTitle)-1], utf16.Encode([]rune(title)))
	copy(data.info[:len(data.info)-1], utf16.Encode([]rune(body)))
	_, _, _ = shellNotifyIcon.Call(nimModify, uintptr(unsafe.Pointer(&data)))
}

// attach finds the tray icon's window, and listens there for clicks on a note.
func (n *Notifier) attach() {
	if n.window = ownTrayWindow(); n.window == 0 {
		return
	}
	usual, _, _ := getWindowLongPtr.Call(n.window, gwlpWndProc)
	listener := windows.NewCallback(func(window, message, wParam, lParam uintptr) uintptr {
		clicked, _ := n.clicked.Load().(func())
		if message == trayMessage && lParam == ninBalloonUserClick && clicked != nil {
			safe.Go(clicked)
		}
		result, _, _ := callWindowProc.Call(usual, window, message, wParam, lParam)
		return result
	})
	_, _, _ = setWindowLongPtr.Call(n.window, gwlpWndProc, listener)
}

func ownTrayWindow() (window uintptr) {
	class := windows.StringToUTF16Ptr(trayClass)
	for {
		window, _, _ = findWindowEx.Call(0, window, uintptr(unsafe.Pointer(class)), 0)
		if window == 0 {
			return 0
		}
		var owner uint32
		_, _ = windows.GetWindowThreadProcessId(windows.HWND(window), &owner)
		if owner == windows.GetCurrentProcessId() {
			return window
		}
	}
}
