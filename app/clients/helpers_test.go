package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	testToken = "TOKEN7Q2X9V4M1K8R5T3W6Y0Z"
	testKey   = "nulabKey0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRST"
)

var (
	stdio = Entry{Command: "/opt/backlog/backlog-mcp", Port: 8765}
	http  = Entry{Command: stdio.Command, HTTP: true, Port: 8765, Token: testToken}
)

func fakeSystem(goos, home string, variables map[string]string) system {
	return system{os: goos, home: home, getenv: func(name string) string { return variables[name] }}
}

func clientOn(t testing.TB, s system, id string) Client {
	t.Helper()
	for _, c := range allOn(s) {
		if c.ID == id {
			return c
		}
	}
	t.Fatalf("no client %q", id)
	return Client{}
}

// clientWith gives a client in a home of its own, whose config file holds text.
func clientWith(t testing.TB, id, text string) Client {
	t.Helper()
	c := clientOn(t, fakeSystem("linux", t.TempDir(), nil), id)
	write(t, c.Path(), text)
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

// applied takes a plan's results directly: applied(t)(c.PlanAdd(e)).
func applied(t testing.TB) func(Edit, error) Edit {
	return func(edit Edit, err error) Edit {
		t.Helper()
		must(t, err)
		must(t, edit.Apply())
		return edit
	}
}

func wantFile(t testing.TB, path, want string) {
	t.Helper()
	if got := read(t, path); got != want {
		t.Errorf("the file holds\n%s\nwant\n%s\n%q", got, want, got)
	}
}

func wantParts(t testing.TB, text string, present bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != present {
			t.Errorf("holds %q: want %v in\n%s", part, present, text)
		}
	}
}
