// Package index keeps an encrypted SQLite copy of a space's projects, and answers searches and SQL from it.
//
// Whatever is left to fetch is a row in the table of tasks. The activity feed, the sweeps and our own
// writes add tasks, and any process may carry them out. So a killed process loses nothing.
package index

import (
	"context"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/ncruces/go-sqlite3/vfs/memdb"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index/internal/sqlite"
)

// formatVersion is part of a file's name, so a new one starts a new index.
// Raise it with every change to schema.sql or to how terms are cut.
const formatVersion = 1

//go:embed schema.sql
var schema string

// ErrDamaged says that the index was unreadable and has been deleted. The next use starts a new one.
var ErrDamaged = errors.New("the local index was damaged and is being rebuilt")

// Kind is a kind of item.
type Kind string

// The kinds of item.
const (
	Issue       Kind = "issue"
	Wiki        Kind = "wiki"
	Document    Kind = "document"
	PullRequest Kind = "pull_request"
	File        Kind = "file"
)

// Index is one user's copy of one space. It holds no file open between its methods, and is safe for concurrent use.
type Index struct {
	uri string
	// path is empty for an index in memory.
	path         string
	makeInMemory func() error
	// catchingUp is held during a catch-up, so that parallel calls do not fetch the same things.
	catchingUp chan struct{}
	// caughtUp is when the last catch-up that succeeded began. catchingUp guards it.
	caughtUp time.Time
	common   commonTerms
}

// Source is how an index reaches Backlog, and what the settings allow at one moment.
type Source struct {
	// Session starts a session that hides no project.
	Session func() *backlog.Session
	// Allowed returns an error once the index or the switch is off.
	Allowed func() error
	// Keeps reports whether the stored settings want a project in the index.
	Keeps func(backlog.Project) bool
	// Shows reports whether this process may see a project.
	Shows func(backlog.Project) bool
	// Narrowed marks a process whose environment hides projects. It removes none.
	Narrowed bool
	// FileText returns the text of an attachment. With nil, only names are kept.
	FileText func(ctx context.Context, name string, data []byte) (string, error)
}

// Open returns the index of a space and a key. It touches no file.
func Open(home, spaceURL, apiKey string) *Index {
	derive := func(purpose string, length int) string {
		// HKDF fails only for a length far beyond these.
		derived, _ := hkdf.Key(sha256.New, []byte(apiKey), []byte(spaceURL), "backlog-mcp index "+purpose, length)
		return hex.EncodeToString(derived)
	}
	path := fmt.Sprintf("%s%s-%d.db", spacePrefix(home, spaceURL), derive("name", 8), formatVersion)
	address := url.URL{Scheme: "file", OmitHost: true, Path: filepath.ToSlash(path)}
	address.RawQuery = "vfs=adiantum&hexkey=" + derive("key", 32)
	return &Index{uri: address.String(), path: path, catchingUp: make(chan struct{}, 1)}
}

// InMemory returns an index that lasts as long as the process. Its first catch-up fills it.
func InMemory() *Index {
	name := rand.Text()
	index := &Index{uri: "file:/" + name + "?vfs=memdb", catchingUp: make(chan struct{}, 1)}
	index.makeInMemory = sync.OnceValue(func() error {
		memdb.Create(name, nil)
		return sqlite.Use(context.Background(), index.uri, func(db *sqlite.DB) error {
			db.Script(schema)
			return nil
		})
	})
	return index
}

func (x *Index) inMemory() bool { return x.path == "" }

// exists reports whether the index has been started.
func (x *Index) exists() bool {
	if x.inMemory() {
		return x.makeInMemory() == nil
	}
	_, err := os.Stat(x.path)
	return err == nil
}

// use opens the index for the length of work, and deletes it if it proves damaged.
func (x *Index) use(ctx context.Context, work func(*store) error) error {
	if !x.exists() {
		return errors.New("the local index was deleted during this call")
	}
	err := sqlite.Use(ctx, x.uri+"&mode=rw", func(db *sqlite.DB) error {
		if db.Int("SELECT count(*) FROM sqlite_schema WHERE name = 'state'") == 0 {
			return ErrDamaged
		}
		x.keepPrivate()
		return work(newStore(db))
	})
	if sqlite.IsDamaged(err) || errors.Is(err, ErrDamaged) {
		if err := x.discard(); err != nil {
			return fmt.Errorf("the local index is damaged and could not be deleted: %w", err)
		}
		return ErrDamaged
	}
	return err
}

// store is an open index.
type store struct {
	*sqlite.DB
	zone        *time.Location
	newPassages []passageTerms
}

func newStore(db *sqlite.DB) *store {
	s := &store{DB: db, zone: time.UTC}
	for _, name := range db.Texts("SELECT zone FROM state") {
		zone, err := time.LoadLocation(name)
		if err == nil {
			s.zone = zone
		}
		db.Fail(err)
	}
	return s
}

// local returns a moment as the views show it, or nil for the zero time.
func (s *store) local(moment time.Time) any { return sqlite.OrNull(backlog.FormatTime(moment, s.zone)) }

func (s *store) day(day backlog.Day) any { return sqlite.OrNull(day.In(s.zone)) }
