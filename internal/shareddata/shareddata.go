// Package shareddata finds the public samples that some tests read. They are not part of the repository.
package shareddata

import (
	"os"
	"path/filepath"
	"testing"
)

// Variable names the folder. .ci/run sets it if a folder called shared lies beside the repository.
const Variable = "BACKLOG_MCP_SHARED"

// Path returns a file or folder in it. It skips the test if Variable is not set, and fails it if the path is missing.
func Path(t testing.TB, parts ...string) string {
	t.Helper()
	folder := os.Getenv(Variable)
	if folder == "" {
		t.Skipf("%s does not name the folder of public samples", Variable)
	}
	path := filepath.Join(folder, filepath.Join(parts...))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%s is set, but: %v", Variable, err)
	}
	return path
}
