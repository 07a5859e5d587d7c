package script

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/script/sandbox"
	"backlog-mcp/mcp/script/stored"
)

// loaderVersion rises when the same files may load differently, which empties the cache.
const loaderVersion = 3

// description is what loading a package showed, and which files it rests on.
type description struct {
	Loader  int              `json:"loader"`
	Modules []sandbox.Module `json:"modules"`
	// Digests has every file that loading read or looked for.
	Digests map[string]string `json:"digests"`
}

func (d description) isCurrent(folder pack.Folder, files []string) bool {
	sameFile := func(module sandbox.Module, file string) bool { return module.File == file }
	if d.Loader != loaderVersion || !slices.EqualFunc(d.Modules, files, sameFile) {
		return false
	}
	for file, digest := range d.Digests {
		if folder.Digest(file) != digest {
			return false
		}
	}
	return true
}

// loader describes one package. It starts a child only when the content has changed.
type loader struct {
	library   *Library
	folder    pack.Folder
	cacheFile string

	mu   sync.Mutex
	last description
}

func (l *Library) loaderOf(folder pack.Folder) *loader {
	known, _ := l.loaders.LoadOrStore(folder, &loader{library: l, folder: folder, cacheFile: l.cacheFile(folder)})
	return known.(*loader)
}

func (l *Library) cacheFile(folder pack.Folder) string {
	return filepath.Join(l.home, "tools-cache", filepath.Base(string(folder))+".json")
}

func (l *loader) modules(ctx context.Context) ([]sandbox.Module, error) {
	files, err := l.folder.Modules()
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.last.isCurrent(l.folder, files) {
		return l.last.Modules, nil
	}
	current, err := stored.Read[description](l.cacheFile)
	if err != nil || !current.isCurrent(l.folder, files) {
		if current, err = l.library.describe(ctx, l.folder, files); err != nil {
			return nil, err
		}
		remember(l.cacheFile, current)
	}
	l.last = current
	return current.Modules, nil
}

func remember(cacheFile string, described description) {
	if err := stored.Write(cacheFile, described); err != nil {
		slog.Warn("a package's tools were not cached", "cause", err)
	}
}

// describe loads each file. One that ends its child costs only itself: a new child goes on with the rest.
func (l *Library) describe(ctx context.Context, folder pack.Folder, files []string) (description, error) {
	described := description{Loader: loaderVersion, Digests: map[string]string{}}
	host := func(_ context.Context, _ string, params json.RawMessage) (any, error) {
		file := requestedFile(params)
		// The digest comes first, so that an edit in between makes the cache stale, not wrong.
		if described.Digests[file] == "" {
			described.Digests[file] = folder.Digest(file)
		}
		return sourceOf(folder, file)
	}
	for len(described.Modules) < len(files) {
		remaining := files[len(described.Modules):]
		outcome, err := l.runner.Do(ctx, sandbox.Task{Builtin: l.builtinWrites, Describe: remaining}, host)
		described.Modules = append(described.Modules, outcome.Modules...)
		failure, isScriptFault := errors.AsType[*sandbox.ScriptError](err)
		if err != nil && !isScriptFault {
			return description{}, err
		}
		if isScriptFault && len(described.Modules) < len(files) {
			file := files[len(described.Modules)]
			described.Modules = append(described.Modules, sandbox.Module{File: file, Problem: failure.In(file)})
		}
	}
	return described, nil
}

func requestedFile(params json.RawMessage) string {
	var request struct{ Ref string }
	_ = json.Unmarshal(params, &request)
	return request.Ref
}

// sourceOf answers a script's require: the file's text, or nil if there is none.
func sourceOf(folder pack.Folder, file string) (*string, error) {
	text, err := folder.ReadText(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return new(string(text)), nil
}
