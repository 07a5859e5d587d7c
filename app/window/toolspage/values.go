//go:build !headless

package toolspage

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/script"
)

// editValues opens a package's settings, with the defaults filled in.
func (p *Page) editValues(installed script.Package) {
	state.Background(p.shell.Loop, func(context.Context) (map[string]string, error) {
		return p.library.Values(installed.Name)
	}, func(stored map[string]string, err error) {
		if err != nil {
			p.shell.ShowError(i18n.T("That cannot be opened"), err)
			return
		}
		values := map[string]string{}
		var controls []ui.Object
		for _, setting := range installed.Settings {
			values[setting.Key] = cmp.Or(stored[setting.Key], setting.Default)
			controls = append(controls, settingField(setting).build(values))
		}
		p.shell.Form(installed.Title, ui.Column(12, controls...), i18n.T("Save"), func() func(context.Context) error {
			changed, err := valuesToSave(installed.Settings, values)
			return func(context.Context) error {
				if err != nil {
					return err
				}
				return p.library.SetValues(installed.Name, changed)
			}
		}, func() { p.shell.Toast(i18n.T("Saved.")) })
	})
}

func settingField(setting script.Setting) field {
	return field{
		key: setting.Key, caption: setting.Title, about: setting.Description, example: setting.Default,
		kind: setting.Type, choices: setting.Choices, required: setting.Required,
	}
}

// valuesToSave leaves a default unset, so that it follows the package. It names the common slips in plain words.
func valuesToSave(declared []script.Setting, values map[string]string) (map[string]string, error) {
	changed := map[string]string{}
	for _, setting := range declared {
		typed := values[setting.Key]
		isNumber := setting.Type == "integer" || setting.Type == "number"
		if isNumber {
			typed = text.Tidy(typed)
		}
		if typed == setting.Default || strings.TrimSpace(typed) == "" {
			changed[setting.Key] = ""
			continue
		}
		if _, err := strconv.ParseInt(typed, 10, 64); err != nil && setting.Type == "integer" {
			return nil, words.Error(i18n.T("“%s” takes a whole number, such as 14.", setting.Title))
		}
		if _, err := strconv.ParseFloat(typed, 64); err != nil && isNumber {
			return nil, words.Error(i18n.T("“%s” takes a number, such as 1.5.", setting.Title))
		}
		changed[setting.Key] = typed
	}
	return changed, nil
}
