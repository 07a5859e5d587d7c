package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

type toolsCmd struct {
	List   toolsListCmd   `cmd:"" default:"1" help:"Show each package with its tools, settings and load errors."`
	Add    toolsAddCmd    `cmd:"" help:"Install a copy of the package in a folder or zip, in place of one with the same name."`
	New    toolsNewCmd    `cmd:"" help:"Create a working package to edit."`
	Set    toolsSetCmd    `cmd:"" help:"Change a package's settings."`
	Allow  toolsAllowCmd  `cmd:"" help:"Let a package send requests, and so Backlog's data, to an origin. Asks y/n."`
	Deny   toolsDenyCmd   `cmd:"" help:"Stop a package from reaching an origin."`
	Remove toolsRemoveCmd `cmd:"" help:"Uninstall a package. Its files are kept."`
}

type toolsListCmd struct{}

func (*toolsListCmd) Run(env *environment) error {
	current, err := settings.Open(env.home).Load()
	if err != nil {
		return err
	}
	library := env.host(false).Scripts
	packages := library.Packages()
	if len(packages) == 0 {
		env.say("No package is installed. `backlog-mcp tools new my-tools` creates one, and `backlog-mcp tools add PATH` installs one.")
	}
	for _, installed := range packages {
		showPackage(env, library, installed, current)
	}
	return nil
}

func showPackage(env *environment, library *script.Library, shown script.Package, current settings.Settings) {
	offMark := func(disabled []string, name string) string {
		if slices.Contains(disabled, name) {
			return " (switched off)"
		}
		return ""
	}
	env.say("%s%s in %s", strings.TrimSpace(shown.Name+" "+shown.Version), offMark(current.DisabledPackages, shown.Name), shown.Dir)
	for _, info := range shown.Tools {
		access := "reads"
		if info.Writes {
			access = "may write"
		}
		env.say("  tool     %s (%s, %s)%s", info.Name, info.File, access, offMark(current.DisabledTools, info.Name))
	}
	values, err := library.Values(shown.Name)
	if err != nil {
		shown.Problems = append(shown.Problems, err.Error())
	}
	for _, setting := range shown.Settings {
		value, isSet := values[setting.Key]
		switch {
		case isSet:
		case setting.Default != "":
			value = setting.Default + " (default)"
		case setting.Required:
			value = "(required, not set)"
		default:
			value = "(not set)"
		}
		env.say("  setting  %s = %s", setting.Key, value)
	}
	showNetwork(env, shown)
	if len(shown.Rules) > 0 {
		env.say("  warning  Workflow rules and HTTP handlers do not run here, so those in %s never fire. Only tools run.",
			strings.Join(shown.Rules, ", "))
	}
	for _, warning := range shown.Warnings {
		env.say("  warning  %s", warning)
	}
	for _, problem := range shown.Problems {
		env.say("  problem  %s", problem)
	}
}

func showInstalled(env *environment, library *script.Library, installed script.Package) {
	showPackage(env, library, installed, settings.Settings{})
	if installed.Replaced != "" {
		env.say("The former version is kept in %s", installed.Replaced)
	}
	env.say("Edits in the package's folder take effect at the next call. To offer its tools to an AI client:")
	env.say("  backlog-mcp config CLIENT --custom-tool-packages %s --install", installed.Name)
}

type toolsAddCmd struct {
	Path string `arg:"" help:"A folder or zip with a manifest.json."`
}

func (c *toolsAddCmd) Run(env *environment) error {
	library := env.host(false).Scripts
	added, err := library.Add(env.ctx, c.Path)
	if err != nil {
		return err
	}
	if err := confirmOrigins(env, library, added); err != nil {
		return err
	}
	confirmed, err := library.Package(added.Name)
	if err != nil {
		return err
	}
	confirmed.Replaced = added.Replaced
	showInstalled(env, library, confirmed)
	return nil
}

type toolsNewCmd struct {
	Name string `arg:"" help:"The package's name, such as my-tools."`
	From string `placeholder:"TOOL" help:"Start from a copy of this built-in tool."`
}

func (c *toolsNewCmd) Run(env *environment) error {
	host := env.host(false)
	var from *tool.Tool
	var names []string
	for _, builtin := range host.Pipeline.Builtin() {
		names = append(names, builtin.Name)
		if text.Fold(builtin.Name) == text.Fold(c.From) {
			from = &builtin
		}
	}
	if c.From != "" && from == nil {
		return fmt.Errorf("no built-in tool is called %q. The tools are: %s", c.From, strings.Join(names, ", "))
	}
	created, err := host.Scripts.New(env.ctx, c.Name, from)
	if err != nil {
		return err
	}
	showInstalled(env, host.Scripts, created)
	return nil
}

type toolsSetCmd struct {
	Name   string   `arg:"" help:"The package's name."`
	Values []string `arg:"" name:"key=value" help:"The settings to change. KEY= with no value unsets one. A secret's KEY alone asks for it, or reads it from stdin."`
}

func (c *toolsSetCmd) Run(env *environment) error {
	library := env.host(false).Scripts
	installed, err := library.Package(c.Name)
	if err != nil {
		return err
	}
	plain, secrets := map[string]string{}, map[string]string{}
	for _, pair := range c.Values {
		key, value, hasValue := strings.Cut(pair, "=")
		key = text.Tidy(key)
		isSecret := slices.ContainsFunc(installed.Secrets, func(secret script.Secret) bool { return secret.Key == key })
		switch {
		case isSecret && hasValue:
			secrets[key] = value
		case isSecret:
			if secrets[key], err = readSecret(env, key); err != nil {
				return err
			}
		case hasValue:
			plain[key] = value
		default:
			// It is not repeated, since it may be a secret that lacks its KEY=.
			return errors.New("one argument is not KEY=VALUE, so nothing was saved")
		}
	}
	if err := library.SetValues(c.Name, plain); err != nil {
		return err
	}
	for key, value := range secrets {
		if err := library.SetSecret(env.ctx, c.Name, key, value); err != nil {
			return err
		}
	}
	env.say("Saved. The next call uses the new settings.")
	return nil
}

type toolsRemoveCmd struct {
	Name string `arg:"" help:"The package's name."`
}

func (c *toolsRemoveCmd) Run(env *environment) error {
	library := env.host(false).Scripts
	if err := library.Remove(c.Name); err != nil {
		return err
	}
	env.say("Removed %s. Its files are kept in %s", c.Name, library.RemovedDir())
	return nil
}
