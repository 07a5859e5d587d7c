package settings

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const tempSuffix = ".backlog-mcp-tmp"

// ReplaceFile gives path new content so that a crash leaves the old or the new,
// never a mix. A symbolic link stays, and its target is replaced.
func ReplaceFile(path string, data []byte, perm fs.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	folder, prefix := filepath.Dir(path), "."+filepath.Base(path)+"."
	removeLeftovers(folder, prefix)
	temp, err := os.CreateTemp(folder, prefix+"*"+tempSuffix)
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	err = errors.Join(err, temp.Chmod(perm), temp.Sync(), temp.Close())
	if err == nil {
		err = atomic.ReplaceFile(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// removeLeftovers deletes the temporary files of killed processes, which may
// hold a copy of someone's secrets. A young one may still be in use.
func removeLeftovers(folder, prefix string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), tempSuffix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Minute {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}

// DecodeText returns a saved file as UTF-8 without its byte order mark.
func DecodeText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(text) {
		return nil, errors.New("its encoding is not UTF-8; save it as UTF-8")
	}
	return text, nil
}
