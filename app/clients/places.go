package clients

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// system is what decides where config files are.
type system struct {
	os, home string
	getenv   func(string) string
}

func thisSystem() system {
	home, _ := os.UserHomeDir() // without one, paths come out relative and readFile refuses them
	return system{os: runtime.GOOS, home: home, getenv: os.Getenv}
}

// place is a file that a client may read, and a folder whose presence shows that it is installed.
type place struct{ file, sign string }

func placeIn(folder string, rest ...string) place {
	return place{filepath.Join(folder, filepath.Join(rest...)), folder}
}

// Path is the config file to edit: the first that exists, else that of the first installed variant, else the usual one.
func (c Client) Path() string {
	places := c.places(c.system)
	for _, test := range []func(place) bool{
		func(p place) bool { return c.merged && c.hasBacklogServer(p.file) },
		func(p place) bool { return exists(p.file) },
		func(p place) bool { return exists(p.sign) },
	} {
		if i := slices.IndexFunc(places, test); i >= 0 {
			return places[i].file
		}
	}
	usual := slices.IndexFunc(places, func(p place) bool { return p.sign != "" })
	return places[max(usual, 0)].file
}

func (c Client) hasBacklogServer(path string) bool {
	f, err := readFile(path, c.dialect)
	return err == nil && (f.servers[ServerName] != nil || findNulab(f.servers) != nil)
}

func (c Client) installed() bool {
	return slices.ContainsFunc(c.places(c.system), func(p place) bool { return exists(p.file) || exists(p.sign) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// pathFrom gives the path in an environment variable, or else the fallback.
func (s system) pathFrom(variable, fallback string) string {
	path := s.getenv(variable)
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path), "~/"); ok {
		return filepath.Join(s.home, rest)
	}
	if absolute, err := filepath.Abs(path); path != "" && err == nil {
		return absolute
	}
	return fallback
}

func (s system) xdgConfig() string {
	return s.pathFrom("XDG_CONFIG_HOME", filepath.Join(s.home, ".config"))
}

func (s system) appData() string {
	switch s.os {
	case "darwin":
		return filepath.Join(s.home, "Library", "Application Support")
	case "windows":
		return s.pathFrom("APPDATA", filepath.Join(s.home, "AppData", "Roaming"))
	}
	return s.xdgConfig()
}

func inHome(folder string, rest ...string) func(system) []place {
	return func(s system) []place { return []place{placeIn(filepath.Join(s.home, folder), rest...)} }
}

func claudeDesktopPlaces(s system) []place {
	const name = "claude_desktop_config.json"
	var places []place
	if s.os == "windows" { // the MSIX package reads its private copy of AppData first
		packages := filepath.Join(s.pathFrom("LOCALAPPDATA", filepath.Join(s.home, "AppData", "Local")), "Packages")
		entries, _ := os.ReadDir(packages)
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), "Claude_") {
				places = append(places, placeIn(filepath.Join(packages, entry.Name()), "LocalCache", "Roaming", "Claude", name))
			}
		}
	}
	return append(places, placeIn(filepath.Join(s.appData(), "Claude"), name))
}

func claudeCodePlaces(s system) []place {
	folder := s.pathFrom("CLAUDE_CONFIG_DIR", "")
	return []place{{filepath.Join(cmp.Or(folder, s.home), ".claude.json"), cmp.Or(folder, filepath.Join(s.home, ".claude"))}}
}

func codexPlaces(s system) []place {
	return []place{placeIn(s.pathFrom("CODEX_HOME", filepath.Join(s.home, ".codex")), "config.toml")}
}

func vsCodePlaces(s system) []place {
	stable := placeIn(filepath.Join(s.appData(), "Code", "User"), "mcp.json")
	if exists(stable.sign) {
		return []place{stable}
	}
	return []place{stable, placeIn(filepath.Join(s.appData(), "Code - Insiders", "User"), "mcp.json")}
}

func geminiPlaces(s system) []place {
	return []place{placeIn(filepath.Join(s.pathFrom("GEMINI_CLI_HOME", s.home), ".gemini"), "settings.json")}
}

func windsurfPlaces(s system) []place {
	devin := filepath.Join(s.home, ".config", "devin")
	if s.os == "windows" {
		devin = filepath.Join(s.appData(), "devin")
	}
	return []place{placeIn(filepath.Join(s.home, ".codeium", "windsurf"), "mcp_config.json"), placeIn(devin, "mcp_config.json")}
}

// spelling is the dialect of the file in use: since Windsurf became Devin, its new file spells the address differently.
func (c Client) spelling() dialect {
	d := c.dialect
	if d.url == "serverUrl" && filepath.Base(filepath.Dir(c.Path())) == "devin" {
		d.url = "url"
	}
	return d
}

func clinePlaces(s system) []place {
	const name = "cline_mcp_settings.json"
	if file := s.pathFrom("CLINE_MCP_SETTINGS_PATH", ""); file != "" {
		return []place{{file, filepath.Dir(file)}}
	}
	usual := filepath.Join(s.home, ".cline", "data")
	data := s.pathFrom("CLINE_DATA_DIR", filepath.Join(s.pathFrom("CLINE_DIR", filepath.Dir(usual)), "data"))
	places := []place{placeIn(data, "settings", name)}
	if data == usual { // older releases keep the file in VS Code's storage; newer ones migrate it from there
		places = append(places, placeIn(filepath.Join(s.appData(), "Code", "User", "globalStorage", "saoudrizwan.claude-dev"),
			"settings", name))
	}
	return places
}

func zedPlaces(s system) []place {
	folder := filepath.Join(s.xdgConfig(), "zed")
	switch s.os {
	case "darwin":
		folder = filepath.Join(s.home, ".config", "zed")
	case "windows":
		folder = filepath.Join(s.appData(), "Zed")
	}
	return []place{placeIn(folder, "settings.json")}
}

func openCodePlaces(s system) []place {
	if file := s.pathFrom("OPENCODE_CONFIG", ""); file != "" {
		return []place{{file, filepath.Dir(file)}}
	}
	folder := s.pathFrom("OPENCODE_CONFIG_DIR", filepath.Join(s.xdgConfig(), "opencode"))
	return []place{{file: filepath.Join(folder, "opencode.jsonc")}, placeIn(folder, "opencode.json")}
}
