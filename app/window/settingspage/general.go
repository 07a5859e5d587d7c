//go:build !headless

package settingspage

import (
	"slices"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/settings"
)

func (p *Page) general(s *state.Scope) ui.Object {
	home := p.Settings.Home()
	openHome := ui.NewButton(i18n.T("Open folder"), func() { p.Shell.OpenFolder(home) })
	quit := ui.NewButton(i18n.T("Quit…"), func() { p.Shell.AskToQuit("", p.Settings.On) })
	return ui.Column(14,
		ui.Table(
			ui.Setting(i18n.T("Language"), "", p.languageChoice()),
			ui.Setting(i18n.T("Appearance"), "", p.themeChoice()),
			ui.Setting(i18n.T("Start at login"), i18n.T("Starts in the tray, ready to ask for your approval."), p.Login.Switch(s)),
			ui.Setting(i18n.T("Data folder"), home, openHome),
			ui.Setting(i18n.T("Quit the app"), i18n.T("Quitting is not switching off: AI clients go on following the switch."), quit)),
		shell.Live(s, func() []string { return p.Settings.Stored().UploadFolders }, p.uploadFolders))
}

func (p *Page) languageChoice() ui.Object {
	codes := []string{"", "en", "ja"}
	labels := []string{i18n.T("Same as the system"), "English", "日本語"}
	return ui.Choice(labels, max(slices.Index(codes, p.Settings.Stored().Language), 0), func(index int) {
		p.Settings.Change(func(s *settings.Settings) { s.Language = codes[index] })
	})
}

func (p *Page) themeChoice() ui.Object {
	variants := []string{"", "light", "dark"}
	labels := []string{i18n.T("Same as the system"), i18n.T("Light"), i18n.T("Dark")}
	return ui.Choice(labels, max(slices.Index(variants, p.Preferences.Theme), 0), func(index int) {
		p.Preferences.Theme = variants[index]
		p.Preferences.Save()
	})
}

func (p *Page) uploadFolders(folders []string) ui.Object {
	allow := func(folder string, allowed bool) {
		p.Settings.Change(func(s *settings.Settings) { s.UploadFolders = state.WithMember(s.UploadFolders, folder, allowed) })
	}
	add := ui.NewButton(i18n.T("Add a folder…"), func() {
		p.Shell.PickFolder(func(folder string) { allow(folder, true) })
	})
	purpose := i18n.T("AI clients may attach files from these folders. For any other file, you are always asked.")
	rows := []ui.Object{ui.Setting(i18n.T("Upload folders"), purpose, add)}
	for _, folder := range folders {
		remove := ui.NewButton(i18n.T("Remove"), func() { allow(folder, false) }).Quiet()
		rows = append(rows, ui.Row(10, ui.Icon(theme.FolderIcon(), ui.Neutral, 18), ui.Grow(ui.Body(folder)), remove))
	}
	return ui.Table(rows...)
}
