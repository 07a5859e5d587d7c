package state

import (
	"slices"

	"backlog-mcp/app/i18n"
	"backlog-mcp/app/words"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// Summary is the state in a few words, for the header and the tray.
func (s *Settings) Summary() string {
	switch {
	case s.Err != nil:
		return i18n.T("Not working")
	case !s.On:
		return i18n.T("Off")
	case len(s.Spaces) == 0:
		return i18n.T("Not connected yet")
	}
	where := words.Space(s.Spaces[0])
	if len(s.Spaces) > 1 {
		where = i18n.T("%d spaces", len(s.Spaces))
	}
	return i18n.T("On, %s, %s", s.accessSummary(), where)
}

// accessSummary gives the level of the spaces, and counts the projects that are above it.
func (s *Settings) accessSummary() string {
	levels := [...]string{i18n.T("everything hidden"), i18n.T("read-only"), i18n.T("asks before changes"), i18n.T("changes allowed")}
	if s.Stored().ReadOnly {
		return i18n.T("read-only for now")
	}
	usual := s.usualLevel()
	above := 0
	for _, space := range s.Spaces {
		above += len(projectsAbove(space, usual))
	}
	switch above {
	case 0:
		return levels[usual]
	case 1:
		return i18n.T("%s except in one project", levels[usual])
	}
	return i18n.T("%s except in %d projects", levels[usual], above)
}

// usualLevel is the highest level of any space, leaving aside projects that have their own.
func (s *Settings) usualLevel() (usual settings.Level) {
	for _, space := range s.Spaces {
		usual = max(usual, space.Access.Level)
	}
	return usual
}

func projectsAbove(space space.Served, usual settings.Level) (ids []int64) {
	for id, level := range space.Access.Projects {
		if level > usual {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Meaning says what the state means for AI clients, and names the projects in which they may do more.
func (s *Settings) Meaning(projects *Projects) string {
	switch {
	case s.Err != nil || !s.On:
		return i18n.T("Every call from an AI client is refused. Nothing reaches Backlog.")
	case len(s.Spaces) == 0:
		return i18n.T("Connect your Backlog space so that AI clients can use it.")
	}
	usual := s.usualLevel()
	if exceptions := s.exceptions(projects, usual); len(exceptions) > 0 {
		return words.List(exceptions)
	}
	hasLess := slices.ContainsFunc(s.Spaces, func(space space.Served) bool {
		return space.Access.Lowest() < usual || len(space.OnlyProjects) > 0
	})
	if hasLess {
		return i18n.T("%s Some projects have less access.", words.LevelMeaning(usual))
	}
	return words.LevelMeaning(s.HighestLevel())
}

func (s *Settings) exceptions(projects *Projects, usual settings.Level) (named []string) {
	for _, space := range s.Spaces {
		for _, id := range projectsAbove(space, usual) {
			if key := projects.Key(space.URL, id); key != "" {
				named = append(named, i18n.T("%s: %s", key, words.Level(space.Access.For(id))))
			}
		}
	}
	return named
}
