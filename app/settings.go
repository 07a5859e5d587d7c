//go:build !headless

package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/autostart"
	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp"
	"backlog-mcp/settings"
)

type settingsTab int

const (
	spacesTab settingsTab = iota
	generalTab
	networkTab
	doctorTab
)

func (a *app) settingsPage(s *scope) ui.Object {
	return tabbed(a, s, i18n.T("Settings"), &a.window.settingsTab, tab{i18n.T("Spaces and access"), a.spacesSettings},
		tab{i18n.T("General"), a.generalSettings}, tab{i18n.T("Network"), a.networkSettings}, tab{i18n.T("Diagnosis"), a.doctorSettings})
}

func (a *app) generalSettings(s *scope) ui.Object {
	codes := []string{"", "en", "ja"}
	language := ui.Choice([]string{i18n.T("Same as the system"), "English", "日本語"}, max(slices.Index(codes, a.state.Settings.Language), 0), func(index int) {
		a.change(func(s *settings.Settings) { s.Language = codes[index] })
	})
	home := a.host.Store.Home()
	return ui.Column(14,
		ui.Table(
			ui.Setting(i18n.T("Language"), "", language),
			ui.Setting(i18n.T("Start at login"), i18n.T("Starts in the tray, ready to ask for your approval."), a.autostartSwitch()),
			ui.Setting(i18n.T("Data folder"), home, ui.NewButton(i18n.T("Open folder"), func() { a.openFolder(home) })),
			ui.Setting(i18n.T("Quit the app"), i18n.T("Quitting is not switching off: AI clients go on following the switch."), ui.NewButton(i18n.T("Quit…"), func() {
				a.confirm(i18n.T("Quit backlog-mcp?"), ui.Body(a.quitEffect()), i18n.T("Quit"), a.quit)
			}))),
		live(s, func() []string { return a.state.Settings.UploadFolders }, a.uploadFolders))
}

func (a *app) autostartSwitch() ui.Object {
	var toggle *ui.Switch
	apply := func(change func() error) {
		inOrder(a, func(context.Context) (bool, error) {
			err := change()
			return autostart.Enabled(), err
		}, func(enabled bool, err error) {
			if toggle.Set(enabled); err != nil {
				a.showError(i18n.T("The setting was not saved"), err)
			}
		})
	}
	toggle = ui.NewSwitch(false, func(on bool) {
		apply(func() error {
			executable, err := clients.Executable()
			if err != nil {
				return err
			}
			return autostart.Set(on, executable)
		})
	})
	apply(func() error { return nil })
	return toggle
}

func (a *app) uploadFolders(folders []string) ui.Object {
	allow := func(folder string, allowed bool) {
		a.change(func(s *settings.Settings) { s.UploadFolders = withMember(s.UploadFolders, folder, allowed) })
	}
	rows := []ui.Object{ui.Setting(i18n.T("Upload folders"),
		i18n.T("AI clients may attach files from these folders. For any other file, you are always asked."),
		ui.NewButton(i18n.T("Add a folder…"), func() { a.pickFolder(func(folder string) { allow(folder, true) }) }))}
	for _, folder := range folders {
		rows = append(rows, ui.Row(10, ui.Icon(theme.FolderIcon(), ui.Neutral, 18), ui.Grow(ui.Body(folder)),
			ui.NewButton(i18n.T("Remove"), func() { allow(folder, false) }).Quiet()))
	}
	return ui.Table(rows...)
}

func (a *app) pickFolder(picked func(path string)) {
	a.showPicker(i18n.T("Choose a folder"), dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			a.showError(i18n.T("That cannot be opened"), err)
		} else if folder != nil {
			picked(filepath.FromSlash(folder.Path()))
		}
	}, a.window.native))
}

func (a *app) showPicker(title string, picker *dialog.FileDialog) {
	picker.SetTitleText(title)
	picker.Show()
	picker.Resize(fyne.NewSize(780, 520))
}

