package bridge

import (
	"context"
	"encoding/json"
	"reflect"

	"backlog-mcp/mcp/result"
)

// finishedRead is a call of a built-in tool, with its value and what the script was given of it.
type finishedRead struct {
	call    toolCall
	value   any
	encoded json.RawMessage
}

func (b *Bridge) read(ctx context.Context, in toolCall) (json.RawMessage, error) {
	value, err := b.call.Invoke(ctx, in.Tool, in.Arguments)
	if err != nil {
		return nil, err
	}
	encoded, err := result.EncodeForScript(value)
	if err != nil {
		return nil, err
	}
	b.lastRead = finishedRead{in, value, encoded}
	if _, isImage := value.(result.Image); isImage {
		b.lastImage = b.lastRead
	}
	return encoded, nil
}

// ForModel returns what the model gets of a script's result. That is the result itself, unless the script
// only passed on a built-in tool's: then it is that tool's own, with its picture or paged to fit.
func (b *Bridge) ForModel(ctx context.Context, returned json.RawMessage) any {
	switch last := b.lastRead; {
	case isSameJSON(b.lastImage.encoded, returned):
		return b.lastImage.value
	case !isSameJSON(last.encoded, returned):
		return returned
	case result.Fits(string(last.encoded)):
		return last.value
	}
	paged, err := b.call.InvokeForModel(ctx, b.lastRead.call.Tool, b.lastRead.call.Arguments)
	if err != nil {
		// The script has succeeded, so its result is better cut than lost.
		return returned
	}
	return paged
}

func isSameJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}
