//go:build !headless

package indexcard

import (
	"context"
	"slices"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// choose asks which projects the index keeps, and whether it reads attachments.
func (c *Card) choose(served space.Served) {
	list := c.Projects.Of(served.URL)
	if list.Err != nil {
		c.Shell.ShowError(i18n.T("That cannot be opened"), list.Err)
		return
	}
	current, _ := c.Settings.Space(served.URL)
	visible := slices.DeleteFunc(slices.Clone(list.All), func(project backlog.Project) bool { return current.Level(project) == settings.Hidden })
	choice, _ := c.Settings.IndexOf(served)
	all := len(choice.Projects) == 0
	files := choice.Files
	picked := map[int64]bool{}

	boxes := map[int64]*ui.Check{}
	allBox := ui.NewCheck(all, func(checked bool) {
		all = checked
		for id, box := range boxes {
			picked[id] = checked
			box.Set(checked)
		}
	})
	rows := []ui.Object{
		checkRow(ui.NewCheck(files, func(checked bool) { files = checked }),
			i18n.T("Also the text in attachments of up to %d MB", index.MaxFileBytes>>20)),
		ui.Rule(),
		checkRow(allBox, i18n.T("Every project that is not hidden, new ones too")),
	}
	for _, project := range visible {
		picked[project.ID] = choice.Has(project.ID)
		boxes[project.ID] = ui.NewCheck(picked[project.ID], func(checked bool) {
			all, picked[project.ID] = false, checked
			allBox.Set(false)
		})
		rows = append(rows, checkRow(boxes[project.ID], project.Key+"  "+project.Name))
	}

	var chosen settings.Index
	c.Shell.Form(i18n.T("What the index keeps"), ui.Column(10, rows...), i18n.T("Save"), func() func(context.Context) error {
		chosen = settings.Index{Files: files}
		for _, project := range visible {
			if !all && picked[project.ID] {
				chosen.Projects = append(chosen.Projects, project.ID)
			}
		}
		none := !all && len(chosen.Projects) == 0 // an empty list would mean every project
		return func(context.Context) error {
			if none {
				return words.Error(i18n.T("Tick at least one project, or turn the index off."))
			}
			return nil
		}
	}, func() { c.Indexes.TurnOn(served.URL, chosen) })
}

func checkRow(box *ui.Check, label string) ui.Object {
	return ui.Row(10, box, ui.Grow(ui.Body(label).OneLine()))
}
