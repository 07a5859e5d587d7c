package state

import (
	"context"
	"time"

	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// Indexes is what each space's local index holds. It is read again only while one is being filled.
type Indexes struct {
	// Pace is the time between two readings.
	Pace time.Duration

	loop     *Loop
	spaces   *space.Registry
	settings *Settings
	statuses map[string]IndexStatus // by space
	next     *time.Timer
}

// IndexStatus is the last reading of one index.
type IndexStatus struct {
	index.Status
	// Err is why it cannot be read, such as a locked keychain.
	Err error
}

// Of returns the last reading for a space. ok is false if it has no index, or that has not been read yet.
func (x *Indexes) Of(spaceURL string) (status IndexStatus, ok bool) {
	status, ok = x.statuses[spaceURL]
	return status, ok
}

// kept lists the spaces with an index on disk. The demo's is in memory, and needs no looking after.
func (x *Indexes) kept() (urls []string) {
	for _, served := range x.settings.Spaces {
		if _, isOn := x.settings.IndexOf(served); isOn && !served.Demo {
			urls = append(urls, served.URL)
		}
	}
	return urls
}

// Read looks at every index now.
func (x *Indexes) Read() {
	urls := x.kept()
	if len(urls) == 0 {
		x.statuses = nil
		return
	}
	// It has a goroutine of its own, so that a keychain that asks for its password holds nothing else up.
	Background(x.loop, func(ctx context.Context) (map[string]IndexStatus, error) {
		statuses := map[string]IndexStatus{}
		for _, url := range urls {
			status, err := x.spaces.IndexStatus(ctx, url)
			statuses[url] = IndexStatus{status, err}
		}
		return statuses, nil
	}, func(statuses map[string]IndexStatus, _ error) {
		x.statuses = statuses
		if x.next != nil {
			x.next.Stop()
		}
		if len(x.Filling()) > 0 {
			x.next = x.loop.After(x.Pace, x.Read)
		}
	})
}

// Filling lists the spaces whose index is being filled.
func (x *Indexes) Filling() (urls []string) {
	for _, url := range x.kept() {
		status, ok := x.statuses[url]
		if ok && x.settings.On && status.Err == nil && !status.IsComplete() {
			urls = append(urls, url)
		}
	}
	return urls
}

// TurnOn starts a space's index, or changes what it keeps.
func (x *Indexes) TurnOn(spaceURL string, choice settings.Index) {
	x.change(func() error { return x.spaces.TurnIndexOn(spaceURL, choice) })
}

// TurnOff deletes a space's index.
func (x *Indexes) TurnOff(spaceURL string) {
	x.change(func() error { return x.spaces.TurnIndexOff(spaceURL) })
}

func (x *Indexes) change(work func() error) {
	x.loop.Do(func(context.Context) error { return work() }, func(err error) {
		if err != nil {
			x.settings.OnSaveFailed(err)
		}
	})
	x.settings.Reload()
}

// Progress says how far the filling has got.
func (s IndexStatus) Progress() string {
	total := s.Done + s.Left
	if total == 0 {
		return i18n.T("starting")
	}
	percent := 100 * s.Done / total
	switch {
	case s.TimeLeft >= 2*time.Hour:
		return i18n.T("%d%%, about %d hours left", percent, int(s.TimeLeft.Round(time.Hour).Hours()))
	case s.TimeLeft >= 2*time.Minute:
		return i18n.T("%d%%, about %d minutes left", percent, int(s.TimeLeft.Round(time.Minute).Minutes()))
	}
	return i18n.T("%d%%, nearly done", percent)
}
