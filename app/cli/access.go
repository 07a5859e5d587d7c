package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/settings"
)

type accessCmd struct {
	demoFlag
	Level    string   `arg:"" optional:"" help:"hidden, read, ask or write; or inherit, for projects. Without it, the levels are listed."`
	Projects []string `arg:"" optional:"" name:"project" help:"The projects to set. Without any, the space's own level is set."`
	Space    string   `placeholder:"URL" help:"The space. Needed only when several are stored."`
}

func (c *accessCmd) Run(env *environment) error {
	ctx, cancel := context.WithTimeout(env.ctx, pipeline.CallTimeout)
	defer cancel()
	host := env.host(c.Demo)
	stored, err := host.Store.Load()
	if err != nil {
		return err
	}
	url, access, err := c.target(&stored)
	if err != nil {
		return err
	}
	var projects []backlog.Project
	if c.Level == "" || len(c.Projects) > 0 {
		if projects, err = host.Spaces.Projects(ctx, url); err != nil {
			return err
		}
	}
	if c.Level != "" {
		if err := c.confirm(env, url, *access, projects); err != nil {
			return err
		}
		err = host.Store.Update(func(current *settings.Settings) (err error) {
			if _, access, err = c.target(current); err != nil {
				return err
			}
			return c.set(access, projects)
		})
		if err != nil {
			return err
		}
	}
	env.say("%-8s %s", access.Level.String(), backlog.Host(url))
	if len(projects) == 0 && len(access.Projects) > 0 {
		env.say("Projects with a level of their own keep it. `backlog-mcp access` lists them.")
	}
	for _, project := range projects {
		env.say("%-8s   %s  %s", access.For(project.ID).String(), project.Key, project.Name)
	}
	return nil
}

// confirm asks the user if the command would let AI clients do more anywhere.
func (c *accessCmd) confirm(env *environment, url string, before settings.Access, projects []backlog.Project) error {
	after := settings.Access{Level: before.Level, Projects: maps.Clone(before.Projects)}
	if err := c.set(&after, projects); err != nil {
		return err
	}
	widens := after.Level > before.Level
	for _, project := range projects {
		widens = widens || after.For(project.ID) > before.For(project.ID)
	}
	if !widens {
		return nil
	}
	where := cmp.Or(strings.Join(c.Projects, ", "), backlog.Host(url))
	return env.confirmWidening(fmt.Sprintf("Let AI clients do more in %s, by setting it to %s?", where, c.Level))
}

func (c *accessCmd) target(stored *settings.Settings) (url string, access *settings.Access, err error) {
	if c.Demo || stored.UseDemo && len(stored.Spaces) == 0 {
		return demo.URL, &stored.DemoAccess, nil
	}
	space, err := storedSpace(stored, c.Space)
	if err != nil && len(stored.Spaces) > 0 {
		return "", nil, fmt.Errorf("%w. Pass it with --space", err)
	}
	if err != nil {
		return "", nil, fmt.Errorf("%w (a space from the environment takes its level from %s)", err, settings.AccessVariable)
	}
	return space.URL, &space.Access, nil
}

func (c *accessCmd) set(access *settings.Access, projects []backlog.Project) error {
	inherit := strings.EqualFold(c.Level, "inherit")
	level, err := settings.ParseLevel(c.Level)
	switch {
	case inherit && len(c.Projects) == 0:
		return errors.New("inherit needs the projects that are to follow the space's level")
	case !inherit && err != nil:
		return err
	case len(c.Projects) == 0:
		access.Level = level
	case access.Projects == nil:
		access.Projects = map[int64]settings.Level{}
	}
	for _, name := range c.Projects {
		project, err := backlog.Match(projects, name, "project")
		if err != nil {
			return err
		}
		access.Projects[project.ID] = level
		if inherit {
			delete(access.Projects, project.ID)
		}
	}
	return nil
}
