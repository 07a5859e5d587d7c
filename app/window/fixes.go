//go:build !headless

package window

import (
	"context"
	"errors"
	"os"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/place"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/mcp"
	"backlog-mcp/settings"
)

// fixButton offers one way to mend a problem.
func (w *window) fixButton(fix state.Fix, subject string) ui.Object {
	switch fix {
	case state.OpenHome:
		return ui.NewButton(i18n.T("Open folder"), func() { w.shell.OpenFolder(w.state.Settings.Home()) })
	case state.StartAfresh:
		return ui.NewButton(i18n.T("Start afresh…"), w.startAfresh)
	case state.EnterKey:
		return ui.NewButton(i18n.T("Enter a key…"), func() { w.spaces.Ask(subject) })
	case state.CheckKey:
		return ui.NewButton(i18n.T("Try again"), func() { w.checkKey(subject) })
	case state.Diagnose:
		return ui.NewButton(i18n.T("Diagnose"), func() { w.Open(place.Diagnosis) })
	case state.RetryPort:
		return ui.NewButton(i18n.T("Try again"), func() { w.shell.Attempt(i18n.T("Failed"), w.shell.Tray.Recheck, nil) })
	case state.UseFreePort:
		return ui.NewButton(i18n.T("Use a free port"), w.useFreePort)
	case state.RepairClient:
		return ui.NewButton(i18n.T("Repair…"), func() { w.editor.Repair(subject) })
	}
	return nil
}

func (w *window) checkKey(spaceURL string) {
	if space, err := w.state.Settings.Space(spaceURL); err == nil {
		w.state.Keys.Check(space)
	}
}

// startAfresh moves an unreadable settings file aside, so that nothing in it is lost.
func (w *window) startAfresh() {
	path := settings.Open(w.state.Settings.Home()).Path()
	aside := path + ".unreadable-" + time.Now().Format("20060102-150405")
	consequence := i18n.T("The file is kept as %s. You then connect your space and set its access again.", aside)
	w.shell.ConfirmLoss(i18n.T("Start afresh?"), consequence, i18n.T("Start afresh"), func() {
		w.shell.Attempt(i18n.T("The file was left as it is"), func(context.Context) error { return os.Rename(path, aside) }, func() {
			w.state.Settings.Reload()
			w.Open(place.Setup.Top())
		})
	})
}

// useFreePort saves the nearest port above the busy one that can be listened on.
func (w *window) useFreePort() {
	const tries = 100
	busy := w.state.BusyPort
	state.Background(w.shell.Loop, func(context.Context) (int, error) {
		for port := busy + 1; port <= busy+tries; port++ {
			if listener, err := mcp.Listen(port); err == nil {
				return port, listener.Close()
			}
		}
		return 0, errors.New("no port nearby is free")
	}, func(port int, err error) {
		if err != nil {
			w.Open(place.Network)
			return
		}
		w.state.Settings.Change(func(s *settings.Settings) { s.Port = port })
	})
}
