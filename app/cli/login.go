package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/settings"
)

type loginCmd struct {
	URL       string `arg:"" optional:"" help:"The space's address, such as acme.backlog.jp. The key is asked for, or read from stdin."`
	AllowHTTP bool   `name:"allow-http" help:"Allow plain HTTP, for an on-premise Backlog. The key then travels unencrypted."`
}

func (c *loginCmd) Run(env *environment) error {
	interactive := env.isTerminal()
	lines := bufio.NewScanner(transform.NewReader(io.LimitReader(env.stdin, 64<<10), unicode.BOMOverride(transform.Nop)))
	readLine := func() string {
		for lines.Scan() && strings.TrimSpace(lines.Text()) == "" && !interactive {
		}
		return lines.Text()
	}
	if c.URL == "" {
		if interactive {
			_, _ = fmt.Fprint(env.stderr, "Space address (such as acme.backlog.jp): ")
		}
		c.URL = readLine()
	}
	url, err := backlog.ParseSpaceURL(c.URL, c.AllowHTTP)
	if err != nil {
		return err
	}
	var key string
	if interactive {
		_, _ = fmt.Fprintf(env.stderr, "Issue an API key at %s\nAPI key (not shown): ", backlog.APIKeyPage(url))
		typed, err := term.ReadPassword(int(env.stdin.Fd()))
		_, _ = fmt.Fprintln(env.stderr)
		if err != nil {
			return err
		}
		key = string(typed)
	} else {
		key = readLine()
	}
	ctx, cancel := context.WithTimeout(env.ctx, pipeline.CallTimeout)
	defer cancel()
	host := env.host(false)
	account, err := host.Spaces.Login(ctx, url, key, c.AllowHTTP)
	if err != nil {
		return err
	}
	env.say("Hello, %s. The key for %s (%s) is in the OS keychain.", account.User, account.Space, backlog.Host(account.URL))
	if state, err := host.Spaces.State(); err == nil {
		env.say("%s. Next: `backlog-mcp config CLIENT --install`.", stateInWords(state))
	}
	return nil
}

type logoutCmd struct {
	URL string `arg:"" optional:"" help:"The space to remove. Needed only when several are stored."`
}

func (c *logoutCmd) Run(env *environment) error {
	host := env.host(false)
	stored, err := host.Store.Load()
	if err != nil {
		return err
	}
	if len(stored.Spaces) == 0 && c.URL == "" {
		env.say("No space is stored.")
		return nil
	}
	space, err := storedSpace(&stored, c.URL)
	if err != nil {
		return err
	}
	if err := host.Spaces.Logout(env.ctx, space.URL); err != nil {
		return err
	}
	env.say("Removed %s and its key. The key itself works until you delete it at %s", backlog.Host(space.URL), backlog.APIKeyPage(space.URL))
	return nil
}

// storedSpace finds the space at a typed address, or the only one.
func storedSpace(stored *settings.Settings, address string) (*settings.Space, error) {
	if len(stored.Spaces) == 0 {
		return nil, errors.New("no space is stored; run `backlog-mcp login` first")
	}
	if address == "" && len(stored.Spaces) == 1 {
		return &stored.Spaces[0], nil
	}
	url, _ := backlog.ParseSpaceURL(address, true)
	var hosts []string
	for i, space := range stored.Spaces {
		if backlog.Host(space.URL) == backlog.Host(url) {
			return &stored.Spaces[i], nil
		}
		hosts = append(hosts, backlog.Host(space.URL))
	}
	return nil, fmt.Errorf("name one of the stored spaces: %s", strings.Join(hosts, ", "))
}
