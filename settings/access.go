package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Level is how much an AI client may do. A higher level allows more.
type Level int

// The levels, from least to most.
const (
	Hidden Level = iota
	Read
	Ask
	Write
)

var levelNames = []string{"hidden", "read", "ask", "write"}

// ParseLevel reads a level's name in any case or width.
func ParseLevel(text string) (Level, error) {
	index := slices.Index(levelNames, strings.ToLower(tidy(text)))
	if index < 0 {
		return Hidden, fmt.Errorf("%q is not an access level; use one of %s", text, strings.Join(levelNames, ", "))
	}
	return Level(index), nil
}

func (l Level) String() string { return levelNames[l] }

// MarshalText writes the level's name.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads the level's name.
func (l *Level) UnmarshalText(text []byte) (err error) {
	*l, err = ParseLevel(string(text))
	return err
}

// Access is a space's level and the projects that differ from it.
type Access struct {
	Level Level `json:"level"`
	// Projects goes by id, because a project's key can be renamed.
	Projects map[int64]Level `json:"projects,omitempty"`
}

// UnmarshalJSON refuses unknown keys, since a mistyped one could leave a project unhidden.
func (a *Access) UnmarshalJSON(data []byte) error {
	type plain Access
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*plain)(a))
}

// For returns a project's level. Id 0 stands for no project.
func (a Access) For(projectID int64) Level {
	if level, ok := a.Projects[projectID]; ok {
		return level
	}
	return a.Level
}

// Highest returns the most that is allowed anywhere in the space.
func (a Access) Highest() Level {
	highest := a.Level
	for _, level := range a.Projects {
		highest = max(highest, level)
	}
	return highest
}

// Lowest returns the least that is allowed anywhere in the space.
func (a Access) Lowest() Level {
	lowest := a.Level
	for _, level := range a.Projects {
		lowest = min(lowest, level)
	}
	return lowest
}

// Narrow returns, project by project, the lower of the two levels.
func (a Access) Narrow(other Access) Access {
	narrowed := Access{Level: min(a.Level, other.Level), Projects: map[int64]Level{}}
	for _, projects := range []map[int64]Level{a.Projects, other.Projects} {
		for id := range projects {
			narrowed.Projects[id] = min(a.For(id), other.For(id))
		}
	}
	return narrowed
}

// tidy undoes full-width typing and stray spaces.
func tidy(text string) string { return strings.TrimSpace(norm.NFKC.String(text)) }
