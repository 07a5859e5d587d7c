package space

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/settings"
)

// State is what the settings file and the environment say at one moment.
type State struct {
	On       bool
	Spaces   []Served
	Settings settings.Settings

	indexFromEnv bool
}

// Served is a space that this process serves, with the access in force.
type Served struct {
	URL     string          `json:"url"`
	Demo    bool            `json:"demo,omitempty"`
	FromEnv bool            `json:"from_env,omitempty"`
	Access  settings.Access `json:"access"`
	// OnlyProjects are the keys of the only projects shown. Empty shows all.
	OnlyProjects []string `json:"only_projects,omitempty"`
}

// Level returns a project's level, or the space's for the zero Project.
func (s Served) Level(project backlog.Project) settings.Level {
	if project.ID != 0 && len(s.OnlyProjects) > 0 && !slices.Contains(s.OnlyProjects, project.Key) {
		return settings.Hidden
	}
	return s.Access.For(project.ID)
}

// Guard returns what keeps the space's hidden projects out of a session's requests and replies.
func (s Served) Guard() backlog.Guard {
	if len(s.OnlyProjects) == 0 && s.Access.Lowest() > settings.Hidden {
		return backlog.Guard{ShowsAll: true}
	}
	return backlog.Guard{Shows: func(project backlog.Project) bool { return s.Level(project) > settings.Hidden }}
}

// HidesMoreThan reports whether the user has hidden something that an earlier state of the space showed.
func (s Served) HidesMoreThan(earlier Served) bool {
	// Id 0 stands for every project that has no level of its own.
	ids := slices.Concat([]int64{0}, slices.Collect(maps.Keys(s.Access.Projects)), slices.Collect(maps.Keys(earlier.Access.Projects)))
	return slices.ContainsFunc(ids, func(id int64) bool {
		return s.Access.For(id) == settings.Hidden && earlier.Access.For(id) > settings.Hidden
	})
}

// Narrow returns the space with no more access than limit has.
func (s Served) Narrow(limit Served) Served {
	s.Access = s.Access.Narrow(limit.Access)
	switch {
	case len(s.OnlyProjects) == 0:
		s.OnlyProjects = limit.OnlyProjects
	case len(limit.OnlyProjects) > 0:
		isBeyond := func(key string) bool { return !slices.Contains(limit.OnlyProjects, key) }
		s.OnlyProjects = slices.DeleteFunc(slices.Clone(s.OnlyProjects), isBeyond)
		if len(s.OnlyProjects) == 0 {
			s.Access = settings.Access{Level: settings.Hidden}
		}
	}
	return s
}

// State reads the settings and the environment. It uses no network or keychain.
func (r *Registry) State() (State, error) {
	stored, err := r.store.Load()
	if err != nil {
		return State{}, err
	}
	state := State{On: stored.On, Settings: stored}
	env, err := r.store.Environment()
	if err != nil {
		return state, err
	}
	switch {
	case r.demoOnly || stored.UseDemo && env.Address == "" && len(stored.Spaces) == 0:
		state.Spaces = []Served{{URL: demo.URL, Demo: true, Access: stored.DemoAccess}}
		if env.Level != nil {
			state.Spaces[0].Access = demoAccess(stored.DemoAccess, *env.Level)
		}
	case env.Address != "":
		space, err := environmentSpace(env, stored)
		if err != nil {
			return state, err
		}
		state.Spaces = []Served{space}
		state.indexFromEnv = env.Index
	default:
		for _, space := range stored.Spaces {
			state.Spaces = append(state.Spaces, Served{URL: space.URL, Access: space.Access})
		}
	}
	for i := range state.Spaces {
		space := &state.Spaces[i]
		space.OnlyProjects = env.Projects
		if env.Level != nil {
			space.Access = space.Access.Narrow(settings.Access{Level: *env.Level})
		}
		if stored.ReadOnly {
			space.Access = space.Access.Narrow(settings.Access{Level: settings.Read})
		}
	}
	return state, nil
}

