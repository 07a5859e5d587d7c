package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"backlog-mcp/internal/safe"
	"backlog-mcp/mcp/pipeline"
)

const (
	// maxMessageBytes is above tool.MaxArgumentBytes, so that a call that is
	// merely large gets a tool error that its client can match to it.
	maxMessageBytes = 8 << 20
	// Calls wait on Backlog or on the user, so many may run at once.
	maxRunningCalls = 32
	// With this many calls running or waiting their turn, no more input is read until one ends.
	maxOpenCalls = 1000
)

var errMessageTooLarge = fmt.Errorf("The message is over the limit of %d MB.", maxMessageBytes>>20)

// ServeStdio serves one client until ctx ends, or until its input ends and every request has its answer.
// Only JSON-RPC is written to out.
//
// The library's own stdio server is not used: it cancels running calls at the end of the input,
// and sends list_changed to clients of protocol 2026-07-28 that did not subscribe.
func (s *Server) ServeStdio(ctx context.Context, filter pipeline.Filter, in io.Reader, out io.Writer) error {
	if err := s.host.Pipeline.CheckFilter(filter); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(withConnection(ctx, connection{transport: "stdio", filter: filter}))
	defer stop()
	safe.Go(func() { s.announceChanges(ctx, filter) })
	return serveLines(ctx, s.library, in, out)
}

// conversation is the requests of one stdio client.
type conversation struct {
	library *server.MCPServer
	session *stdioSession
	// open and running count calls, by holding one value for each.
	open, running chan struct{}
	// requests end by themselves. Subscriptions last until they are cancelled.
	requests, subscriptions safe.Group

	mu      sync.Mutex
	cancels map[string]context.CancelFunc // by request id; nil once cancelled, until the request has ended
}

func serveLines(ctx context.Context, library *server.MCPServer, in io.Reader, out io.Writer) error {
	c := &conversation{
		library: library,
		open:    make(chan struct{}, maxOpenCalls),
		running: make(chan struct{}, maxRunningCalls),
		cancels: map[string]context.CancelFunc{},
	}
	c.session = newStdioSession(c.isOpen)
	if err := library.RegisterSession(ctx, c.session); err != nil {
		return err
	}
	defer library.UnregisterSession(ctx, c.session.SessionID())
	ctx, stop := context.WithCancel(library.WithContext(ctx, c.session))
	defer stop()

	var writer safe.Group
	writer.Go(func() error {
		c.session.writeTo(out, stop)
		return nil
	})
	err := c.readAll(ctx, in)
	// A request fails only by a panic, which is already logged.
	_ = c.requests.Wait()
	stop()
	_ = c.subscriptions.Wait()
	close(c.session.replies)
	return errors.Join(err, writer.Wait())
}

type inputLine struct {
	text []byte
	err  error
}

func (c *conversation) readAll(ctx context.Context, in io.Reader) error {
	// A read cannot be interrupted, so it has a goroutine of its own.
	lines := make(chan inputLine)
	safe.Go(func() {
		source := bufio.NewReaderSize(in, 64<<10)
		for more := true; more && ctx.Err() == nil; {
			text, err := readLine(source)
			more = err == nil || errors.Is(err, errMessageTooLarge)
			select {
			case lines <- inputLine{text, err}:
			case <-ctx.Done():
			}
		}
	})
	for {
		select {
		case <-ctx.Done():
			return nil
		case line := <-lines:
			c.receive(ctx, line.text)
			switch {
			case errors.Is(line.err, errMessageTooLarge):
				c.refuse(protocol.NewRequestId(nil), line.err.Error())
			case errors.Is(line.err, io.EOF):
				return nil
			case line.err != nil:
				return line.err
			}
		}
	}
}

// readLine passes over a line that is too large without holding it in memory.
func readLine(source *bufio.Reader) (line []byte, err error) {
	size := 0
	for {
		part, err := source.ReadSlice('\n')
		size += len(part)
		if size <= maxMessageBytes {
			line = append(line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case size > maxMessageBytes:
			return nil, errMessageTooLarge
		default:
			// PowerShell starts what it pipes with a byte order mark.
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), err
		}
	}
}

func (c *conversation) receive(ctx context.Context, line []byte) {
	if len(line) == 0 {
		return
	}
	var message struct {
		ID     protocol.RequestId `json:"id"`
		Method protocol.MCPMethod `json:"method"`
		Params struct {
			RequestID protocol.RequestId `json:"requestId"`
		} `json:"params"`
	}
	// The library answers what cannot be read.
	_ = json.Unmarshal(line, &message)
	answer := func(ctx context.Context) protocol.JSONRPCMessage { return c.library.HandleMessage(ctx, line) }

	switch {
	case message.Method == protocol.MethodNotificationCancelled && message.ID.IsNil():
		c.cancel(message.Params.RequestID)
	case message.Method == protocol.MethodInitialize:
		// It is answered before the next line is read, since later requests need the client's name.
		c.session.reply(answer(ctx))
		c.session.wantsEveryChange.Store(true)
	case message.ID.IsNil():
		c.session.reply(answer(ctx))
	case message.Method == protocol.MethodSubscriptionsListen:
		c.start(ctx, &c.subscriptions, message.ID, answer)
	case message.Method == protocol.MethodToolsCall:
		c.startCall(ctx, message.ID, answer)
	default:
		c.start(ctx, &c.requests, message.ID, answer)
	}
}

type answerFunc func(context.Context) protocol.JSONRPCMessage

// startCall is start for a tool call, which waits for its turn.
func (c *conversation) startCall(ctx context.Context, id protocol.RequestId, answer answerFunc) {
	c.open <- struct{}{}
	started := c.start(ctx, &c.requests, id, func(ctx context.Context) protocol.JSONRPCMessage {
		defer func() { <-c.open }()
		c.running <- struct{}{}
		defer func() { <-c.running }()
		return answer(ctx)
	})
	if !started {
		<-c.open
	}
}

// start answers a request in a goroutine of the group. A request that the client cancels gets no reply.
func (c *conversation) start(ctx context.Context, group *safe.Group, id protocol.RequestId, answer answerFunc) bool {
	ctx, cancel := context.WithCancel(ctx)
	if !c.remember(id, cancel) {
		cancel()
		c.refuse(id, "A request with this id is still running.")
		return false
	}
	group.Go(func() error {
		defer cancel()
		var reply protocol.JSONRPCMessage
		err := safe.Do(func() error {
			reply = answer(ctx)
			return nil
		})
		if err != nil {
			reply = protocol.NewJSONRPCError(id, protocol.INTERNAL_ERROR, err.Error(), nil)
		}
		wanted := c.isOpen(id)
		c.forget(id)
		if wanted {
			c.session.reply(reply)
		}
		return nil
	})
	return true
}

func (c *conversation) refuse(id protocol.RequestId, reason string) {
	c.session.reply(protocol.NewJSONRPCError(id, protocol.INVALID_REQUEST, reason, nil))
}

// remember reports false if the id is in use.
func (c *conversation) remember(id protocol.RequestId, cancel context.CancelFunc) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, inUse := c.cancels[id.String()]; inUse {
		return false
	}
	c.cancels[id.String()] = cancel
	return true
}

func (c *conversation) isOpen(id protocol.RequestId) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cancels[id.String()] != nil
}

func (c *conversation) forget(id protocol.RequestId) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.cancels, id.String())
}

func (c *conversation) cancel(id protocol.RequestId) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.cancels[id.String()]; cancel != nil {
		cancel()
		c.cancels[id.String()] = nil
	}
}
