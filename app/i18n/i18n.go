// Package i18n gives the app's text in English or Japanese. The English
// text is the key, and assets/translations/ja holds the Japanese, in one file a package.
package i18n

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jeandeaual/go-locale"

	"backlog-mcp/assets"
)

var japanese atomic.Bool

// loadJapanese joins the files of all packages. A test holds them to be valid, and to agree.
func loadJapanese() map[string]string {
	texts := map[string]string{}
	paths, _ := fs.Glob(assets.Japanese, "translations/ja/*.json")
	for _, path := range paths {
		data, _ := assets.Japanese.ReadFile(path)
		_ = json.Unmarshal(data, &texts)
	}
	return texts
}

var japaneseTexts = sync.OnceValue(loadJapanese)

var systemLanguage = sync.OnceValue(func() string {
	language, _ := locale.GetLanguage() // with none, the text is English
	return language
})

// Choose switches to "en" or "ja", or for "" to the system's language.
func Choose(language string) {
	if language == "" {
		language = systemLanguage()
	}
	japanese.Store(strings.HasPrefix(language, "ja"))
}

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

type finding struct{ Detail, Fix string }

var japaneseFindings = sync.OnceValue(func() (findings map[string]finding) {
	_ = json.Unmarshal(assets.FindingsJapanese, &findings)
	return findings
})

// Finding translates one of the doctor's findings by its code. In English, ok is false.
func Finding(code, subject string) (detail, fix string, ok bool) {
	if !Japanese() {
		return "", "", false
	}
	found, ok := japaneseFindings()[code]
	fill := strings.NewReplacer("{subject}", subject).Replace
	return fill(found.Detail), fill(found.Fix), ok
}

var japanesePurposes = sync.OnceValue(func() (purposes map[string]string) {
	_ = json.Unmarshal(assets.ToolsJapanese, &purposes)
	return purposes
})

// Purpose translates what a built-in tool says it is for.
func Purpose(tool, english string) string {
	if translated, ok := japanesePurposes()[tool]; ok && Japanese() {
		return translated
	}
	return english
}

// japaneseArguments holds a label and perhaps a hint, by "tool.argument" or, for every other tool, by "argument".
var japaneseArguments = sync.OnceValue(func() (arguments map[string][2]string) {
	_ = json.Unmarshal(assets.ArgumentsJapanese, &arguments)
	return arguments
})

// Argument words an argument of a built-in tool. In English, where the schema does that, ok is false.
func Argument(tool, name string) (label, hint string, ok bool) {
	if !Japanese() {
		return "", "", false
	}
	words, ok := japaneseArguments()[tool+"."+name]
	if !ok {
		words, ok = japaneseArguments()[name]
	}
	return words[0], words[1], ok
}

// ToolkitTexts returns Fyne's own texts in the current language, as JSON.
func ToolkitTexts() []byte {
	if Japanese() {
		return assets.ToolkitJapanese
	}
	var texts map[string]string
	_ = json.Unmarshal(assets.ToolkitJapanese, &texts)
	for english := range texts {
		texts[english] = english
	}
	texts["file.name"], texts["file.parent"] = "Name", "Parent"
	encoded, _ := json.Marshal(texts)
	return encoded
}

// Number writes a count with thousands separators, which both languages use.
func Number(count int) string {
	digits := strconv.Itoa(count)
	for end := len(digits) - 3; end > 0 && digits[end-1] != '-'; end -= 3 {
		digits = digits[:end] + "," + digits[end:]
	}
	return digits
}
