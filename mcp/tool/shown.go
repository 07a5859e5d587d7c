package tool

import (
	"crypto/sha256"
	"sync"
)

// maxShown texts are remembered at least, and twice as many at most.
const maxShown = 10_000

// Sight is how a text as it is now compares with what the caller last saw of it.
type Sight int

// The sights. Unseen is also a text that was forgotten, or shown by another process.
const (
	Unseen Sight = iota
	SeenInPart
	SeenWhole
	ChangedSince
)

type shownKey struct{ viewer, space, name string }

type shownText struct {
	digest [sha256.Size]byte
	whole  bool
}

// ShownTexts holds a digest of each text as it was last shown. The older half goes when it is full.
type ShownTexts struct {
	mu           sync.Mutex
	newer, older map[shownKey]shownText
}

func (s *ShownTexts) get(key shownKey) (shownText, bool) {
	if held, found := s.newer[key]; found {
		return held, true
	}
	held, found := s.older[key]
	return held, found
}

// shownKey keeps clients apart, and each run of a custom tool, whose reads the model does not see.
func (c *Call) shownKey(name string) shownKey {
	if c.tool.Package == "" {
		return shownKey{c.Client, c.Space.URL, name}
	}
	return shownKey{c.ID, c.Space.URL, name}
}

// NoteShown records that the caller has seen a text, to its end or in part.
func (c *Call) NoteShown(name, text string, whole bool) {
	key, digest, shown := c.shownKey(name), sha256.Sum256([]byte(text)), c.runner.Shown()
	shown.mu.Lock()
	defer shown.mu.Unlock()
	held, _ := shown.get(key)
	if shown.newer == nil || len(shown.newer) >= maxShown {
		shown.older, shown.newer = shown.newer, map[shownKey]shownText{}
	}
	shown.newer[key] = shownText{digest, whole || held.whole && held.digest == digest}
}

// SightOf returns what the caller knows of a text.
func (c *Call) SightOf(name, text string) Sight {
	key, digest, shown := c.shownKey(name), sha256.Sum256([]byte(text)), c.runner.Shown()
	shown.mu.Lock()
	defer shown.mu.Unlock()
	switch held, found := shown.get(key); {
	case !found:
		return Unseen
	case held.digest != digest:
		return ChangedSince
	case held.whole:
		return SeenWhole
	}
	return SeenInPart
}
