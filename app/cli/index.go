package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

type indexCmd struct {
	Status indexStatusCmd `cmd:"" default:"withargs" help:"Show what the index holds, its age and size, and what is left to fetch."`
	On     indexOnCmd     `cmd:"" help:"Keep an encrypted copy of projects on this computer, for search and query."`
	Off    indexOffCmd    `cmd:"" help:"Stop keeping the copy, and delete it."`
	Sync   indexSyncCmd   `cmd:"" help:"Bring the index up to date now."`
}

type indexSpaceFlag struct {
	Space string `placeholder:"URL" help:"The space. Without it, every space."`
}

// each runs work on the space that was named, or on every one.
func (f indexSpaceFlag) each(host *host.Host, work func(space.State, space.Served) error) error {
	state, err := host.Spaces.State()
	if err != nil {
		return err
	}
	spaces := state.Spaces
	if f.Space != "" || len(spaces) == 0 {
		named, err := state.Pick(f.Space, nil)
		if err != nil {
			return err
		}
		spaces = []space.Served{named}
	}
	var failures []error
	for _, served := range spaces {
		failures = append(failures, work(state, served))
	}
	return errors.Join(failures...)
}

type indexOnCmd struct {
	indexSpaceFlag
	Projects []string `arg:"" optional:"" name:"project" help:"The projects to keep. Without any, every one that is not hidden."`
	Files    bool     `help:"Also keep the text inside attachments of up to 10 MB. They are fetched last."`
}

func (c *indexOnCmd) Run(env *environment) error {
	host := env.host(false)
	return c.each(host, func(state space.State, served space.Served) error {
		if served.Demo {
			env.say("The demo space always has an index, in memory.")
			return nil
		}
		if len(c.Projects) > 0 && len(state.Spaces) > 1 && c.Space == "" {
			return fmt.Errorf("several spaces are stored; pass --space %s if the projects are there", backlog.Host(served.URL))
		}
		projects, err := c.chosenProjects(env, host, served)
		if err != nil {
			return err
		}
		if err := host.Spaces.TurnIndexOn(served.URL, settings.Index{Projects: backlog.IDs(projects), Files: c.Files}); err != nil {
			return err
		}
		what := "every project that is not hidden"
		if len(projects) > 0 {
			what = strings.Join(backlog.Names(projects), ", ")
		}
		env.say("The index of %s is on, for %s. It is encrypted; check that your contract with Nulab allows a copy.", backlog.Host(served.URL), what)
		env.say("It fills while the app or an AI client runs. `backlog-mcp index sync` fills it now.")
		return nil
	})
}

func (c *indexOnCmd) chosenProjects(env *environment, host *host.Host, served space.Served) ([]backlog.Project, error) {
	names := settings.SplitList(strings.Join(c.Projects, ","))
	if len(names) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(env.ctx, pipeline.CallTimeout)
	defer cancel()
	all, err := host.Spaces.Projects(ctx, served.URL)
	if err != nil {
		return nil, err
	}
	if len(c.Projects) == 1 && len(backlog.Matches(all, c.Projects[0])) == 1 {
		// A project's name may have spaces.
		names = c.Projects
	}
	var chosen []backlog.Project
	for _, name := range names {
		project, err := backlog.Match(all, name, "project")
		if err != nil {
			return nil, err
		}
		if served.Access.For(project.ID) == settings.Hidden {
			return nil, fmt.Errorf("%s is hidden, so it cannot be in the index; `backlog-mcp access` changes that", project.Key)
		}
		chosen = append(chosen, project)
	}
	return backlog.Distinct(chosen), nil
}

type indexOffCmd struct{ indexSpaceFlag }

func (c *indexOffCmd) Run(env *environment) error {
	host := env.host(false)
	return c.each(host, func(_ space.State, served space.Served) error {
		if served.Demo {
			env.say("The demo space's index is only in memory.")
			return nil
		}
		if err := host.Spaces.TurnIndexOff(served.URL); err != nil {
			return err
		}
		env.say("The index of %s is off, and deleted.", backlog.Host(served.URL))
		if kept, _ := host.Spaces.IndexAt(served.URL); kept != nil {
			env.say("A server that has %s=on will build it again.", settings.IndexVariable)
		}
		return nil
	})
}

type indexStatusCmd struct {
	demoFlag
	indexSpaceFlag
}

