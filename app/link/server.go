package link

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"backlog-mcp/app/place"
)

// Tray is what the tray does for the others. Its functions are called on goroutines of their own.
type Tray struct {
	Open    func(place.Place)
	Leaving func(Farewell)
	Copy    func(text string) error
	Recheck func()
	Quit    func()
	// Demo answers for the app's demo space.
	Demo http.Handler
}

// Server is the tray's end of the socket.
type Server struct {
	home string
	web  *http.Server

	mu      sync.Mutex
	status  Status
	changed chan struct{} // closed and replaced at each change
}

// Serve answers for a home folder until Close. The caller must hold the app's lock.
func Serve(home string, tray Tray) (*Server, error) {
	socket, err := bind(home)
	if err != nil {
		return nil, fmt.Errorf("cannot listen in %s: %w", runDir(home), err)
	}
	s := &Server{home: home, changed: make(chan struct{})}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /status", s.streamStatus)
	routes.Handle("POST /open", receive(tray.Open))
	routes.Handle("POST /leaving", receive(tray.Leaving))
	routes.Handle("POST /copy", attempt(tray.Copy))
	routes.Handle("POST /recheck", receive(func(struct{}) { tray.Recheck() }))
	routes.Handle("POST /quit", receive(func(struct{}) { tray.Quit() }))
	routes.Handle(demoPath+"/", http.StripPrefix(demoPath, tray.Demo))
	s.web = &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = s.web.Serve(socket) }() // it ends with Close
	return s, nil
}

// Close ends every connection, which tells the window to quit.
func (s *Server) Close() error { return errors.Join(s.web.Close(), removeSocket(s.home)) }

// Publish tells the window of a new status.
func (s *Server) Publish(status Status) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if status != s.status {
		close(s.changed)
		s.status, s.changed = status, make(chan struct{})
	}
}

func (s *Server) streamStatus(w http.ResponseWriter, r *http.Request) {
	for {
		s.mu.Lock()
		status, changed := s.status, s.changed
		s.mu.Unlock()
		if json.NewEncoder(w).Encode(status) != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}

func receive[Message any](handle func(Message)) http.HandlerFunc {
	return attempt(func(message Message) error {
		handle(message)
		return nil
	})
}

func attempt[Message any](handle func(Message) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var message Message
		if err := json.NewDecoder(r.Body).Decode(&message); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		if err := handle(message); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}
}

func bind(home string) (*net.UnixListener, error) {
	dir := runDir(home)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	// The folder's mode is what keeps other users from the socket.
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, err
	}
	if err := removeSocket(home); err != nil { // left by a tray that was killed
		return nil, err
	}
	socket, err := withAddress(home, func(address string) (*net.UnixListener, error) {
		return net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: address})
	})
	if err != nil {
		return nil, err
	}
	socket.SetUnlinkOnClose(false) // its address may be a link that is gone
	_ = os.Chmod(filepath.Join(dir, socketName), 0o600)
	return socket, nil
}

func removeSocket(home string) error {
	err := os.Remove(filepath.Join(runDir(home), socketName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
