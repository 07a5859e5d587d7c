//go:build !headless

package window

import (
	"testing"

	"backlog-mcp/app/link"
	"backlog-mcp/app/place"
	"backlog-mcp/settings"
)

func TestWithNoTrayAQuestionBringsTheWindowToo(t *testing.T) {
	for _, hasIcon := range []bool{true, false} {
		r := runningRig(t, settings.Ask)
		r.visible, r.tray.Opens = false, 1
		release := r.Hold()
		r.takeStatus(link.Status{HasIcon: hasIcon, Opens: 2, Place: place.Approval.Top()})
		if r.visible == hasIcon {
			t.Errorf("with icon %v, the window is visible: %v", hasIcon, r.visible)
		}
		r.visible = true
		release()
	}
}
