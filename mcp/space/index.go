package space

import (
	"context"
	"errors"
	"log/slog"
	"reflect"
	"sync"
	"time"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/settings"
)

// ErrNoIndex refuses what only an index can answer.
var ErrNoIndex = refusal.New(refusal.ToolOff,
	"query needs a local index of this space, which the user can turn on under Settings in the backlog-mcp app. get_issues works without one.")

// ErrIndexSettingsChanged ends work that began under other settings.
var ErrIndexSettingsChanged = errors.New("the user changed what the local index keeps while it was being read; try again")

// FileText returns the text of an attachment.
type FileText func(ctx context.Context, name string, data []byte) (string, error)

// ReadFilesWith gives the indexes a way to read attachments. Call it before the registry is used.
func (r *Registry) ReadFilesWith(read FileText) { r.fileText = read }

// Index is a space's local index, under the settings of one moment.
type Index struct {
	registry *Registry
	space    Served
	source   index.Source

	// once keeps a call that adds many issues to one catch-up.
	once       sync.Once
	onceStatus index.Status
}

// Index returns the index of a space, or nil if it has none. Its requests count as those of call, which may be nil.
// It touches no file, keychain or network.
func (r *Registry) Index(state State, space Served, client *backlog.Client, call *backlog.Session) *Index {
	choice, isOn := state.IndexOf(space)
	if !isOn {
		return nil
	}
	basis := state.indexBasis(space)
	allowed := func() error {
		now, err := r.State()
		switch {
		case err != nil:
			return err
		case !now.On:
			return refusal.ErrOff
		case !reflect.DeepEqual(now.indexBasis(space), basis):
			return ErrIndexSettingsChanged
		}
		return nil
	}
	source := index.Source{
		Session: func() *backlog.Session { return client.MirrorSession(call, allowed) },
		Allowed: allowed,
		Keeps: func(project backlog.Project) bool {
			return choice.Has(project.ID) && basis.access.For(project.ID) > settings.Hidden
		},
		Shows:    func(project backlog.Project) bool { return space.Level(project) > settings.Hidden },
		Narrowed: len(space.OnlyProjects) > 0 || space.Access.Highest() == settings.Hidden && basis.access.Highest() > settings.Hidden,
	}
	if choice.Files {
		source.FileText = r.fileText
	}
	return &Index{registry: r, space: space, source: source}
}

// IndexAt returns the index of the served space with this URL, or nil if it has none.
func (r *Registry) IndexAt(spaceURL string) (*Index, error) {
	state, err := r.State()
	if err != nil {
		return nil, err
	}
	space, err := state.Space(spaceURL)
	if err != nil {
		return nil, err
	}
	client, err := r.Client(state, space)
	if err != nil {
		return nil, err
	}
	return r.Index(state, space, client, nil), nil
}

// indexBasis is the part of the stored settings that decides what an index holds. No environment narrows it.
type indexBasis struct {
	isOn   bool
	choice settings.Index
	access settings.Access
}

func (s State) indexBasis(space Served) indexBasis {
	basis := indexBasis{access: settings.Access{Level: settings.Read}}
	basis.choice, basis.isOn = s.IndexOf(space)
	if stored := s.Settings.Space(space.URL); stored != nil {
		basis.access = stored.Access
	}
	if space.Demo {
		basis.access.Projects = s.Settings.DemoAccess.Projects
	}
	return basis
}

// Open returns the index itself. Whatever is asked of it must be limited to the projects of a Status.
func (i *Index) Open(ctx context.Context) (*index.Index, error) {
	r := i.registry
	key, err := r.keyFor(i.space)(ctx)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	held := r.indexes[i.space.URL]
	switch {
	case held.index != nil && held.key == key:
	case i.space.Demo:
		held = heldIndex{key, index.InMemory()}
	default:
		held = heldIndex{key, index.Open(r.store.Home(), i.space.URL, key)}
	}
	r.indexes[i.space.URL] = held
	return held.index, nil
}

type heldIndex struct {
	key   string
	index *index.Index
}

// Fresh returns the index after it has caught up with Backlog, and what it then holds that the call may see.
func (i *Index) Fresh(ctx context.Context) (*index.Index, index.Status, error) {
	opened, err := i.Open(ctx)
	if err != nil {
		return nil, index.Status{}, err
	}
	status, err := opened.CatchUp(ctx, i.source, 15*time.Second)
	return opened, status, err
}

// Fill does the work that is left, as politely as Nulab asks.
func (i *Index) Fill(ctx context.Context, depth index.Depth, progress func(index.Status)) error {
	opened, err := i.Open(ctx)
	if err != nil {
		return err
	}
	return opened.Fill(ctx, i.source, index.FillOptions{Depth: depth, SearchPause: i.registry.SearchPause, Progress: progress})
}

// Duplicates returns up to three visible issues that are likely about the same thing as a new one.
// It is only advice: with no index (i may be nil), or on any failure, there are none.
func (i *Index) Duplicates(ctx context.Context, summary, description string) []index.Entry {
	if i == nil {
		return nil
	}
	opened, err := i.Open(ctx)
	if err != nil {
		return nil
	}
	i.once.Do(func() { i.onceStatus, _ = opened.CatchUp(ctx, i.source, 2*time.Second) })
	duplicates, _ := opened.Duplicates(ctx, backlog.IDs(i.onceStatus.Projects), summary, description)
	return duplicates
}

// noteWrite tells a space's index of a write that Backlog's feed will not show.
func (r *Registry) noteWrite(ctx context.Context, spaceURL, path string) {
	if !index.IsSilentWrite(path) {
		return
	}
	kept, err := r.IndexAt(spaceURL)
	if err != nil || kept == nil {
		return
	}
	// The write has been made, also if its call has been cancelled since.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	opened, err := kept.Open(ctx)
	if err == nil {
		err = opened.NoteWrite(ctx, path)
	}
	if err != nil {
		slog.Warn("the local index may miss a change until its next sweep", "cause", err)
	}
}
