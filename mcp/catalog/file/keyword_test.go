package file

import (
	"testing"

	"backlog-mcp/backlog/text"
)

func TestShortcutFoldsAsTheTablesDo(t *testing.T) {
	search := newSearch("a")
	for letter := range rune(0xA000) {
		if line := "か" + string(letter); search.fold(line) != text.Fold(line) {
			t.Errorf("%U folds to %q", letter, search.fold(line))
		}
	}
}
