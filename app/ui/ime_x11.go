//go:build !headless && linux && !wayland

package ui

// GLFW reports a key even when the input method has taken it, so Enter to confirm a Japanese word would also
// press Enter in the window. The linker routes GLFW's question to the input method through this function, which
// blanks such a key. A key that the input method does not want comes back as a new event.

/*
#cgo LDFLAGS: -Wl,--wrap=XFilterEvent -lX11
#include <X11/Xlib.h>

Bool __real_XFilterEvent(XEvent *event, Window window);

Bool __wrap_XFilterEvent(XEvent *event, Window window) {
	Bool taken = __real_XFilterEvent(event, window);
	if (taken && event->type == KeyPress) {
		event->type = LASTEvent;
	}
	return taken;
}
*/
import "C"
