package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/script"
	"backlog-mcp/mcp/script/web"
)

type toolsAllowCmd struct {
	Name   string   `arg:"" help:"The package's name."`
	Origin string   `arg:"" help:"A scheme and host, such as https://hooks.slack.com."`
	Secret []string `placeholder:"KEY" help:"Send this secret setting to that origin and no other. Needed when a package has several origins."`
}

func (c *toolsAllowCmd) Run(env *environment) error {
	library := env.host(false).Scripts
	installed, err := library.Package(c.Name)
	if err != nil {
		return err
	}
	origin, err := library.CheckOrigin(c.Origin)
	if err != nil {
		return err
	}
	for _, key := range c.Secret {
		if !slices.ContainsFunc(installed.Secrets, func(secret script.Secret) bool { return secret.Key == key }) {
			return fmt.Errorf("%s has no secret setting %q, so nothing was allowed", installed.Name, key)
		}
	}
	if slices.Contains(installed.Network.Allowed, origin) && len(c.Secret) == 0 {
		env.say("%s may already reach %s.", installed.Name, origin)
		return nil
	}
	if !env.isTerminal() {
		return errors.New("allowing an origin needs your y/n on a terminal, so nothing was allowed. It can also be done under Tools in the app")
	}
	allowed, err := askToAllow(env, library, installed, origin, c.Secret)
	if err == nil && !allowed {
		return errors.New("nothing was allowed")
	}
	return err
}

// askToAllow says what allowing an origin means, and allows it after a yes. chosen are the secrets to send there.
func askToAllow(env *environment, library *script.Library, installed script.Package, origin web.Origin, chosen []string) (bool, error) {
	env.say("The package %s could then send %s anything that it can read in Backlog: issues, comments, pages and files.",
		installed.Name, origin)
	if !origin.IsEncrypted() {
		env.say("The connection is not encrypted.")
	}
	if origin.IsLocal() {
		env.say("That address is on this computer or its private network.")
	}
	if keys := slices.Concat(installed.SecretsFor(origin), chosen); len(keys) > 0 {
		slices.Sort(keys)
		env.say("These secret settings would go there: %s.", strings.Join(slices.Compact(keys), ", "))
	}
	if !env.confirm(fmt.Sprintf("Allow %s?", origin)) {
		return false, nil
	}
	if err := library.Allow(installed.Name, origin); err != nil {
		return false, err
	}
	for _, key := range chosen {
		if err := library.ChooseSecretOrigin(installed.Name, key, origin); err != nil {
			return true, err
		}
	}
	env.say("Allowed.")
	now, err := library.Package(installed.Name)
	for _, secret := range now.Secrets {
		if secret.IsSet && secret.Origin == "" {
			env.say("The secret %s goes nowhere until you choose its origin: backlog-mcp tools allow %s ORIGIN --secret %s",
				secret.Key, installed.Name, secret.Key)
		}
	}
	return true, err
}

// confirmOrigins asks, after a package was replaced, which of the former version's origins the new one keeps.
func confirmOrigins(env *environment, library *script.Library, installed script.Package) error {
	if !env.isTerminal() {
		return nil
	}
	for _, origin := range installed.Network.Unconfirmed {
		env.say("The former version was allowed to reach %s. The new one is other code.", origin)
		allowed, err := askToAllow(env, library, installed, origin, nil)
		if err == nil && !allowed {
			err = library.Deny(installed.Name, origin)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type toolsDenyCmd struct {
	Name   string `arg:"" help:"The package's name."`
	Origin string `arg:"" help:"An origin that tools list shows."`
}

func (c *toolsDenyCmd) Run(env *environment) error {
	library := env.host(false).Scripts
	origin, err := web.ParseOrigin(c.Origin)
	if err != nil {
		return err
	}
	if err := library.Deny(c.Name, origin); err != nil {
		return err
	}
	env.say("%s cannot reach %s.", c.Name, origin)
	// List what is still allowed, so that a mistyped origin is noticed.
	installed, err := library.Package(c.Name)
	for _, allowed := range installed.Network.Allowed {
		env.say("It may still reach %s.", allowed)
	}
	return err
}

func showNetwork(env *environment, shown script.Package) {
	for _, secret := range shown.Secrets {
		env.say("  secret   %s (%s)", secret.Key, secretState(secret, shown.Network))
	}
	for _, origin := range shown.Network.Allowed {
		env.say("  allowed  %s", origin)
	}
	for _, origin := range shown.Network.Unconfirmed {
		env.say("  refused  %s, which the former version had. To keep it: backlog-mcp tools allow %s %s", origin, shown.Name, origin)
	}
	for _, origin := range shown.Network.Refused {
		env.say("  refused  %s, which it tried to reach. To allow it: backlog-mcp tools allow %s %s", origin, shown.Name, origin)
	}
}

func secretState(secret script.Secret, network script.Network) string {
	source := "in the keychain"
	switch {
	case !secret.IsSet && secret.Required:
		return "required, not set"
	case !secret.IsSet:
		return "not set"
	case secret.FromVariable:
		source = "from " + secret.Variable
	}
	switch {
	case secret.Origin == "":
		return source + ", with no origin to go to"
	case !slices.Contains(network.Allowed, secret.Origin):
		return fmt.Sprintf("%s, for %s, which is not allowed", source, secret.Origin)
	}
	return fmt.Sprintf("%s, sent only to %s", source, secret.Origin)
}

// readSecret reads a value from the terminal or stdin, which keeps it out of the shell's history.
func readSecret(env *environment, key string) (value string, err error) {
	if env.isTerminal() {
		value, err = env.askHidden(key + " (not shown): ")
	} else {
		var piped []byte
		piped, err = io.ReadAll(transform.NewReader(io.LimitReader(env.stdin, 64<<10), unicode.BOMOverride(transform.Nop)))
		value = string(piped)
	}
	if err == nil && text.Tidy(value) == "" {
		err = fmt.Errorf("no value was given for %s, so nothing was saved. %[1]s= removes it", key)
	}
	return value, err
}
