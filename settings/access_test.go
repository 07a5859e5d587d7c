package settings_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"backlog-mcp/settings"
)

func TestNarrowIsTheLowerLevelOfEveryProject(t *testing.T) {
	level := rapid.Map(rapid.IntRange(0, 3), func(n int) settings.Level { return settings.Level(n) })
	access := rapid.Custom(func(t *rapid.T) settings.Access {
		return settings.Access{Level: level.Draw(t, "level"), Projects: rapid.MapOf(rapid.Int64Range(1, 5), level).Draw(t, "projects")}
	})
	for seed := range 300 {
		a, b := access.Example(2*seed), access.Example(2*seed+1)
		for id := range int64(7) {
			if got := a.Narrow(b).For(id); got != min(a.For(id), b.For(id)) {
				t.Fatalf("%v and %v give project %d %v", a, b, id, got)
			}
		}
	}
}

func TestEnvironmentAsPeopleTypeIt(t *testing.T) {
	t.Setenv(settings.URLVariable, "")
	t.Setenv(settings.DomainVariable, " acme.backlog.jp\r")
	t.Setenv(settings.KeyVariable, "abc\n")
	t.Setenv(settings.AccessVariable, "ASK ")
	t.Setenv(settings.ProjectsVariable, "app, ｓｈｏｐ、web")
	env, err := settings.Open("").Environment()
	if err != nil || env.Address != "acme.backlog.jp" || env.APIKey != "abc" || *env.Level != settings.Ask || !slices.Equal(env.Projects, []string{"APP", "SHOP", "WEB"}) {
		t.Errorf("%+v, %v", env, err)
	}

	t.Setenv(settings.AccessVariable, "readwrite")
	if _, err := settings.Open("").Environment(); err == nil || !strings.Contains(err.Error(), "hidden, read, ask, write") {
		t.Errorf("unknown level: %v", err)
	}
	t.Setenv(settings.KeyVariable, "")
	if _, err := settings.Open("").Environment(); err == nil || !strings.Contains(err.Error(), settings.KeyVariable) {
		t.Errorf("address without key: %v", err)
	}
}
