// Package i18n gives the window's text in English or Japanese. The English
// text is the key, and assets/translations/ja.json holds the Japanese.
package i18n

import (
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"

	"backlog-mcp/assets"
)

var japanese atomic.Bool

func loadJapanese() map[string]string {
	var texts map[string]string
	// A test holds the embedded file to be valid; without it the text stays English.
	_ = json.Unmarshal(assets.Japanese, &texts)
	return texts
}

var japaneseTexts = sync.OnceValue(loadJapanese)

// UseJapanese switches the language, and reports whether that changed it.
func UseJapanese(use bool) bool { return japanese.Swap(use) != use }

// Japanese reports whether the text is Japanese.
func Japanese() bool { return japanese.Load() }

// T translates a text and fills it in like fmt.Sprintf. The text must be a
// literal, so that the test for missing translations can find it.
func T(english string, values ...any) string {
	text := english
	if Japanese() {
		if translated, ok := japaneseTexts()[english]; ok {
			text = translated
		}
	}
	if len(values) == 0 {
		return text
	}
	return fmt.Sprintf(text, values...)
}
