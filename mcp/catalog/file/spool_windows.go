package file

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createVanishingFile returns a file that the system deletes when it is closed, even by a crash.
func createVanishingFile() (*os.File, error) {
	name := filepath.Join(os.TempDir(), "backlog-mcp-"+rand.Text())
	return os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
