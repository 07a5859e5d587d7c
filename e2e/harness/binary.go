// Package harness drives the built program from tests: its command line, its
// MCP transports, and its window on a private desktop. Whatever it starts, it
// ends with the test, and nothing reaches the developer's own settings or keychain.
package harness

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// Version is what the built binaries report.
const Version = "0.0.0-e2e"

// Patience bounds every wait. It is long because only a failing test uses it up.
const Patience = 90 * time.Second

var (
	binaryDir string

	desktopBuild  = buildOnce("desktop")
	headlessBuild = buildOnce("headless", "-tags", "headless")
	raceBuild     = buildOnce("race", "-tags", "headless", "-race")
)

// Main is the TestMain of a package that uses the harness.
func Main(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "backlog-mcp-e2e"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(binaryDir) }()
	m.Run()
}

// Binary returns the desktop build, made once per test run.
func Binary(t testing.TB) string { t.Helper(); return built(t, desktopBuild) }

// HeadlessBinary returns the build without the window.
func HeadlessBinary(t testing.TB) string { t.Helper(); return built(t, headlessBuild) }

// RaceBinary returns the headless build with the race detector.
func RaceBinary(t testing.TB) string { t.Helper(); return built(t, raceBuild) }

func built(t testing.TB, build func() (string, error)) string {
	t.Helper()
	if binaryDir == "" {
		t.Fatal("this package's TestMain must call harness.Main")
	}
	path, err := build()
	must(t, err)
	return path
}

func buildOnce(name string, flags ...string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		path := filepath.Join(binaryDir, name, "backlog-mcp")
		if runtime.GOOS == "windows" {
			path += ".exe"
		}
		args := append([]string{"build", "-o", path, "-ldflags", "-s -w -X main.version=" + Version}, flags...)
		build := exec.Command("go", append(args, ".")...)
		build.Dir = Root()
		if output, err := build.CombinedOutput(); err != nil {
			return "", fmt.Errorf("build the %s binary: %w\n%s", name, err, output)
		}
		noteSources()
		return path, nil
	})
}

// noteSources lists the source folders. That makes them inputs of the test,
// so `go test` does not show a cached result for a program that has changed.
func noteSources() {
	_ = filepath.WalkDir(Root(), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules") {
			return filepath.SkipDir
		}
		return nil
	})
}

// Root returns the top folder of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..")
}

// Missing ends a test that lacks a system part: a skip on a developer's
// machine, and a failure under CI, where a skip would hide it.
func Missing(t testing.TB, part, remedy string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing: %s", part, remedy)
	}
	t.Skipf("%s is missing: %s", part, remedy)
}

// Need returns the path of a program that the named Debian package provides.
func Need(t testing.TB, program, debianPackage string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program, "run `make test`, or install the package "+debianPackage)
	}
	return path
}

// Node returns the path of Node.js.
func Node(t testing.TB) string {
	t.Helper()
	path, err := exec.Command("bash", filepath.Join(Root(), "scripts", "tool"), "--find", "node").Output()
	if err != nil {
		Missing(t, "Node.js", "run `scripts/tool node`")
	}
	return strings.TrimSpace(string(path))
}

// Eventually waits until done reports true, and fails the test if it never does.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	if !poll(done) {
		t.Fatalf("gave up waiting for %s", what)
	}
}

func poll(done func() bool) bool {
	for deadline := time.Now().Add(Patience); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
