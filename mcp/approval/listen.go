package approval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// ErrAlreadyRunning means that another app holds this home folder.
var ErrAlreadyRunning = errors.New("backlog-mcp is already running")

const (
	questionTimeout = 30 * time.Second
	retryDelay      = 20 * time.Millisecond
)

// Handler is the app's side. Both functions may be called from several goroutines at once.
type Handler struct {
	// Decide asks the user. Its ctx ends when the asker leaves, the deadline
	// passes or the listener closes; what it returns then is ignored.
	Decide func(ctx context.Context, request Request) Decision
	// Raise shows the window.
	Raise func()
}

// Listener answers for one home folder until it is closed.
type Listener struct {
	handler Handler
	grants  grants
	close   func() error
}

// Listen makes this process the app of home. After ErrAlreadyRunning, Raise reaches the one that is.
func Listen(home string, handler Handler) (*Listener, error) {
	lock, err := claim(home)
	if errors.Is(err, ErrAlreadyRunning) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", runDir(home), err)
	}
	socket, err := bind(home)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot listen for approvals in %s: %w", runDir(home), err), lock.Unlock())
	}
	ctx, cancel := context.WithCancel(context.Background())
	l := &Listener{handler: handler}
	l.close = sync.OnceValue(func() error {
		cancel()
		return errors.Join(socket.Close(), removeSocket(home), lock.Unlock())
	})
	go l.accept(ctx, socket)
	return l, nil
}

// Close tells every waiting asker that the app has gone, and frees the home
// folder. It does not wait for Decide, so the UI thread may call it.
func (l *Listener) Close() error { return l.close() }

// RevokeGrants ends every AllowForAWhile.
func (l *Listener) RevokeGrants() { l.grants.revoke() }

// claim takes the lock, which the system frees however its holder ends. A
// holder that does not answer is just starting or quitting, and is waited for.
func claim(home string) (*flock.Flock, error) {
	dir := runDir(home)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// The folder's mode is what keeps other users from the socket.
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "app.lock"))
	for deadline := time.Now().Add(promptReply); ; time.Sleep(retryDelay) {
		if held, err := lock.TryLock(); held || err != nil {
			return lock, err
		}
		if Running(home) || time.Now().After(deadline) {
			return nil, ErrAlreadyRunning
		}
	}
}

func bind(home string) (*net.UnixListener, error) {
	if err := removeSocket(home); err != nil { // left by an app that was killed
		return nil, err
	}
	socket, err := withAddress(home, func(address string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: address})
	})
	if err != nil {
		return nil, err
	}
	socket.SetUnlinkOnClose(false) // its address may be a link that is gone
	_ = os.Chmod(filepath.Join(runDir(home), socketName), 0o600)
	return socket, nil
}

func removeSocket(home string) error {
	if err := os.Remove(filepath.Join(runDir(home), socketName)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (l *Listener) accept(ctx context.Context, socket net.Listener) {
	for ctx.Err() == nil {
		conn, err := socket.Accept()
		if err != nil { // closed, or out of file handles for now
			time.Sleep(retryDelay)
			continue
		}
		go l.serve(ctx, conn)
	}
}

func (l *Listener) serve(ctx context.Context, conn net.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })

	var q question
	_ = conn.SetReadDeadline(time.Now().Add(questionTimeout))
	if json.NewDecoder(io.LimitReader(conn, MaxRequestSize)).Decode(&q) != nil {
		return
	}
	_ = conn.SetReadDeadline(time.Time{})
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		cancel()
	}()

	reply := answer{Version: protocolVersion}
	switch {
	case q.Raise: // any version may
		if l.handler.Raise != nil {
			l.handler.Raise()
		}
	case q.Version == protocolVersion && q.Request != nil:
		var err error
		if reply.Allowed, err = l.decide(ctx, *q.Request); err != nil {
			return
		}
	}
	_ = json.NewEncoder(conn).Encode(reply) // an asker that has gone needs no answer
}

func (l *Listener) decide(ctx context.Context, request Request) (allowed bool, err error) {
	if l.grants.cover(request) {
		return true, nil
	}
	if l.handler.Decide == nil {
		return false, nil
	}
	// A little after the asker's own deadline, so that it is the one to see the time run out.
	ctx, cancel := context.WithDeadline(ctx, request.Deadline.Add(time.Second))
	defer cancel()
	decision := l.handler.Decide(ctx, request)
	if err := ctx.Err(); err != nil {
		return false, err
	}
	if decision == AllowForAWhile {
		l.grants.add(request)
	}
	return decision == Allow || decision == AllowForAWhile, nil
}
