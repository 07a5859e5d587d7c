package state

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/space"
)

// Projects is each space's list of projects, hidden ones too, for the user's own eyes.
type Projects struct {
	loop   *Loop
	spaces *space.Registry
	keys   *Keys
	lists  map[string]ProjectList // by space
}

// ProjectList is Backlog's last answer for one space.
type ProjectList struct {
	All    []backlog.Project
	Loaded bool
	Err    error
}

// Of returns a space's projects, and asks Backlog for them the first time.
func (p *Projects) Of(spaceURL string) ProjectList {
	if _, asked := p.lists[spaceURL]; !asked {
		p.Load(spaceURL)
	}
	return p.lists[spaceURL]
}

// Load asks Backlog again. A list that is there stays in sight meanwhile.
func (p *Projects) Load(spaceURL string) {
	if earlier := p.lists[spaceURL]; !earlier.Loaded || earlier.Err != nil {
		p.lists[spaceURL] = ProjectList{}
	}
	Background(p.loop, func(ctx context.Context) ([]backlog.Project, error) {
		ctx, cancel := context.WithTimeout(ctx, BacklogTimeout)
		defer cancel()
		return p.spaces.Projects(ctx, spaceURL)
	}, func(projects []backlog.Project, err error) {
		p.lists[spaceURL] = ProjectList{All: projects, Loaded: true, Err: err}
		p.keys.noteContact(spaceURL, err != nil)
	})
}

// Key returns a project's key, or "" while it is not known.
func (p *Projects) Key(spaceURL string, id int64) string {
	for _, project := range p.Of(spaceURL).All {
		if project.ID == id {
			return project.Key
		}
	}
	return ""
}
