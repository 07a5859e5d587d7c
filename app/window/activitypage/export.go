//go:build !headless

package activitypage

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2/theme"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
)

// exportButton waits for the whole log, so that an audit never gets a part of it unawares.
func (p *Page) exportButton(s *state.Scope) ui.Object {
	button := ui.NewButton(i18n.T("Export to CSV…"), p.export).Quiet().WithIcon(theme.DownloadIcon())
	state.OnChange(s, func() bool { return p.Calls.Complete && p.Calls.Len() > 0 }, button.SetEnabled)
	return button
}

// export asks where to save. The log names hidden projects, and a model may upload from our own downloads folder.
func (p *Page) export() {
	calls := p.Calls.Export()
	name := "backlog-mcp-activity-" + time.Now().Format(time.DateOnly) + ".csv"
	p.Shell.PickNewFile(i18n.T("Export what the list shows"), name, func(file io.WriteCloser, path string) {
		state.Background(p.Shell.Loop, func(ctx context.Context) (int, error) {
			count, err := calls.WriteCSV(ctx, file, p.Log, p.Proposals)
			return count, errors.Join(err, file.Close())
		}, func(count int, err error) {
			if err != nil {
				p.Shell.ShowError(i18n.T("The export is not complete"), err)
				return
			}
			p.Shell.Toast(i18n.T("Saved to %s. Entries: %s", filepath.FromSlash(path), i18n.Number(count)))
		})
	})
}