func (c *indexStatusCmd) Run(env *environment) error {
	host := env.host(c.Demo)
	return c.each(host, func(state space.State, served space.Served) error {
		if _, isOn := state.IndexOf(served); !isOn {
			env.say("%s: the index is off. `backlog-mcp index on` turns it on.", backlog.Host(served.URL))
			return nil
		}
		if served.Demo {
			return syncIndex(env, host, served, index.Sweep)
		}
		_, err := printIndexStatus(env, host, served)
		return err
	})
}

type indexSyncCmd struct {
	demoFlag
	indexSpaceFlag
	Full bool `help:"Also read every thread again, which finds edited comments."`
}

func (c *indexSyncCmd) Run(env *environment) error {
	host := env.host(c.Demo)
	depth := index.Sweep
	if c.Full {
		depth = index.Full
	}
	synced := false
	err := c.each(host, func(state space.State, served space.Served) error {
		if _, isOn := state.IndexOf(served); !isOn {
			return nil
		}
		synced = true
		return syncIndex(env, host, served, depth)
	})
	if err == nil && !synced {
		return errors.New("the index is off; `backlog-mcp index on` turns it on")
	}
	return errors.Join(err, index.DeleteUnused(env.home))
}

func syncIndex(env *environment, host *host.Host, served space.Served, depth index.Depth) error {
	bar := newIndexProgress(env.stderr)
	err := space.ErrIndexSettingsChanged
	for errors.Is(err, space.ErrIndexSettingsChanged) {
		var kept *space.Index
		if kept, err = host.Spaces.IndexAt(served.URL); err != nil {
			break
		}
		if kept == nil {
			err = errors.New("the index was turned off")
			break
		}
		err = kept.Fill(env.ctx, depth, bar.show)
	}
	bar.clear()
	if env.ctx.Err() != nil {
		return errors.New("stopped; the next sync goes on from here")
	}
	if err != nil {
		return err
	}
	status, err := printIndexStatus(env, host, served)
	if err == nil && !status.IsComplete() && status.Problem != "" {
		return errReported
	}
	return err
}

func printIndexStatus(env *environment, host *host.Host, served space.Served) (index.Status, error) {
	name := backlog.Host(served.URL)
	status, err := host.Spaces.IndexStatus(env.ctx, served.URL)
	if errors.Is(err, index.ErrDamaged) {
		env.say("%s: the index was damaged, and has been deleted. `backlog-mcp index sync` builds it again.", name)
		return index.Status{}, nil
	}
	if err != nil {
		return status, err
	}
	if status.Checked.IsZero() {
		env.say("%s: the index is on, and still empty. `backlog-mcp index sync` fills it now. %s", name, status.Problem)
		return status, nil
	}
	env.say("%s: the index is on, for %s", name, strings.Join(backlog.Names(status.Projects), ", "))
	env.say("  Holds    %d issues, %d comments, %d wiki pages, %d documents, %d pull requests, %d attachments",
		status.Items[index.Issue], status.Comments, status.Items[index.Wiki], status.Items[index.Document],
		status.Items[index.PullRequest], status.Items[index.File])
	env.say("  Checked  %s, %s ago", backlog.FormatTime(status.Checked, status.Zone), time.Since(status.Checked).Round(time.Second))
	env.say("  Size     %.1f MB", float64(status.Bytes)/1e6)
	if status.IsComplete() {
		env.say("  Left     nothing; it is complete")
	} else {
		env.say("  Left     %d items to fetch, about %s", status.Left, status.TimeLeft)
	}
	if status.Problem != "" {
		env.say("  Problem  %s", status.Problem)
	}
	return status, nil
}

// indexProgress is a bar on a terminal, and a line now and then anywhere else.
type indexProgress struct {
	out        io.Writer
	isTerminal bool
	lastLine   time.Time
}

func newIndexProgress(out io.Writer) *indexProgress {
	file, isFile := out.(*os.File)
	return &indexProgress{out: out, isTerminal: isFile && term.IsTerminal(int(file.Fd()))}
}

const progressColumns = 72

func (p *indexProgress) show(status index.Status) {
	const width = 24
	total := max(status.Done+status.Left, 1)
	filled := width * status.Done / total
	line := fmt.Sprintf("[%s%s] %d of %d, about %s left",
		strings.Repeat("#", filled), strings.Repeat("-", width-filled), status.Done, total, status.TimeLeft)
	switch {
	case p.isTerminal:
		fmt.Fprintf(p.out, "\r%-*s", progressColumns, line)
	case time.Since(p.lastLine) >= 10*time.Second:
		fmt.Fprintln(p.out, line)
		p.lastLine = time.Now()
	}
}

func (p *indexProgress) clear() {
	if p.isTerminal {
		fmt.Fprintf(p.out, "\r%*s\r", progressColumns, "")
	}
}
