//go:build !windows

package file

import "os"

// createVanishingFile returns a file with no name, which the system frees when it is closed.
func createVanishingFile() (*os.File, error) {
	file, err := os.CreateTemp("", "backlog-mcp-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
