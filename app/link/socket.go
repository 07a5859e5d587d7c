package link

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

const (
	socketName = "tray.sock"
	// maxSocketPath is the least that a socket address holds on any system (macOS).
	maxSocketPath = 103
)

func runDir(home string) string { return filepath.Join(home, "run") }

// withAddress calls use with a path to home's socket that fits a socket
// address. A long one is reached through a link in a private temporary folder.
func withAddress[T any](home string, use func(address string) (T, error)) (result T, err error) {
	dir, err := filepath.Abs(runDir(home))
	if err != nil {
		return result, err
	}
	if address := filepath.Join(dir, socketName); len(address) <= maxSocketPath {
		return use(address)
	}
	parent := os.TempDir()
	if len(parent) > maxSocketPath-len("/bm4294967295/l/"+socketName) {
		parent = "/tmp"
	}
	temporary, err := os.MkdirTemp(parent, "bm")
	if err != nil {
		return result, pathTooLong(home, err)
	}
	defer func() { _ = os.RemoveAll(temporary) }()
	link := filepath.Join(temporary, "l")
	if err := os.Symlink(dir, link); err != nil {
		return result, pathTooLong(home, err)
	}
	return use(filepath.Join(link, socketName))
}

var errPathTooLong = errors.New("set BACKLOG_MCP_HOME to a folder with a shorter path")

func pathTooLong(home string, cause error) error {
	return fmt.Errorf("%s is too long a path for a socket, and no link to it can be made (%w): %w", home, cause, errPathTooLong)
}
