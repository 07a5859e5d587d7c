package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"backlog-mcp/app/clients"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/host"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/settings"
)

type configCmd struct {
	Client             string   `arg:"" help:"claude-desktop, claude-code, codex, cursor, vscode, gemini, windsurf, cline, zed, kiro, junie or opencode."`
	HTTP               bool     `name:"http" help:"Connect over HTTP with the token, in place of stdio."`
	Install            bool     `xor:"action" help:"Add the entry to the client's file, or repair it."`
	Remove             bool     `xor:"action" help:"Take the entry out of the client's file."`
	DryRun             bool     `help:"With --install or --remove: show the change and write nothing."`
	ReplaceNulab       bool     `xor:"replace" help:"With --install: move the space and key of Nulab's server to the keychain, and replace its entry."`
	Force              bool     `xor:"replace" help:"With --install: replace another server that is named backlog."`
	CustomToolPackages []string `placeholder:"NAME" help:"Custom tool packages to offer this client."`
	demoFlag
}

func (c *configCmd) Validate() error {
	switch {
	case (c.ReplaceNulab || c.Force) && !c.Install:
		return errors.New("--replace-nulab and --force go with --install")
	case c.DryRun && !c.Install && !c.Remove:
		return errors.New("--dry-run goes with --install or --remove")
	case c.Demo && c.HTTP:
		return errors.New("an HTTP entry gets whatever the server serves: leave --demo out here, and run `backlog-mcp serve --demo`")
	}
	return nil
}

func (c *configCmd) Run(env *environment) error {
	client, err := clients.Find(c.Client)
	if err != nil {
		return err
	}
	if c.Remove {
		return c.remove(env, client)
	}
	host := env.host(false)
	entry, err := c.entry(env, host.Store, client)
	if err != nil {
		return err
	}
	if c.Install {
		return c.install(env, host, client, entry)
	}
	return printSnippet(env, client, entry)
}

func (c *configCmd) entry(env *environment, store *settings.Store, client clients.Client) (clients.Entry, error) {
	if c.HTTP && !client.HTTP { // before the keychain is asked for a token
		return clients.Entry{}, fmt.Errorf("%s %w", client.Name, clients.ErrNoHTTP)
	}
	current, err := store.Load()
	if err != nil {
		return clients.Entry{}, err
	}
	entry, err := clients.LocalEntry(env.home, current)
	entry.HTTP, entry.Demo = c.HTTP, c.Demo
	if c.CustomToolPackages != nil {
		entry.Packages = settings.SplitList(strings.Join(c.CustomToolPackages, ","))
		entry.KeepPackages = false
		if err := env.host(false).Scripts.CheckNames(entry.Packages); err != nil {
			return clients.Entry{}, fmt.Errorf("--custom-tool-packages %w", err)
		}
	}
	if c.HTTP && err == nil {
		entry.Token, err = store.Token(env.ctx)
	}
	return entry, err
}

// printSnippet keeps stdout to the snippet alone, so that it can be piped.
func printSnippet(env *environment, client clients.Client, entry clients.Entry) error {
	snippet, err := client.Snippet(entry)
	if err != nil {
		return err
	}
	fmt.Fprintf(env.stderr, "%s's entry, to merge into %s:\n", client.Name, activity.Printable(client.Path()))
	_, err = fmt.Fprint(env.stdout, snippet)
	return err
}

func (c *configCmd) install(env *environment, host *host.Host, client clients.Client, entry clients.Entry) error {
	status, entry := client.InspectWithToken(entry, func() (string, error) { return host.Store.Token(env.ctx) })
	plan := client.PlanAdd
	switch {
	case c.ReplaceNulab && (status.Nulab != nil || status.State != clients.Added):
		plan = client.PlanReplaceNulab
	case c.Force:
		plan = client.PlanOverwrite
	}
	edit, err := plan(entry)
	if err == nil && c.ReplaceNulab && status.Nulab != nil && !c.DryRun {
		err = storeNulabKeys(env, host, status.Nulab)
	}
	if err == nil {
		err = c.apply(env, client, edit)
	}
	if err != nil {
		return explainRefusal(env, client, entry, status, err)
	}
	switch {
	case edit.Unchanged:
		env.say("%s already has this entry in %s.", client.Name, edit.Path)
	case !c.DryRun:
		env.say("Added %q to %s. %s", clients.ServerName, edit.Path, client.AfterEdit.Text(client.Name))
	}
	c.advise(env, host, client, entry)
	return nil
}

