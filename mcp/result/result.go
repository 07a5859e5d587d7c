// Package result turns what a tool returns into the text that a model gets, within the budget.
package result

import (
	"bytes"
	"encoding/json"
	"fmt"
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
	// Note is sent after Text. It is separate because Text may have to match a custom tool's output schema.
	Note string
	// Unfinished is the id of a batch that goes on in the background.
	Unfinished string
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

// Noted is a tool's value with a Note.
type Noted struct {
	Value any
	Note  string
}

// Partial is a value that may still be sent when it comes with an error, since it says what was done.
type Partial interface{ ExplainsError() bool }

// Render turns a tool's value or error into a result that fits the budget.
func Render(value any, err error) Result {
	if noted, ok := value.(Noted); ok {
		rendered := Render(noted.Value, err)
		rendered.Note = noted.Note
		return rendered
	}
	partial, isPartial := value.(Partial)
	if err != nil && !(isPartial && partial.ExplainsError()) {
		message := err.Error()
		if !Fits(message) {
			message = FullBudget().TakeText(message) + "…"
		}
		return Result{Text: message, IsError: true, Err: err}
	}
	rendered := Result{IsError: err != nil, Err: err}
	if image, ok := value.(Image); ok {
		rendered.Image, value = &image, image.About
	}
	if plain, ok := value.(Text); ok {
		rendered.Text = string(plain)
	} else {
		encoded, err := Encode(value)
		if err != nil {
			return Render(nil, err)
		}
		rendered.Text, rendered.Structured = string(encoded), encoded[0] == '{'
	}
	if !Fits(rendered.Text) {
		rendered.Text, rendered.Structured = cutToFit(rendered.Text), false
	}
	return rendered
}

// cutToFit is the last resort, for results that do not page themselves.
func cutToFit(text string) string {
	return string(MustEncode(struct {
		Truncated string `json:"truncated"`
		Start     string `json:"start"`
	}{"The result is too large, and only its start is shown. Ask for less at once to get the rest.", FullBudget().TakeText(text)}))
}

// Encode returns value as compact JSON, with <, > and & left as they are.
func Encode(value any) (json.RawMessage, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

// MustEncode is for our own types, which always encode.
func MustEncode(value any) json.RawMessage {
	encoded, err := Encode(value)
	if err != nil {
		panic(fmt.Sprintf("encoding %T: %v", value, err))
	}
	return encoded
}
