package activity

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"backlog-mcp/settings"
	"backlog-mcp/settings/statefile"
)

func TestEachChangeOfAccessIsOneLine(t *testing.T) {
	log, stored := Open(t.TempDir()), settings.Settings{On: true}
	note := func(by Author, edit func()) {
		t.Helper()
		edit()
		if err := log.NoteAccess(by, stored, func(_ string, id int64) string { return map[int64]string{7: "APP"}[id] }); err != nil {
			t.Fatal(err)
		}
	}
	note(SettingsFile, func() {})
	note(CommandLine, func() { stored.Spaces = []settings.Space{{URL: acme, Access: settings.Access{Level: settings.Read}}} })
	note(CommandLine, func() { stored.Language = "ja" })
	note(App, func() { stored.Spaces[0].Access.Projects = map[int64]settings.Level{7: settings.Write} })
	note(CommandLine, func() { stored.On = false })
	note(SettingsFile, func() { stored.UploadFolders = []string{"/tmp"} })
	note(SettingsFile, func() {})

	entries, err := log.Entries(0)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, entry := range entries {
		changed := entry.Access[0]
		got = append(got, fmt.Sprint(entry.Tool, " ", changed.Subject, " ", changed.Project, changed.Name, ">", changed.To, " ", entry.WidenedOutsideApp()))
	}
	want := []string{"access space >on false", "access project_level APP>write false", "switch switch >off false", "access upload_folder /tmp>on true"}
	if !slices.Equal(got, want) {
		t.Errorf("the log has %q", got)
	}
}

// The sample was written by the first version of the format, and is never made again.
func TestAccessOfTheFirstFormatIsStillCompared(t *testing.T) {
	const sample = `{"v":1,"on":true,"read_only":true,"spaces":{"demo":{"level":"hidden"},"https://acme.backlog.jp":` +
		`{"level":"read","projects":{"7":"hidden"}}},"upload_folders":["/tmp"],"tools_off":["delete_issue"]}`
	log := Open(t.TempDir())
	if err := statefile.Replace(filepath.Join(log.Dir(), accessFile), []byte(sample)); err != nil {
		t.Fatal(err)
	}
	stored := settings.Settings{
		On: true, ReadOnly: true, UploadFolders: []string{"/tmp"}, DisabledTools: []string{"delete_issue"},
		Spaces: []settings.Space{{URL: acme, Access: settings.Access{Level: settings.Read}}},
	}
	if err := log.NoteAccess(SettingsFile, stored, func(string, int64) string { return "" }); err != nil {
		t.Fatal(err)
	}
	want := []AccessChange{{Subject: ProjectLevel, Space: acme, ProjectID: 7, From: "hidden", To: "read", Wider: true}}
	if entries, err := log.Entries(0); err != nil || len(entries) != 1 || !slices.Equal(entries[0].Access, want) {
		t.Errorf("the log has %+v: %v", entries, err)
	}
}
