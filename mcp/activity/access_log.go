package activity

import (
	"encoding/json"
	"path/filepath"
	"slices"

	"backlog-mcp/settings"
	"backlog-mcp/settings/statefile"
)

// accessFile holds the access as the log last told it, so that an edit by hand is noticed too.
const accessFile = "access.json"

// maxAccessChanges keeps a line short. More go on further lines.
const maxAccessChanges = 200

// Author is who changes the access.
type Author struct{ Client, Transport string }

// The authors.
var (
	App          = Author{"backlog-mcp app", "window"}
	CommandLine  = Author{"command line", "cli"}
	SettingsFile = Author{"settings file", "file"}
)

// IsCall tells a call from a change of access.
func (e Entry) IsCall() bool { return len(e.Access) == 0 }

// WidenedOutsideApp reports whether the entry lets clients do more, and the user did not choose that in the app.
func (e Entry) WidenedOutsideApp() bool {
	return e.Transport != App.Transport && slices.ContainsFunc(e.Access, func(changed AccessChange) bool { return changed.Wider })
}

// NoteAccess logs how the settings differ from the last time, in what they allow.
// The caller holds their lock. projectKey gives "" for a project that it does not know.
func (l *Log) NoteAccess(by Author, stored settings.Settings, projectKey func(space string, id int64) string) error {
	path, now := filepath.Join(l.dir, accessFile), accessOf(stored)
	var before access
	if data, err := statefile.Read(path); err == nil {
		_ = json.Unmarshal(data, &before) // a damaged file counts as none
	}
	if before.Version == formatVersion {
		changes := accessChanges(before, now)
		if len(changes) == 0 {
			return nil
		}
		for i, changed := range changes {
			changes[i].Project = projectKey(changed.Space, changed.ProjectID)
		}
		if err := l.AppendAccess(by, changes); err != nil {
			return err
		}
	}
	data, err := json.Marshal(now)
	if err != nil {
		return err
	}
	return statefile.ReplaceUnsynced(path, data)
}

// AppendAccess adds the line for changes of access that were made together.
func (l *Log) AppendAccess(by Author, changes []AccessChange) error {
	for part := range slices.Chunk(changes, maxAccessChanges) {
		entry := Entry{ID: NewID(), Client: by.Client, Transport: by.Transport, Tool: "access", Outcome: OK, Access: part}
		if len(part) == 1 && part[0].Subject == Switch {
			entry.Tool, entry.Target = string(Switch), part[0].To
		}
		if err := l.Append(entry); err != nil {
			return err
		}
	}
	return nil
}
