package settings_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"backlog-mcp/settings"
)

func storeWith(t *testing.T, content string) *settings.Store {
	t.Helper()
	store := settings.Open(t.TempDir())
	if err := os.WriteFile(store.Path(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return store
}

// formatOne is a file as the first release writes it. It must open whole for ever.
const formatOne = `{
  "version": 1,
  "on": false,
  "spaces": [{"url": "https://acme.backlog.jp", "name": "株式会社アクメ", "user": "山田",
    "access": {"level": "ask", "projects": {"12": "hidden", "34": "write"}}}],
  "use_demo": true,
  "demo_access": {"level": "write"},
  "port": 9000,
  "proxy": "proxy.example.com:8080",
  "upload_folders": ["/srv/out"],
  "language": "ja",
  "disabled_tools": ["delete_issue"],
  "disabled_packages": ["old"],
  "client_packages": ["notes"],
  "keychain_revision": 3
}
`

func TestFormatOneOpensWholeHoweverItWasSaved(t *testing.T) {
	want := settings.Settings{
		Version: 1, UseDemo: true, DemoAccess: settings.Access{Level: settings.Write}, Port: 9000, Proxy: "proxy.example.com:8080",
		Spaces: []settings.Space{{URL: "https://acme.backlog.jp", Name: "株式会社アクメ", User: "山田",
			Access: settings.Access{Level: settings.Ask, Projects: map[int64]settings.Level{12: settings.Hidden, 34: settings.Write}}}},
		UploadFolders: []string{"/srv/out"}, Language: "ja", DisabledTools: []string{"delete_issue"},
		DisabledPackages: []string{"old"}, ClientPackages: []string{"notes"}, KeychainRevision: 3,
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(formatOne)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"plain": formatOne, "BOM": "\ufeff" + formatOne, "CRLF": strings.ReplaceAll(formatOne, "\n", "\r\n"), "UTF-16": utf16,
		"comment and comma":   strings.Replace(formatOne, ": 3\n", ": 3, // mine\n", 1),
		"level typed loosely": strings.Replace(formatOne, `"hidden"`, `" Ｈidden"`, 1),
	} {
		store := storeWith(t, content)
		if err := store.Update(func(*settings.Settings) error { return nil }); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		got, err := store.Load()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestDefaultsAreOnAndReadOnly(t *testing.T) {
	got, err := settings.Open(filepath.Join(t.TempDir(), "absent")).Load()
	if err != nil || !got.On || got.Port != settings.DefaultPort || got.DemoAccess.Level != settings.Read {
		t.Errorf("no file: %+v, %v", got, err)
	}
	got, err = storeWith(t, `{"version":1,"spaces":[{"url":"https://a.backlog.jp"}]}`).Load()
	if err != nil || got.Spaces[0].Access.Level != settings.Read {
		t.Errorf("no level: %+v, %v", got, err)
	}
}

func TestUnusableFileIsRefusedAndLeftAlone(t *testing.T) {
	for content, cause := range map[string]string{
		"":                                     "unexpected EOF",
		"{\n\"version\":1,\n\"on\":tru":        "line 3",
		`{"version":2,"novel":1}`:              "newer",
		`{"version":3,"min_reader_version":2}`: "newer",
		`{"version":1,"spaces":[{"url":"u","acess":{"level":"hidden"}}]}`: "acess",
		`{"version":1,"spaces":[{"url":"u","projects":{"1":"hidden"}}]}`:  "projects",
		`{"version":1,"demo_access":{"novel":1}}`:                         "novel",
		`{"on":true}`:                                                                    "version",
		`{"version":1,"port":0}`:                                                         "port",
		"{\"version\":1,\"proxy\":\"\x83\x76\"}":                                         "UTF-8",
		`{"version":1,"spaces":[{"url":"u"},{"url":"u"}]}`:                               "twice",
		`{"version":1,"spaces":[{"url":"u","access":{"level":"all"}}]}`:                  "access level",
		`{"version":1,"spaces":[{"url":"u","access":{"projets":{"1":"hidden"}}}]}`:       "projets",
		`{"version":1,"spaces":[{"url":"u","access":{"projects":{"SECRET":"hidden"}}}]}`: "SECRET",
	} {
		store := storeWith(t, content)
		err := store.Update(func(current *settings.Settings) error { current.On = false; return nil })
		if !errors.Is(err, settings.ErrUnreadable) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want an error about %q", content, err, cause)
		}
		if after, _ := os.ReadFile(store.Path()); string(after) != content {
			t.Errorf("%q became %q", content, after)
		}
	}
}

func TestConcurrentUpdatesAllLandInAnOwnerOnlyFile(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	const writers = 20
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			if err := settings.Open(home).Update(func(current *settings.Settings) error { current.Port++; return nil }); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got, err := settings.Open(home).Load(); err != nil || got.Port != settings.DefaultPort+writers {
		t.Errorf("port %d, %v", got.Port, err)
	}
	for _, path := range []string{home, settings.Open(home).Path()} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
}

func TestWatchSeesAnotherStoresUpdate(t *testing.T) {
	store := settings.Open(t.TempDir())
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var once sync.Once
	var seenOff bool
	err := store.Watch(ctx, func() {
		if current, _ := store.Load(); !current.On {
			seenOff = true
			stop()
		}
		once.Do(func() {
			if err := settings.Open(store.Home()).Update(func(current *settings.Settings) error { current.On = false; return nil }); err != nil {
				t.Fatal(err)
			}
		})
	})
	if err != nil || !seenOff {
		t.Errorf("seen %v, %v", seenOff, err)
	}
}

func TestKeysOfALaterReleaseAreKeptAndIgnored(t *testing.T) {
	store := storeWith(t, `{"version":2,"min_reader_version":1,"Port":9000,"use_demo":false,"language":"ja","novel":{"a":[1,2]}, // new
		"spaces":[{"url":"gone","tint":"red"},{"url":"kept","tint":"blue","access":{"projects":{"1":"hidden"}}}]}`)
	err := store.Update(func(current *settings.Settings) error {
		current.Port, current.UseDemo, current.Language, current.Spaces = 9001, true, "", current.Spaces[1:]
		current.Spaces[0].Access.Projects = nil
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(store.Path())
	const want = `{"version":2,"min_reader_version":1,"on":true,"spaces":[{"url":"kept","access":{"level":"read"},"tint":"blue"}],` +
		`"use_demo":true,"demo_access":{"level":"read"},"port":9001,"novel":{"a":[1,2]}}`
	if got := strings.Join(strings.Fields(string(saved)), ""); got != want {
		t.Errorf("got %s", got)
	}
}