func (c *configCmd) apply(env *environment, client clients.Client, edit clients.Edit) error {
	if !c.DryRun {
		if err := client.Apply(edit, activity.Open(env.home)); err != nil {
			return err
		}
	}
	fmt.Fprint(env.stdout, edit.Diff)
	switch {
	case c.DryRun && !edit.Unchanged:
		env.say("Nothing was written.")
	case edit.Backup != "":
		env.say("The earlier file is kept as %s. Each Backlog API key found in it reads REMOVED; other secrets are as they were.", edit.Backup)
	}
	if edit.Warning != nil {
		complain(fmt.Errorf("warning: %w", edit.Warning))
	}
	return nil
}

func storeNulabKeys(env *environment, host *host.Host, nulab *clients.Nulab) error {
	for _, space := range nulab.Spaces() {
		ctx, cancel := context.WithTimeout(env.ctx, pipeline.CallTimeout)
		adopted, err := host.Spaces.Adopt(ctx, space.Domain, space.APIKey)
		cancel()
		host, user := backlog.Host(adopted.URL), activity.Printable(adopted.User)
		switch {
		case backlog.KindOf(err) == backlog.BadKey:
			return fmt.Errorf("the entry for Nulab's server was left alone: its key for %s no longer works. Connect the space with `backlog-mcp login`, then run this again", activity.Printable(space.Domain))
		case err != nil:
			return fmt.Errorf("the entry for Nulab's server was left alone, because its key could not be stored: %w", err)
		case adopted.Refused:
			env.say("The file's key for %s no longer works. The space stays connected as %s.", host, user)
		case adopted.Kept:
			env.say("%s stays connected as %s, with the key that it had. The file's key is not stored.", host, user)
		default:
			env.say("The key for %s is in the OS keychain. A new space is read-only until `backlog-mcp access` allows more.", host)
		}
	}
	return nil
}

// explainRefusal adds the way forward to an error from a plan or an edit.
func explainRefusal(env *environment, client clients.Client, entry clients.Entry, status clients.Status, err error) error {
	_, leftAlone := errors.AsType[*clients.FileError](err)
	switch {
	case errors.Is(err, clients.ErrNameTaken) && status.Nulab != nil && status.Nulab.Name == clients.ServerName:
		return fmt.Errorf("%w: Nulab's, with its API key in plain text.\nAdd --replace-nulab to move its space and key to the OS keychain and replace the entry", err)
	case errors.Is(err, clients.ErrNameTaken):
		return fmt.Errorf("%w.\nRename that one, or add --force to replace it", err)
	case leftAlone && !errors.Is(err, clients.ErrChanged):
		complain(err)
		if err := printSnippet(env, client, entry); err != nil {
			return err
		}
		return errReported
	}
	return err
}

// advise says what still stands between the client and Backlog.
func (c *configCmd) advise(env *environment, host *host.Host, client clients.Client, entry clients.Entry) {
	if nulab := client.Inspect(entry).Nulab; nulab != nil && !c.DryRun {
		env.say("Nulab's server %q has an API key in plain text there. To move it to the OS keychain: backlog-mcp config %s --install --replace-nulab", nulab.Name, client.ID)
	}
	state, err := host.Spaces.State()
	switch {
	case entry.HTTP:
		env.say("%s works while the app, or `backlog-mcp serve`, is running.", mcp.Endpoint(entry.Port))
	case err != nil || entry.Demo || c.DryRun:
	case len(state.Spaces) == 0:
		env.say("No space is connected yet: run `backlog-mcp login`.")
	case state.Spaces[0].FromEnv && len(state.Settings.Spaces) == 0:
		env.say("The entry holds no key, and clients may not pass %s on: store the space with `backlog-mcp login`.", settings.KeyVariable)
	}
}

func (c *configCmd) remove(env *environment, client clients.Client) error {
	edit, err := client.PlanRemove()
	if errors.Is(err, clients.ErrNameTaken) {
		return fmt.Errorf("the server named %q in %s is not this program, so it was left alone", clients.ServerName, client.Path())
	}
	if err != nil {
		return err
	}
	if err := c.apply(env, client, edit); err != nil {
		return err
	}
	switch {
	case edit.Unchanged:
		env.say("%s has no entry for this server in %s.", client.Name, edit.Path)
	case !c.DryRun:
		env.say("Removed %q from %s. %s", clients.ServerName, edit.Path, client.AfterEdit.Text(client.Name))
	}
	return nil
}
