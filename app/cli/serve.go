package cli

import (
	"fmt"
	"net"
	"strings"

	"backlog-mcp/mcp"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/settings"
)

type stdioCmd struct {
	demoFlag
	CustomToolPackages     []string `placeholder:"NAME" help:"Custom tool packages to offer."`
	Tools                  []string `placeholder:"NAME" help:"Offer only these tools."`
	IgnoreTools            []string `placeholder:"NAME" help:"Leave these tools out."`
	EnableToolOutputSchema bool     `help:"List the output schemas of custom tools."`
}

func (c *stdioCmd) Run(env *environment) error {
	names := func(typed []string) []string { return settings.SplitList(strings.Join(typed, ",")) }
	filter := pipeline.Filter{
		Packages: names(c.CustomToolPackages), Only: names(c.Tools), Ignore: names(c.IgnoreTools),
		OutputSchemas: c.EnableToolOutputSchema,
	}
	// An unknown package is only a warning: the built-in tools work, and it may be added later.
	if err := env.host(false).Scripts.CheckNames(filter.Packages); err != nil {
		complain(fmt.Errorf("warning: --custom-tool-packages %w", err))
	}
	host := env.host(c.Demo)
	if name, unknown := host.Pipeline.NoSuchTool(filter, filter.Only); unknown {
		complain(fmt.Errorf("warning: --tools: no tool is named %q", name))
	}
	stopLoops := host.Start(env.ctx)
	defer stopLoops()
	return mcp.New(host, env.version).ServeStdio(env.ctx, filter, env.stdin, env.stdout)
}

type serveCmd struct {
	demoFlag
	Port *int `placeholder:"N" help:"The port, in place of the one in the settings. 0 takes a free one."`
}

func (c *serveCmd) Run(env *environment) error {
	host := env.host(c.Demo)
	state, err := host.Spaces.State()
	if err != nil {
		return err
	}
	if _, err := host.Store.Token(env.ctx); err != nil {
		return err
	}
	port := state.Settings.Port
	if c.Port != nil {
		port = *c.Port
	}
	listener, err := mcp.Listen(port)
	if err != nil {
		return fmt.Errorf("%w. Choose another with --port; if the app is open, it already serves this one", err)
	}
	if address, ok := listener.Addr().(*net.TCPAddr); ok {
		port = address.Port
	}
	_, _ = fmt.Fprintf(env.stderr, "Serving %s (%s). `backlog-mcp config CLIENT --http` prints a client's entry.\n", mcp.Endpoint(port), stateInWords(state))
	stopLoops := host.Start(env.ctx)
	defer stopLoops()
	return mcp.New(host, env.version).ServeEndpoint(env.ctx, listener)
}
