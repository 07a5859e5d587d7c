package mcp

import (
	"encoding/json"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	protocol "github.com/mark3labs/mcp-go/mcp"
)

// stdioSession is the client of a stdio server as the library sees it, and writes everything that the client is sent.
type stdioSession struct {
	notifications chan protocol.JSONRPCNotification
	replies       chan protocol.JSONRPCMessage
	// wantsEveryChange is set by initialize. Protocol 2026-07-28 has no such request, and its clients subscribe.
	wantsEveryChange atomic.Bool

	// subscriptions are the requests that asked for changes of the tool list. Only writeTo uses them.
	subscriptions []protocol.RequestId
	isOpen        func(protocol.RequestId) bool

	mu           sync.Mutex
	info         protocol.Implementation
	capabilities protocol.ClientCapabilities
}

func newStdioSession(isOpen func(protocol.RequestId) bool) *stdioSession {
	return &stdioSession{
		notifications: make(chan protocol.JSONRPCNotification, 100),
		replies:       make(chan protocol.JSONRPCMessage, maxRunningCalls),
		isOpen:        isOpen,
	}
}

func (s *stdioSession) reply(message protocol.JSONRPCMessage) {
	if message != nil {
		s.replies <- message
	}
}

// writeTo writes until the replies are closed. It calls gone if the client no longer reads.
func (s *stdioSession) writeTo(out io.Writer, gone func()) {
	write := func(message any) {
		line, err := json.Marshal(message)
		if err != nil {
			slog.Error("a message cannot be encoded", "cause", err)
			return
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			gone()
		}
	}
	for {
		select {
		case notification := <-s.notifications:
			s.deliver(notification, write)
		case reply, more := <-s.replies:
			// A request's notifications go before its reply.
			for len(s.notifications) > 0 {
				s.deliver(<-s.notifications, write)
			}
			if !more {
				return
			}
			write(reply)
		}
	}
}

// deliver writes a notification as often as the client has asked for it.
func (s *stdioSession) deliver(notification protocol.JSONRPCNotification, write func(any)) {
	switch notification.Method {
	case protocol.MethodNotificationToolsListChanged:
		if s.wantsEveryChange.Load() {
			write(notification)
		}
		s.subscriptions = slices.DeleteFunc(s.subscriptions, func(id protocol.RequestId) bool { return !s.isOpen(id) })
		for _, id := range s.subscriptions {
			notification.Params.Meta = map[string]any{protocol.MetaKeySubscriptionID: id}
			write(notification)
		}
	case protocol.MethodNotificationSubscriptionsAcknowledged:
		// A subscription begins with its acknowledgement, so that nothing can come before that.
		granted, _ := notification.Params.AdditionalFields["notifications"].(protocol.SubscriptionFilter)
		id := protocol.NewRequestId(notification.Params.Meta[protocol.MetaKeySubscriptionID])
		s.subscriptions = slices.DeleteFunc(s.subscriptions, func(earlier protocol.RequestId) bool { return earlier == id })
		if granted.ToolsListChanged {
			s.subscriptions = append(s.subscriptions, id)
		}
		write(notification)
	default:
		write(notification)
	}
}

func (s *stdioSession) SessionID() string { return "stdio" }

func (s *stdioSession) Initialize() {}

// Initialized lets every notification reach deliver, which decides who gets it.
func (s *stdioSession) Initialized() bool { return true }

func (s *stdioSession) NotificationChannel() chan<- protocol.JSONRPCNotification {
	return s.notifications
}

func (s *stdioSession) GetClientInfo() protocol.Implementation {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.info
}

func (s *stdioSession) SetClientInfo(info protocol.Implementation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.info = info
}

func (s *stdioSession) GetClientCapabilities() protocol.ClientCapabilities {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.capabilities
}

func (s *stdioSession) SetClientCapabilities(capabilities protocol.ClientCapabilities) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.capabilities = capabilities
}
