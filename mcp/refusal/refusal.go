// Package refusal is the error for a call that the user's settings or answer stopped.
//
// A model reads these messages, so none names a command or variable that would lift the refusal.
package refusal

import "errors"

// Reason says what stopped a call. The activity log stores it.
type Reason string

// The reasons.
const (
	Off         Reason = "off"
	NoSpace     Reason = "no_space"
	Hidden      Reason = "hidden"
	ReadOnly    Reason = "read_only"
	ToolOff     Reason = "tool_off"
	UnknownTool Reason = "unknown_tool"
	NoLog       Reason = "no_log"
	OtherDemo   Reason = "demo"
	CannotUndo  Reason = "cannot_undo"
	// Origin is a script's request to a server that the user has not allowed.
	Origin Reason = "origin"

	Denied   Reason = "denied"
	NoApp    Reason = "no_app"
	NoAnswer Reason = "no_answer"
	// Waiting is a change that is stored until the user answers.
	Waiting Reason = "waiting"
)

// IsDenial reports whether the call needed the user's approval and did not get it.
func (r Reason) IsDenial() bool { return r == Denied || r == NoApp || r == NoAnswer }

// Error is a refused call.
type Error struct {
	Reason  Reason
	Message string
}

func (e *Error) Error() string { return e.Message }

// New returns a refusal.
func New(reason Reason, message string) error { return &Error{Reason: reason, Message: message} }

// ReasonOf returns the reason of the refusal in an error's chain, or "".
func ReasonOf(err error) Reason {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused.Reason
	}
	return ""
}

// ErrOff is the answer to every call while the switch is off.
var ErrOff = New(Off, "The Backlog server is switched off. The user can switch it on in the backlog-mcp app.")

// NotWritable refuses a change to something that is read-only, such as "Project APP".
func NotWritable(what string) error {
	return New(ReadOnly, what+" is read-only here, so nothing was changed. "+
		"The user can allow changes under Settings in the backlog-mcp app.")
}