// demoAccess lets the environment raise the demo's level, since nothing real is at stake.
func demoAccess(stored settings.Access, level settings.Level) settings.Access {
	stored.Level = level
	return stored
}

func environmentSpace(env settings.Environment, stored settings.Settings) (Served, error) {
	// A space that is also stored keeps its stored limits, plain HTTP included.
	if url, err := backlog.ParseSpaceURL(env.Address, true); err == nil && stored.Space(url) != nil {
		return Served{URL: url, FromEnv: true, Access: stored.Space(url).Access}, nil
	}
	url, err := backlog.ParseSpaceURL(env.Address, false)
	if err != nil {
		return Served{}, fmt.Errorf("%s: %w", settings.URLVariable, err)
	}
	space := Served{URL: url, FromEnv: true, Access: settings.Access{Level: settings.Read}}
	if env.Level != nil {
		space.Access.Level = *env.Level
	}
	return space, nil
}

// Space returns the served space with this URL.
func (s State) Space(url string) (Served, error) {
	for _, space := range s.Spaces {
		if space.URL == url {
			return space, nil
		}
	}
	return Served{}, refusal.New(refusal.NoSpace, url+" is not connected here. The user can add it in the backlog-mcp app.")
}

// Offered returns the spaces that are not hidden altogether.
func (s State) Offered() []Served {
	return slices.DeleteFunc(slices.Clone(s.Spaces), func(space Served) bool { return space.Access.Highest() == settings.Hidden })
}

// Writable reports whether anything may be changed in any space.
func (s State) Writable() bool {
	return slices.ContainsFunc(s.Spaces, func(space Served) bool { return space.Access.Highest() >= settings.Ask })
}

// Hosts returns the host name of each space.
func Hosts(spaces []Served) []string {
	hosts := make([]string, len(spaces))
	for i, space := range spaces {
		hosts[i] = backlog.Host(space.URL)
	}
	return hosts
}

// Pick finds the one space that the `space` argument and every URL agree on.
func (s State) Pick(named string, refs []string) (Served, error) {
	spaces := s.Offered()
	if len(s.Spaces) == 0 {
		return Served{}, refusal.New(refusal.NoSpace, fmt.Sprintf(
			"No Backlog space is connected. The user can open the backlog-mcp app, run `backlog-mcp login`, or set %s and %s.",
			settings.URLVariable, settings.KeyVariable))
	}
	if len(spaces) == 0 {
		return Served{}, refusal.New(refusal.Hidden,
			"The access settings hide everything in Backlog. The user can change them in the backlog-mcp app.")
	}
	all := strings.Join(Hosts(spaces), ", ")
	if named != "" {
		spaces = slices.DeleteFunc(spaces, func(space Served) bool { return !space.isCalled(named) })
	}
	for _, ref := range refs {
		// rows_from takes a local file as well as an attachment's URL.
		if !backlog.IsURL(ref) || strings.HasPrefix(ref, "file:") {
			continue
		}
		if len(spaces) == 1 && !backlog.InSpace(spaces[0].URL, ref) && len(s.Spaces) == 1 {
			_, err := backlog.ParseLink(spaces[0].URL, ref)
			return Served{}, err
		}
		spaces = slices.DeleteFunc(spaces, func(space Served) bool { return !backlog.InSpace(space.URL, ref) })
	}
	switch len(spaces) {
	case 0:
		return Served{}, backlog.Errorf(backlog.BadInput,
			"The `space` argument and every URL of a call must be in one configured space, so nothing was requested. "+
				"The spaces are: %s.", all)
	case 1:
		return spaces[0], nil
	}
	return Served{}, backlog.Errorf(backlog.BadInput, "Several spaces are connected. Pass `space` as one of: %s.", all)
}

func (s Served) isCalled(name string) bool {
	url, err := backlog.ParseSpaceURL(name, true)
	if err == nil {
		return backlog.Host(url) == backlog.Host(s.URL)
	}
	return strings.HasPrefix(backlog.Host(s.URL), text.Fold(name)+".")
}
