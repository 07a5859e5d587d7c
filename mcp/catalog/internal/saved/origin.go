package saved

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/sheet"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings/statefile"
)

const originVersion = 1

// storedOrigin is kept under a download's own name, which stays when the user edits the file.
// Only a workbook could carry its origin inside itself.
type storedOrigin struct {
	Version int `json:"version"`
	sheet.Origin
}

func originIn(call *tool.Call, projects []int64) sheet.Origin {
	return sheet.Origin{Space: call.Backlog.URL(), Projects: projects}
}

func originFile(call *tool.Call, download string) string {
	return filepath.Join(call.Folders.Home, "download-origins", filepath.Base(download)+".json")
}

// NoteOrigin remembers that a file in the downloads folder tells of these projects of the call's space.
func NoteOrigin(call *tool.Call, download string, projects []int64) error {
	data, err := json.Marshal(storedOrigin{Version: originVersion, Origin: originIn(call, projects)})
	if err != nil {
		return err
	}
	file := originFile(call, download)
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return statefile.Replace(file, data)
}

// CheckDownload fails for a file in the downloads folder that this call may not see the content of.
func CheckDownload(ctx context.Context, call *tool.Call, download string) error {
	data, err := statefile.Read(originFile(call, download))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var stored storedOrigin
	if json.Unmarshal(data, &stored) != nil || stored.Version != originVersion {
		return tool.BadInput("Nothing was changed: the note of where that file came from is damaged, or of a newer backlog-mcp.")
	}
	return CheckOrigin(ctx, call, stored.Origin)
}

// CheckOrigin fails unless the call sees all that a file was saved from. It names neither the space nor the project.
func CheckOrigin(ctx context.Context, call *tool.Call, origin sheet.Origin) error {
	refused := refusal.New(refusal.Hidden,
		"Nothing was changed: that file was saved from another space, or from a project that is not shown here.")
	if origin.Space != call.Backlog.URL() {
		return refused
	}
	for _, id := range origin.Projects {
		_, err := call.Backlog.ProjectByID(ctx, id)
		if backlog.IsMissing(err) || backlog.KindOf(err) == backlog.Forbidden {
			return refused
		}
		if err != nil {
			return err
		}
	}
	return nil
}
