// Package lenient reads arguments as models really send them. Built-in and
// custom tools both use it, so that they forgive the same things.
package lenient

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog/text"
)

// ParseJSON keeps numbers as json.Number, which is the form that this package's functions take.
func ParseJSON(raw []byte) (value any, err error) {
	// A Decoder alone would accept text after the value.
	if err := json.Unmarshal(raw, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// Unquoted opens a list or object that a model sent inside a string.
func Unquoted(value any) any {
	quoted, _ := value.(string)
	quoted = strings.TrimSpace(quoted)
	if !strings.HasPrefix(quoted, "[") && !strings.HasPrefix(quoted, "{") {
		return value
	}
	parsed, err := ParseJSON([]byte(quoted))
	if err != nil {
		return value
	}
	return parsed
}

// IsPlaceholder reports whether a value is what a model or client sends for an argument that it has nothing for.
func IsPlaceholder(value any) bool {
	switch value := value.(type) {
	case string:
		return value == "" || IsNullWord(value)
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !IsPlaceholder(item) })
	case map[string]any:
		return len(value) == 0
	}
	return value == nil
}

// IsNullWord keeps to lower case, so that "NULL" can still be searched for.
func IsNullWord(word string) bool {
	word = strings.TrimSpace(word)
	return word == "null" || word == "undefined"
}

// Scalar returns a string, number or boolean as text, also when it comes as a list of one.
func Scalar(value any) (typed string, ok bool) {
	if list, isList := value.([]any); isList && len(list) == 1 {
		value = list[0]
	}
	switch value.(type) {
	case string, json.Number, bool:
		return fmt.Sprint(value), true
	}
	return "", false
}

// Bool reads a yes or a no.
func Bool(typed string) (truth, ok bool) {
	switch text.Fold(typed) {
	case "yes", "y", "true", "on", "1", "はい":
		return true, true
	case "no", "n", "false", "off", "0", "いいえ":
		return false, true
	}
	return false, false
}

// Number reads a number in any width.
func Number(typed string) (number float64, ok bool) {
	// Past this, a float64 no longer holds every whole number.
	const largest = 1 << 53
	number, err := strconv.ParseFloat(text.Tidy(typed), 64)
	return number, err == nil && math.Abs(number) < largest
}
