package clients

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
	"github.com/pelletier/go-toml/v2"

	"backlog-mcp/settings"
)

const hiddenValue = "********"

// openFields are those of our own entry whose values a preview shows.
var openFields = []string{"type", "command", "path", "args", "url", "serverUrl", "httpUrl", "env_vars", settings.HomeVariable}

// preview is a unified diff of the named entries alone. Any part of a config file may hold a secret,
// so it is made from those entries' values and never from the file's lines.
func (d dialect) preview(f file, after []byte, names []string) (string, error) {
	document, err := d.format().Decode(after)
	if err != nil {
		return "", err
	}
	executable, _ := Executable() // without it, our entry is still known by the program's name
	newServers := table(document, d.parent)
	shownBefore, shownAfter := map[string]any{}, map[string]any{}
	for _, name := range names {
		old := f.servers[name]
		if old != nil {
			shownBefore[name] = mask("", old, nil, name == ServerName && readServer(old).looksOurs(executable))
		}
		if entry := newServers[name]; entry != nil {
			shownAfter[name] = mask("", entry, old, true)
		}
	}
	before, err := d.render(shownBefore)
	if err != nil {
		return "", err
	}
	now, err := d.render(shownAfter)
	if err != nil {
		return "", err
	}
	const wholeEntry = 100 // lines of context
	diff, err := udiff.ToUnified(f.path, f.path, before, udiff.Lines(before, now), wholeEntry)
	return strings.Map(printable, f.withoutKeys(diff, hiddenValue)), err
}

// mask hides every text in a value, but for the open fields of our own entry.
// A hidden text that differs from the earlier one is marked, so that the diff shows the change.
func mask(name string, value, earlier any, ours bool) any {
	if fields, isTable := value.(map[string]any); isTable {
		earlierFields, _ := earlier.(map[string]any)
		masked := map[string]any{}
		for field, inner := range fields {
			masked[field] = mask(field, inner, earlierFields[field], ours)
		}
		return masked
	}
	if _, isFlag := value.(bool); isFlag || ours && slices.Contains(openFields, name) {
		return value
	}
	shown := hiddenValue
	if strings.HasPrefix(asText(value), "Bearer ") {
		shown = "Bearer " + shown
	}
	if earlier != nil && !reflect.DeepEqual(value, earlier) {
		shown += " (new)"
	}
	return shown
}

func (d dialect) render(entries map[string]any) (string, error) {
	if len(entries) == 0 {
		return "", nil
	}
	var text strings.Builder
	if d.toml {
		err := toml.NewEncoder(&text).Encode(map[string]any{d.parent: entries})
		return strings.TrimPrefix(text.String(), "["+d.parent+"]\n"), err
	}
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(entries)
	return strings.TrimSuffix(strings.TrimPrefix(text.String(), "{\n"), "}\n"), err
}

func printable(r rune) rune {
	if r != '\n' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
		return unicode.ReplacementChar
	}
	return r
}
