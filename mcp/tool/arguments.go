package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog"
)

const (
	// MaxArgumentBytes caps the arguments of one call.
	MaxArgumentBytes = 4 << 20
	spaceArgument    = "space"
)

// Arguments is a call's JSON, with numbers kept as json.Number.
type Arguments map[string]any

// BadInput returns an error about what the model passed.
func BadInput(format string, args ...any) error {
	return backlog.Errorf(backlog.BadInput, format, args...)
}

// ParseArguments reads a call's JSON, which may be empty.
func ParseArguments(raw json.RawMessage) (Arguments, error) {
	if len(raw) > MaxArgumentBytes {
		return nil, BadInput("The arguments are over the limit of %d MB. Split the work into several calls.", MaxArgumentBytes>>20)
	}
	if len(bytes.TrimSpace(raw)) == 0 {
		return Arguments{}, nil
	}
	value, err := parseJSON(raw)
	if err != nil {
		return nil, BadInput("The arguments are not valid JSON: %v.", err)
	}
	if isPlaceholder(value) {
		return Arguments{}, nil
	}
	given, ok := unquoted(value).(map[string]any)
	if !ok {
		return nil, BadInput(`The arguments must be a JSON object, such as {"issue":"APP-1"}.`)
	}
	// Gemini CLI adds this to every tool.
	delete(given, "wait_for_previous")
	return given, nil
}

// TakeSpace removes and returns the argument that picks one of several spaces.
func (a Arguments) TakeSpace() string {
	named := a[spaceArgument]
	delete(a, spaceArgument)
	if isPlaceholder(named) {
		return ""
	}
	return fmt.Sprint(named)
}

func parseJSON(raw []byte) (value any, err error) {
	// A Decoder alone would accept text after the value.
	if err := json.Unmarshal(raw, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

// unquoted opens a list or object that a model sent inside a string.
func unquoted(value any) any {
	quoted, _ := value.(string)
	quoted = strings.TrimSpace(quoted)
	if !strings.HasPrefix(quoted, "[") && !strings.HasPrefix(quoted, "{") {
		return value
	}
	parsed, err := parseJSON([]byte(quoted))
	if err != nil {
		return value
	}
	return parsed
}

// isPlaceholder reports whether a value is what a model or client sends for an argument that it has nothing for.
func isPlaceholder(value any) bool {
	switch value := value.(type) {
	case string:
		return value == "" || isNullWord(value)
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !isPlaceholder(item) })
	case map[string]any:
		return len(value) == 0
	}
	return value == nil
}

// isNullWord keeps to lower case, so that "NULL" can still be searched for.
func isNullWord(word string) bool {
	word = strings.TrimSpace(word)
	return word == "null" || word == "undefined"
}
