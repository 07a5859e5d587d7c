package worker

import (
	"bufio"
	"encoding/json"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

const (
	maxStackBytes  = 64 << 20
	memoryInterval = 5 * time.Millisecond
	// memoryGrace lets the work say where it was, before the process exits.
	memoryGrace = 20 * time.Millisecond
)

// Parent is the child's end of the conversation, for one goroutine. The child
// exits when its parent has gone, so no method needs to report that.
type Parent struct {
	limits  Limits
	pipe    *os.File
	inbox   chan []byte
	onLimit atomic.Pointer[func(error)]
}

// connectToParent waits for the first message, which holds the limits.
func connectToParent() *Parent {
	parent := &Parent{pipe: os.Stdout, inbox: make(chan []byte, 1)}
	// A library that prints must not break the conversation.
	os.Stdout = os.Stderr
	go parent.listen()
	parent.Receive(&parent.limits)

	debug.SetMaxStack(maxStackBytes)
	// Collecting early keeps garbage from counting against the limit.
	debug.SetMemoryLimit(parent.limits.Memory * 3 / 4)
	go parent.watchMemory()
	return parent
}

// Send sends a message as JSON.
func (p *Parent) Send(message any) {
	encoded, err := encode(message)
	if err != nil {
		panic(err)
	}
	p.SendBytes(encoded)
}

// SendBytes sends a message as it is.
func (p *Parent) SendBytes(content []byte) {
	if writeFrame(p.pipe, frameMessage, content) != nil {
		os.Exit(exitParentGone)
	}
}

// Receive waits for the parent's next message, and decodes its JSON.
func (p *Parent) Receive(message any) {
	if json.Unmarshal(p.ReceiveBytes(), message) != nil {
		// Only a parent of another version sends what we cannot decode.
		os.Exit(exitUpgraded)
	}
}

// ReceiveBytes waits for the parent's next message, and returns it as it is.
func (p *Parent) ReceiveBytes() []byte { return <-p.inbox }

// OnLimit sets a function that is called with ErrTimeLimit or ErrMemoryLimit, on
// another goroutine, a moment before the process is ended.
func (p *Parent) OnLimit(warn func(limit error)) { p.onLimit.Store(&warn) }

// IsOverMemoryLimit lets work that ended between two regular checks make a last one.
func (p *Parent) IsOverMemoryLimit() bool {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()+samples[1].Value.Uint64() > uint64(p.limits.Memory)
}

// listen ends the process when the pipe closes, so that no child outlives its parent.
func (p *Parent) listen() {
	pipe := bufio.NewReader(os.Stdin)
	for {
		kind, content, err := readFrame(pipe, maxFrameBytes)
		switch {
		case err != nil:
			os.Exit(exitParentGone)
		case kind == frameTimeUp:
			p.warn(ErrTimeLimit)
		default:
			p.inbox <- content
		}
	}
}

func (p *Parent) watchMemory() {
	for !p.IsOverMemoryLimit() {
		time.Sleep(memoryInterval)
	}
	if p.warn(ErrMemoryLimit) {
		time.Sleep(memoryGrace)
	}
	os.Exit(exitOutOfMemory)
}

func (p *Parent) warn(limit error) (warned bool) {
	warn := p.onLimit.Load()
	if warn != nil {
		(*warn)(limit)
	}
	return warn != nil
}
