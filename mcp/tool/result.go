package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

// Result is a call's answer, whichever way the call came in.
type Result struct {
	// ID is the call's id in the activity log.
	ID      string
	Text    string
	IsError bool
	// Structured is whether Text, a JSON object, goes as structuredContent too.
	Structured bool
	Image      *Image
	// Console is what a custom tool printed.
	Console []string
	// Err is the cause of IsError.
	Err error
}

// Text is a tool's value that is sent as it is, not as JSON.
type Text string

// Image is a tool's value that is shown as a picture, with About as its text.
type Image struct {
	About    any
	MIMEType string
	Data     []byte
}

// RefusalError is a call that the user's settings or answer stopped.
type RefusalError struct {
	Outcome activity.Outcome
	// Reason is the code that the log shows.
	Reason, Message string
}

func (r *RefusalError) Error() string { return r.Message }

func refuse(reason, message string) *RefusalError {
	return &RefusalError{Outcome: activity.Refused, Reason: reason, Message: message}
}

// ErrOff is the answer to every call while the switch is off.
var ErrOff error = &RefusalError{activity.Refused, "off",
	"The Backlog server is switched off. The user can switch it on from the backlog-mcp tray icon, or with `backlog-mcp on`."}

// render turns a tool's value into the text that the model gets. An error
// that comes with a Report keeps the report, which says what was done.
func render(tool Tool, value any, err error) Result {
	if report, ok := value.(Report); err != nil && (!ok || len(report.Items) < 2) {
		text := err.Error()
		if !Fits(text) {
			text = FullBudget().TakeText(text) + "…"
		}
		return Result{Text: text, IsError: true, Err: err}
	}
	result := Result{IsError: err != nil, Err: err}
	if image, ok := value.(Image); ok {
		result.Image, value = &image, image.About
	}
	if text, ok := value.(Text); ok {
		result.Text = string(text)
	} else {
		encoded, err := Encode(value)
		if err != nil {
			return render(tool, nil, err)
		}
		result.Text = string(encoded)
		result.Structured = tool.Structured && encoded[0] == '{'
	}
	if !Fits(result.Text) {
		result.Text, result.Structured = cutToFit(result.Text), false
	}
	return result
}

// cutToFit is the last resort, for results that do not page themselves.
func cutToFit(text string) string {
	return string(mustEncode(struct {
		Truncated string `json:"truncated"`
		Start     string `json:"start"`
	}{"The result is too large, and only its start is shown. Ask for less at once to get the rest.", FullBudget().TakeText(text)}))
}

// outcomeOf words an error for the log, which holds no text from Backlog.
func outcomeOf(err error) (outcome activity.Outcome, reason string) {
	if refusal, ok := errors.AsType[*RefusalError](err); ok {
		return refusal.Outcome, refusal.Reason
	}
	failure, fromBacklog := errors.AsType[*backlog.Error](err)
	switch {
	case err == nil:
		return activity.OK, ""
	case fromBacklog && failure.MayHaveHappened:
		return activity.Error, "outcome_unknown"
	case errors.Is(err, context.Canceled):
		return activity.Cancelled, ""
	case fromBacklog && failure.Kind == backlog.Hidden:
		return activity.Refused, string(failure.Kind)
	case fromBacklog:
		return activity.Error, cmp.Or(failure.Fault, string(failure.Kind))
	case errors.Is(err, context.DeadlineExceeded):
		return activity.Error, string(backlog.Timeout)
	case errors.Is(err, settings.ErrKeychain):
		return activity.Error, "keychain"
	case errors.Is(err, settings.ErrNoKey):
		return activity.Error, "no_key"
	case errors.Is(err, settings.ErrUnreadable):
		return activity.Error, "settings"
	}
	return activity.Error, "failed"
}

// Encode returns value as compact JSON, with <, > and & left as they are.
func Encode(value any) (json.RawMessage, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

// mustEncode is for our own types, which always encode.
func mustEncode(value any) json.RawMessage {
	encoded, err := Encode(value)
	if err != nil {
		panic(fmt.Sprintf("encoding %T: %v", value, err))
	}
	return encoded
}
