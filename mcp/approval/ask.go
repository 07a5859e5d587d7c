package approval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"time"
)

// Why a change was not approved. In every case nothing may be written.
var (
	ErrDenied   = errors.New("the user denied the change")
	ErrNoApp    = errors.New("the backlog-mcp app is not running, so nobody can approve the change")
	ErrNoAnswer = errors.New("the user did not answer in time")
	ErrTooLarge = errors.New("the change is too large to show for approval; split it into smaller calls")
	ErrVersion  = errors.New("the running backlog-mcp app is another version; restart the app and the AI client")
)

const (
	defaultWait   = 50 * time.Second
	promptReply   = 5 * time.Second // for what needs no user
	maxAnswerSize = 4 << 10
)

// Ask returns nil once the user allows the request. It returns ErrNoAnswer at
// the request's or ctx's deadline, and ctx's error if that is cancelled.
func Ask(ctx context.Context, home string, request Request) error {
	if request.Deadline.IsZero() {
		request.Deadline = time.Now().Add(defaultWait)
	}
	ctx, cancel := context.WithDeadline(ctx, request.Deadline)
	defer cancel()
	request.Deadline, _ = ctx.Deadline()

	reply, err := exchange(ctx, home, question{Request: &request})
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case !time.Now().Before(request.Deadline):
		return ErrNoAnswer
	case err != nil:
		return err
	case !reply.Allowed:
		return ErrDenied
	}
	return nil
}

// Raise asks the running app to show its window.
func Raise(home string) error {
	ctx, cancel := context.WithTimeout(context.Background(), promptReply)
	defer cancel()
	_, err := exchange(ctx, home, question{Raise: true})
	if err != nil && ctx.Err() != nil {
		return errors.New("the running backlog-mcp app does not respond; end it and start it again")
	}
	return err
}

// Running reports whether an app is listening for home.
func Running(home string) bool {
	ctx, cancel := context.WithTimeout(context.Background(), promptReply)
	defer cancel()
	conn, err := dial(ctx, home)
	if err != nil {
		return false
	}
	_ = conn.Close()
	return true
}

func dial(ctx context.Context, home string) (net.Conn, error) {
	conn, err := withAddress(home, func(address string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", address)
	})
	if err != nil && !errors.Is(err, errPathTooLong) {
		return nil, ErrNoApp
	}
	return conn, err
}

func exchange(ctx context.Context, home string, q question) (answer, error) {
	q.Version = protocolVersion
	data, err := json.Marshal(q)
	if err != nil {
		return answer{}, fmt.Errorf("encode the request for approval: %w", err)
	}
	if len(data) > MaxRequestSize {
		return answer{}, ErrTooLarge
	}
	conn, err := dial(ctx, home)
	if err != nil {
		return answer{}, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	var reply answer
	if _, err = conn.Write(data); err == nil {
		err = json.NewDecoder(io.LimitReader(conn, maxAnswerSize)).Decode(&reply)
	}
	if err != nil { // the app quit or died before it answered
		return answer{}, ErrNoApp
	}
	if reply.Version != protocolVersion {
		return answer{}, ErrVersion
	}
	return reply, nil
}
