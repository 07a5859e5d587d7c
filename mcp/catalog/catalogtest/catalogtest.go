// Package catalogtest runs tools through the real pipeline against a demo
// space on loopback, with a throw-away home and an in-memory keychain.
package catalogtest

import (
	"context"
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/commit"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/proposal"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
	"backlog-mcp/settings/keychain"
)

// Space is a demo space that a Rig is connected to.
type Space struct {
	*demo.Server
	URL string
}

// Rig is a pipeline and its first space, which starts read-only. It shares
// nothing with other rigs, so tests may run in parallel.
type Rig struct {
	Space
	Pipeline  *pipeline.Pipeline
	Store     *settings.Store
	Spaces    *space.Registry
	Proposals *proposal.Store
	Commits   *commit.Committer
	Home      string
	// Env stands for the environment variables, and starts empty.
	Env map[string]string
	// Custom, if set, is the source of custom tools from the next Restart on.
	Custom pipeline.Source
	Caller pipeline.Caller

	t        testing.TB
	keychain keychain.Keychain
}

// effectsSource is a source of custom tools that leave effects.
type effectsSource interface {
	ApplyEffects(ctx context.Context, effects json.RawMessage, created []int64) error
}

// Start returns a rig with an ordinary member's key. Unless options name rate
// limits, there are none.
func Start(t testing.TB, options demo.Options) *Rig {
	t.Helper()
	rig := &Rig{Home: t.TempDir(), Caller: pipeline.Caller{Client: "test", Transport: "test"}, t: t}
	rig.Env, rig.keychain = map[string]string{}, keychain.InMemory()
	rig.Restart()
	rig.Space = rig.AddSpace(options)
	return rig
}

// Restart replaces the pipeline, so that the next call finds every cache cold.
func (r *Rig) Restart() {
	r.Store = settings.OpenWith(r.Home, r.keychain, func(name string) string { return r.Env[name] })
	r.Spaces = space.NewRegistry(r.Store, false)
	log := activity.Open(r.Home)
	r.Proposals = proposal.Open(r.Home, log)
	config := commit.Config{Home: r.Home, Proposals: r.Proposals, Spaces: r.Spaces}
	if scripts, ok := r.Custom.(effectsSource); ok {
		config.ApplyEffects = scripts.ApplyEffects
	}
	r.Commits = commit.New(config)
	r.Pipeline = pipeline.New(pipeline.Config{
		Store: r.Store, Log: log, Spaces: r.Spaces, Commits: r.Commits,
		Tools: catalog.Tools(), Custom: r.Custom,
	})
}

// AddSpace connects one more space.
func (r *Rig) AddSpace(options demo.Options) Space {
	r.t.Helper()
	if options.RateLimits == (demo.RateLimits{}) {
		options.RateLimits = demo.NoRateLimits()
	}
	listener := httptest.NewUnstartedServer(nil)
	options.Origin = "http://" + listener.Listener.Addr().String()
	space := Space{Server: demo.New(options), URL: options.Origin + options.Prefix}
	listener.Config.Handler = space.Server
	listener.Start()
	r.t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	r.Configure(func(stored *settings.Settings) {
		stored.Spaces = append(stored.Spaces, settings.Space{URL: space.URL, Access: settings.Access{Level: settings.Read}})
	})
	r.must(r.Store.SetAPIKey(r.t.Context(), space.URL, demo.APIKey))
	return space
}

// UseKey changes whose key the first space is called with.
func (r *Rig) UseKey(key string) {
	r.t.Helper()
	r.must(r.Store.SetAPIKey(r.t.Context(), r.URL, key))
}

// Configure changes the settings.
func (r *Rig) Configure(change func(*settings.Settings)) {
	r.t.Helper()
	r.must(r.Store.Update(func(stored *settings.Settings) error {
		change(stored)
		return nil
	}))
}

// Allow sets the level of the given projects or, with none, of the first space.
func (r *Rig) Allow(level settings.Level, projectIDs ...int64) {
	r.t.Helper()
	r.Configure(func(stored *settings.Settings) {
		access := &stored.Space(r.URL).Access
		if len(projectIDs) == 0 {
			access.Level = level
		}
		if access.Projects == nil {
			access.Projects = map[int64]settings.Level{}
		}
		for _, id := range projectIDs {
			access.Projects[id] = level
		}
	})
}

// Args are a call's arguments.
type Args map[string]any

// Call runs a tool. arguments is a JSON text, or a value such as Args.
func (r *Rig) Call(name string, arguments any) result.Result {
	r.t.Helper()
	text, isText := arguments.(string)
	if !isText {
		encoded, err := json.Marshal(arguments)
		r.must(err)
		text = string(encoded)
	}
	return r.Pipeline.Call(r.t.Context(), r.Caller, name, json.RawMessage(text))
}

// OK returns the text of a call that must succeed.
func (r *Rig) OK(name string, arguments any) string {
	r.t.Helper()
	result := r.Call(name, arguments)
	if result.IsError {
		r.t.Fatalf("%s %v failed: %s", name, arguments, result.Text)
	}
	return result.Text
}

// Fails returns the text of a call that must fail and mention each of wanted.
func (r *Rig) Fails(name string, arguments any, wanted ...string) string {
	r.t.Helper()
	result := r.Call(name, arguments)
	if !result.IsError {
		r.t.Fatalf("%s %v did not fail: %.500s", name, arguments, result.Text)
	}
	Contains(r.t, result.Text, wanted...)
	return result.Text
}

// Get decodes the result of a call that must succeed.
func Get[T any](r *Rig, name string, arguments any) (value T) {
	r.t.Helper()
	text := r.OK(name, arguments)
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		r.t.Fatalf("%s gave %.500s: %v", name, text, err)
	}
	return value
}

// Contains fails the test unless text has each of wanted.
func Contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in: %.1500s", part, text)
		}
	}
}

func (r *Rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
