package script

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/script/pack"
	"backlog-mcp/mcp/script/stored"
	"backlog-mcp/mcp/script/template"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings/statefile"
)

// Add installs a copy of the package in a folder or zip, in place of one with
// the same name. It refuses one that has no working tool or that takes another's
// tool name; other load errors are in the result's Problems.
//
// The origins that the former version was allowed become the result's Network.Unconfirmed.
func (l *Library) Add(ctx context.Context, folderOrZip string) (Package, error) {
	// Adding a package to itself would move its hidden files, such as .git, away.
	if source, err := os.Stat(folderOrZip); err == nil {
		for _, loaded := range l.load(ctx, l.installed()) {
			if info, err := os.Stat(loaded.Dir); err == nil && os.SameFile(source, info) {
				l.addDeclarations(&loaded)
				return loaded, nil
			}
		}
	}
	added, err := l.install(ctx, true, func(staged pack.Folder) error { return staged.CopyFrom(folderOrZip) })
	if err != nil {
		return Package{}, fmt.Errorf("%s was not added: %w", folderOrZip, err)
	}
	return added, nil
}

// New installs a working package to edit. With from, its tool is a copy of that built-in one.
func (l *Library) New(ctx context.Context, name string, from *tool.Tool) (Package, error) {
	name = text.Tidy(name)
	if err := pack.CheckName(name); err != nil {
		return Package{}, err
	}
	return l.install(ctx, false, func(staged pack.Folder) error { return template.Write(string(staged), name, l.builtins, from) })
}

// Remove moves a package, with its settings and extension properties, into RemovedDir.
// Its allowed origins and its secrets are not kept.
func (l *Library) Remove(name string) error {
	return stored.Locked(l.Dir(), func() error {
		found, err := l.find(name)
		if err != nil {
			return err
		}
		// A file that cannot be read must not keep the package from being removed.
		network, _ := stored.Read[Network](l.networkFile(found.Name))
		kept, err := l.putAway(found)
		if err != nil {
			return err
		}
		if err := os.Remove(l.networkFile(found.Name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := statefile.Rename(l.dataDir(found.Name), kept+"-data"); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if err := l.deleteSecrets(context.Background(), network, found.Name); err != nil {
			return fmt.Errorf("%s was removed, but %w", found.Name, err)
		}
		return nil
	})
}

// install fills and checks a hidden folder, so that no server sees half a package.
func (l *Library) install(ctx context.Context, mayReplace bool, fill func(pack.Folder) error) (Package, error) {
	if err := os.MkdirAll(l.Dir(), 0o700); err != nil {
		return Package{}, err
	}
	dir, err := os.MkdirTemp(l.Dir(), ".incoming-")
	if err != nil {
		return Package{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := fill(pack.Folder(dir)); err != nil {
		return Package{}, err
	}
	incoming := readInstalled(dir)
	described, err := l.admit(ctx, incoming)
	if err != nil {
		return Package{}, err
	}
	target := filepath.Join(l.Dir(), incoming.Name)
	var replaced string
	err = stored.Locked(l.Dir(), func() (err error) {
		replaced, err = l.moveIn(incoming, target, mayReplace)
		return err
	})
	if err != nil {
		return Package{}, err
	}
	incoming.folder = pack.Folder(target)
	remember(l.cacheFile(incoming.folder), described)
	added := l.assemble(incoming, described.Modules, map[string]string{})
	added.Replaced = replaced
	l.addDeclarations(&added)
	return added, nil
}

// admit loads an incoming package, and refuses one that is of no use or would harm another.
func (l *Library) admit(ctx context.Context, incoming installed) (description, error) {
	if incoming.broken != nil {
		return description{}, incoming.broken
	}
	files, err := incoming.folder.Modules()
	if err != nil {
		return description{}, err
	}
	described, err := l.describe(ctx, incoming.folder, files)
	if err != nil {
		return description{}, err
	}
	owners := map[string]string{}
	others := slices.DeleteFunc(l.installed(), func(other installed) bool { return other.Name == incoming.Name })
	for _, other := range l.load(ctx, others) {
		for _, info := range other.Tools {
			owners[info.Name] = other.Name + "/" + info.File
		}
	}
	alone := l.assemble(incoming, described.Modules, map[string]string{})
	among := l.assemble(incoming, described.Modules, owners)
	if len(among.Tools) == 0 || len(among.Tools) < len(alone.Tools) {
		return description{}, errors.New(strings.Join(among.Problems, "\n"))
	}
	return described, nil
}

func (l *Library) moveIn(incoming installed, target string, mayReplace bool) (replaced string, err error) {
	former, err := l.find(incoming.Name)
	exists := err == nil
	if exists && !mayReplace {
		return "", fmt.Errorf("a package named %s is already in %s. Choose another name", incoming.Name, former.folder)
	}
	if _, err := os.Lstat(target); err == nil && string(former.folder) != target {
		return "", fmt.Errorf("%s is in the way. Rename or remove it", target)
	}
	if err := l.suspendNetwork(incoming); err != nil {
		return "", err
	}
	if exists {
		if replaced, err = l.putAway(former); err != nil {
			return "", err
		}
	}
	if err := statefile.Rename(string(incoming.folder), target); err != nil {
		if exists {
			err = errors.Join(err, statefile.Rename(replaced, string(former.folder)))
		}
		return "", err
	}
	return replaced, nil
}

// putAway keeps a package instead of deleting it, since it may hold the only copy of someone's edits.
func (l *Library) putAway(found installed) (kept string, err error) {
	if err := os.MkdirAll(l.RemovedDir(), 0o700); err != nil {
		return "", err
	}
	kept = filepath.Join(l.RemovedDir(), found.Name+time.Now().Format("-20060102-150405.000"))
	if err := statefile.Rename(string(found.folder), kept); err != nil {
		return "", fmt.Errorf("%w. Close any program that has the package's folder open, and try again", err)
	}
	_ = os.Remove(l.cacheFile(found.folder))
	return kept, nil
}
