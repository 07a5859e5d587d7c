package tool

import (
	"bytes"
	"encoding/json"
	"fmt"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/lenient"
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
	value, err := lenient.ParseJSON(raw)
	if err != nil {
		return nil, BadInput("The arguments are not valid JSON: %v.", err)
	}
	if lenient.IsPlaceholder(value) {
		return Arguments{}, nil
	}
	given, ok := lenient.Unquoted(value).(map[string]any)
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
	if lenient.IsPlaceholder(named) {
		return ""
	}
	return fmt.Sprint(named)
}
