//go:build !headless

package window

import (
	"fyne.io/fyne/v2"
	"github.com/go-gl/glfw/v3.3/glfw"
)

var (
	usualSize = fyne.NewSize(1040, 700)
	// leastSize fits a screen of 1920 by 1080 pixels at scale 2.
	leastSize = fyne.NewSize(900, 440)
)

// screenSize is the room on the main screen, in pixels, or zero if that is not known. Fyne does not tell it.
func screenSize() fyne.Size {
	monitor := glfw.GetPrimaryMonitor()
	if monitor == nil {
		return fyne.Size{}
	}
	_, _, width, height := monitor.GetWorkarea()
	return fyne.NewSize(float32(width), float32(height))
}

func (w *window) rememberedSize() fyne.Size {
	remembered := fyne.NewSize(w.state.Preferences.Width, w.state.Preferences.Height)
	if remembered.IsZero() {
		return usualSize
	}
	return remembered.Max(leastSize)
}

// fitScreen shrinks a window that is larger than the screen. Its scale is known only once it is shown.
func (w *window) fitScreen() {
	const titleBar = 52
	screen, surface := w.screenSize(), w.shell.Native.Canvas()
	if screen.IsZero() {
		return
	}
	room := fyne.NewSize(screen.Width/surface.Scale(), screen.Height/surface.Scale()-titleBar)
	if fitted := surface.Size().Min(room); fitted != surface.Size() {
		w.shell.Native.Resize(fitted)
		w.shell.Native.CenterOnScreen()
	}
}

func (w *window) rememberSize() {
	size, preferences := w.shell.Native.Canvas().Size(), w.state.Preferences
	preferences.Width, preferences.Height = size.Width, size.Height
	preferences.Save()
}
