package tool

import "backlog-mcp/backlog/text"

// Flag is an optional yes or no. It is a string in the schema, because some clients send
// false for every boolean that the model left out. true and false are accepted too.
type Flag string

// The values of a Flag. Its zero value means that it was not given.
const (
	Yes Flag = "yes"
	No  Flag = "no"
)

// Bool returns the flag's value, or nil if it was not given.
func (f Flag) Bool() *bool {
	if f == "" {
		return nil
	}
	return new(f == Yes)
}

func parseFlag(typed string) (flag Flag, ok bool) {
	switch text.Fold(typed) {
	case "yes", "y", "true", "on", "1", "はい":
		return Yes, true
	case "no", "n", "false", "off", "0", "いいえ":
		return No, true
	}
	return "", false
}