func (a *app) networkSettings(s *scope) ui.Object {
	port := live(s, func() int { return a.state.Settings.Port }, func(port int) ui.Object {
		return ui.Setting(i18n.T("Port"), mcp.Endpoint(port), a.savedInput(100, "", strconv.Itoa(port), a.savePort))
	})
	proxy := live(s, func() string { return a.state.Settings.Proxy }, func(proxy string) ui.Object {
		return ui.Setting(i18n.T("Proxy"), i18n.T("Leave it empty unless your company's network needs one."),
			a.savedInput(260, "http://proxy.example.com:8080", proxy, a.saveProxy))
	})
	token := ui.Setting(i18n.T("Token"), i18n.T("The password that HTTP clients must send. It is kept in the keychain."),
		ui.NewButton(i18n.T("Copy"), a.copyToken).WithIcon(theme.ContentCopyIcon()), ui.NewButton(i18n.T("Renew…"), a.renewToken))
	return ui.Column(10, ui.Heading(i18n.T("Reaching Backlog")), ui.Table(proxy), ui.Gap(),
		ui.Column(2, ui.Heading(i18n.T("HTTP for AI clients")),
			ui.Note(i18n.T("Only for clients that you add over HTTP, and only on this computer. Most people never need it."))),
		ui.Table(port, token))
}

// savedInput is a text box with a Save button. save returns why the text is refused.
func (a *app) savedInput(width float32, placeholder, written string, save func(string) error) ui.Object {
	input := ui.NewInput(placeholder, written)
	button := ui.NewButton(i18n.T("Save"), func() {
		if err := save(text.Tidy(input.Text)); err != nil {
			a.showError(i18n.T("The setting was not saved"), err)
		}
	})
	button.Disable()
	input.OnChanged = func(typed string) { button.SetEnabled(text.Tidy(typed) != written) }
	input.OnSubmitted = func(string) { button.Tapped(nil) }
	return ui.Row(8, ui.Width(width, input), button)
}

func (a *app) savePort(text string) error {
	port, err := strconv.Atoi(text)
	if err != nil || port < 1024 || port > 65535 {
		return worded(i18n.T("A port is a number from 1024 to 65535."))
	}
	a.change(func(s *settings.Settings) { s.Port = port })
	return nil
}

func (a *app) saveProxy(text string) error {
	if _, err := backlog.ParseProxy(text); err != nil {
		return worded(i18n.T("Write the proxy as http://proxy.example.com:8080."))
	}
	a.attempt(i18n.T("The setting was not saved"), func(ctx context.Context) error { return a.host.Spaces.SetProxy(ctx, text) }, func() {
		a.reload()
		a.window.toast(i18n.T("Saved."))
	})
	return nil
}

func (a *app) copyToken() {
	background(a, a.host.Store.Token, func(token string, err error) {
		if err != nil {
			a.showError(i18n.T("Nothing was copied"), err)
			return
		}
		a.copyText(token, i18n.T("Copied."))
	})
}

func (a *app) renewToken() {
	a.confirmLoss(i18n.T("Renew the token?"), i18n.T("Clients that connect over HTTP stop working until you repair them under Clients."), i18n.T("Renew"), func() {
		a.attempt(i18n.T("The token was not renewed"), func(ctx context.Context) error {
			_, err := a.host.Store.NewToken(ctx)
			return err
		}, func() { a.window.toast(i18n.T("The token was renewed.")) })
	})
}

// startAfresh moves an unreadable settings file aside, so that nothing in it is lost.
func (a *app) startAfresh() {
	path := a.host.Store.Path()
	aside := path + ".unreadable-" + time.Now().Format("20060102-150405")
	a.confirmLoss(i18n.T("Start afresh?"), i18n.T("The file is kept as %s. You then connect your space and set its access again.", aside), i18n.T("Start afresh"), func() {
		a.attempt(i18n.T("The file was left as it is"), func(context.Context) error { return os.Rename(path, aside) }, func() {
			a.reload()
			a.window.open(setupPage)
		})
	})
}
