// Package script offers custom tools: JavaScript packages in YouTrack's aiTool
// format, which run in a sandbox and reach Backlog only through the pipeline.
package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/script/jobs"
	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/script/sandbox"
	"backlog-mcp/mcp/space"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

// ErrNotInstalled is in the chain of an error about a name that no package has.
var ErrNotInstalled = errors.New("no such package is installed")

// Library is the packages of one home folder. It is safe for concurrent use,
// also by several processes.
type Library struct {
	home     string
	store    *settings.Store
	spaces   *space.Registry
	builtins []tool.Tool
	// builtinWrites maps each built-in tool's name to whether it writes.
	builtinWrites map[string]bool
	runner        sandbox.Runner
	jobs          *jobs.Queue
	// loaders holds a *loader for each package folder.
	loaders sync.Map
}

// Package is an installed package as it is now.
type Package struct {
	Name, Title, Description, Version string
	Dir                               string
	Tools                             []ToolInfo
	// Problems are its load errors, each with its file and, where known, line.
	Problems []string
	// Warnings say which clients would drop a tool that loads.
	Warnings []string
	// Rules are its files with a workflow rule or an HTTP handler, which never run here.
	Rules []string
	// Settings leaves out the Secrets.
	Settings []Setting
	Secrets  []Secret
	Network  Network
	// Replaced is set by Add: the folder that now keeps the former version.
	Replaced string
}

// ToolInfo is a custom tool, under the name that clients see.
type ToolInfo struct {
	tool.Tool
	// File is its module, within the package.
	File string
}

// Open returns the library in a store's home, whose scripts may call the built-in tools. It touches no file.
func Open(store *settings.Store, spaces *space.Registry, builtins []tool.Tool) *Library {
	home := store.Home()
	library := &Library{
		home:          home,
		store:         store,
		spaces:        spaces,
		builtins:      builtins,
		builtinWrites: map[string]bool{},
		runner:        sandbox.Runner{TimeLimit: sandbox.TimeLimit, KindOf: errorKind},
		jobs:          jobs.Open(filepath.Join(home, "tools-jobs")),
	}
	for _, builtin := range builtins {
		library.builtinWrites[builtin.Name] = builtin.Writes
	}
	return library
}

// Dir returns the folder that holds one folder for each package.
func (l *Library) Dir() string { return filepath.Join(l.home, "tools") }

// RemovedDir returns the folder that keeps removed and replaced packages.
func (l *Library) RemovedDir() string { return filepath.Join(l.home, "tools-removed") }

// dataDir holds a package's settings and extension properties, which outlive an upgrade.
func (l *Library) dataDir(name string) string { return filepath.Join(l.home, "tools-data", name) }

// Packages returns every package, by name. It loads those that have changed,
// which can take as long as a script may run.
func (l *Library) Packages() []Package {
	packages := l.load(context.Background(), l.installed())
	for i := range packages {
		l.addDeclarations(&packages[i])
	}
	return packages
}

// Package returns one package, as Packages does.
func (l *Library) Package(name string) (Package, error) {
	found, err := l.find(name)
	if err != nil {
		return Package{}, err
	}
	loaded := l.load(context.Background(), []installed{found})[0]
	l.addDeclarations(&loaded)
	return loaded, nil
}

// Tools implements pipeline.Source.
func (l *Library) Tools(ctx context.Context, names []string) (tools []tool.Tool) {
	for _, loaded := range l.load(ctx, l.chosen(names)) {
		for _, info := range loaded.Tools {
			tools = append(tools, info.Tool)
		}
	}
	return tools
}

// Problems returns the load errors of the named packages, and says which names no package has.
func (l *Library) Problems(ctx context.Context, names []string) (problems []string) {
	for _, loaded := range l.load(ctx, l.chosen(names)) {
		for _, problem := range loaded.Problems {
			problems = append(problems, loaded.Name+": "+problem)
		}
	}
	if err := l.CheckNames(names); err != nil {
		problems = append(problems, err.Error()+".")
	}
	return problems
}

// CheckNames fails for a name that no package has, and lists those installed. It loads no code.
func (l *Library) CheckNames(names []string) error {
	if len(names) == 0 {
		return nil
	}
	all := l.installed()
	for _, name := range names {
		if _, err := findIn(all, name); err != nil && name != pipeline.AllPackages {
			return err
		}
	}
	return nil
}

func (l *Library) chosen(names []string) []installed {
	return slices.DeleteFunc(l.installed(), func(found installed) bool {
		return !slices.Contains(names, pipeline.AllPackages) && !slices.ContainsFunc(names, found.isCalled)
	})
}

// installed is a package folder whose code has not been looked at yet.
type installed struct {
	pack.Manifest
	folder pack.Folder
	// broken is why the manifest cannot be used. Name is then the folder's.
	broken error
}

func (i installed) isCalled(name string) bool { return text.Fold(name) == text.Fold(i.Name) }

func readInstalled(dir string) installed {
	found := installed{folder: pack.Folder(dir)}
	found.Manifest, found.broken = found.folder.Manifest()
	if found.broken != nil {
		found.Name = filepath.Base(dir)
	}
	return found
}

func (l *Library) installed() []installed {
	entries, _ := os.ReadDir(l.Dir())
	var all []installed
	for _, entry := range entries {
		dir := filepath.Join(l.Dir(), entry.Name())
		// Stat follows a link, so that a package can be worked on where it is.
		if info, err := os.Stat(dir); err == nil && info.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			all = append(all, readInstalled(dir))
		}
	}
	// Of a folder and its copy, the one that bears the package's name counts.
	misnamed := func(found installed) int {
		if filepath.Base(string(found.folder)) == found.Name {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(all, func(a, b installed) int { return cmp.Or(cmp.Compare(a.Name, b.Name), misnamed(a)-misnamed(b)) })
	for i := 1; i < len(all); i++ {
		if all[i].Name == all[i-1].Name && all[i].broken == nil {
			all[i].broken = fmt.Errorf("%s: the folder %s holds a package of the same name. Rename one of them there",
				pack.ManifestFile, filepath.Base(string(all[i-1].folder)))
		}
	}
	return all
}

func (l *Library) find(name string) (installed, error) { return findIn(l.installed(), name) }

func findIn(all []installed, name string) (installed, error) {
	if index := slices.IndexFunc(all, func(found installed) bool { return found.isCalled(name) }); index >= 0 {
		return all[index], nil
	}
	names := make([]string, len(all))
	for i, found := range all {
		names[i] = found.Name
	}
	return installed{}, fmt.Errorf("%q: %w. The packages are: %s", name, ErrNotInstalled, cmp.Or(strings.Join(names, ", "), "none"))
}
