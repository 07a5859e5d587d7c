//go:build !headless

package tray

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/notify"
	"backlog-mcp/app/place"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/settings"
)

// accessWatch tells the user when AI clients may do more than before, unless the user chose that in the app.
type accessWatch struct {
	notes *notes

	mu sync.Mutex
	// chosen is the settings that the app is about to save, oldest first.
	chosen []choice
}

type choice struct {
	settings string
	at       time.Time
}

func fingerprint(stored settings.Settings) string {
	encoded, _ := json.Marshal(stored) // it was read from JSON
	return string(encoded)
}

// expect may be called from any goroutine.
func (w *accessWatch) expect(chosen settings.Settings) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.chosen = append(w.chosen, choice{fingerprint(chosen), time.Now()})
}

// wasChosen uses a choice up, with those before it, so that none excuses a later change from outside.
func (w *accessWatch) wasChosen(stored settings.Settings) bool {
	const longestSave = time.Minute
	w.mu.Lock()
	defer w.mu.Unlock()
	w.chosen = slices.DeleteFunc(w.chosen, func(old choice) bool { return time.Since(old.at) > longestSave })
	seen := fingerprint(stored)
	index := slices.IndexFunc(w.chosen, func(expected choice) bool { return expected.settings == seen })
	w.chosen = w.chosen[index+1:]
	return index >= 0
}

func (w *accessWatch) compare(before, now settings.Settings) {
	if w.wasChosen(now) || before.Version == 0 {
		return
	}
	if lines := widenings(before, now); len(lines) > 0 {
		note := notify.Note{Title: i18n.T("Access was widened outside the app"), Body: strings.Join(lines, "\n"), Stays: true}
		w.notes.show(accessTopic, note, place.Spaces)
	}
}

// widenings says what AI clients may do now that they could not before.
func widenings(before, now settings.Settings) (lines []string) {
	// A login switches it on too, which is no surprise.
	if now.On && !before.On && len(now.Spaces) == len(before.Spaces) {
		lines = append(lines, i18n.T("It was switched on."))
	}
	if before.ReadOnly && !now.ReadOnly {
		lines = append(lines, i18n.T("“Read-only for now” was ended."))
	}
	for _, space := range now.Spaces {
		earlier := settings.Access{Level: settings.Read} // what a login gives
		if known := before.Space(space.URL); known != nil {
			earlier = known.Access
		}
		lines = append(lines, widenedLevels(backlog.Host(space.URL), earlier, space.Access)...)
	}
	lines = append(lines, widenedLevels(i18n.T("demo space"), before.DemoAccess, now.DemoAccess)...)
	for _, folder := range now.UploadFolders {
		if !slices.Contains(before.UploadFolders, folder) {
			lines = append(lines, i18n.T("Files in %s may be uploaded.", folder))
		}
	}
	return lines
}

func widenedLevels(space string, before, now settings.Access) []string {
	if now.Level > before.Level {
		return []string{i18n.T("%s is now at “%s”.", space, words.Level(now.Level))}
	}
	highest := settings.Hidden
	for _, own := range []map[int64]settings.Level{before.Projects, now.Projects} {
		for id := range own {
			if now.For(id) > before.For(id) {
				highest = max(highest, now.For(id))
			}
		}
	}
	if highest == settings.Hidden {
		return nil
	}
	return []string{i18n.T("A project of %s is now at “%s”.", space, words.Level(highest))}
}
