// Package cli is the command line.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/host"
	"backlog-mcp/settings"
)

// Window opens the window and the tray, and returns when the user quits.
type Window func(hidden, demo bool) error

type commands struct {
	Version kong.VersionFlag `help:"Print the version."`

	Window  windowCmd  `cmd:"" default:"withargs" help:"Open the window and the tray. This is what runs when no command is given."`
	Stdio   stdioCmd   `cmd:"" help:"Serve MCP on stdin and stdout. AI clients start this themselves."`
	Serve   serveCmd   `cmd:"" help:"Serve MCP on http://127.0.0.1:PORT/mcp with no window."`
	Call    callCmd    `cmd:"" help:"Make one tool call and print its result."`
	Login   loginCmd   `cmd:"" help:"Check an API key and store it in the OS keychain."`
	Logout  logoutCmd  `cmd:"" help:"Remove a space and its key."`
	On      onCmd      `cmd:"" help:"Switch the server on."`
	Off     offCmd     `cmd:"" help:"Switch the server off: every call is refused."`
	Status  statusCmd  `cmd:"" help:"Show the switch, the spaces and their access."`
	Access  accessCmd  `cmd:"" help:"Set what AI clients may do in a space or its projects."`
	Uploads uploadsCmd `cmd:"" help:"List, add and remove the folders that files may be uploaded from."`
	Index   indexCmd   `cmd:"" help:"Keep, update and delete the local index that search and query use."`
	Log     logCmd     `cmd:"" help:"Show the activity log."`
	Review  reviewCmd  `cmd:"" help:"List, allow, deny or stop the changes that wait or run."`
	Undo    undoCmd    `cmd:"" help:"Take back the change that a call in the log made."`
	Tools   toolsCmd   `cmd:"" help:"Add, list, create and remove packages of custom tools."`
	Config  configCmd  `cmd:"" help:"Print an AI client's entry for this server, or add it to the client's file."`
	Doctor  doctorCmd  `cmd:"" help:"Check the keychain, network, key, port and clients, and say how to fix each."`
}

// environment is what every command runs in.
type environment struct {
	ctx            context.Context //nolint:containedctx // It lives exactly as long as the one command.
	version, home  string
	window         Window
	stdin          *os.File
	stdout, stderr io.Writer
}

func (e *environment) host(demo bool) *host.Host { return host.Open(e.home, demo) }

// say prints a line. Values may come from Backlog or a client, so strings are made printable.
func (e *environment) say(format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = activity.Printable(text)
		}
	}
	_, _ = fmt.Fprintf(e.stdout, format+"\n", args...)
}

// errReported ends a command with status 1 after it has said why itself.
var errReported = errors.New("reported")

// Main runs the command line and returns the exit status: 1 for a failure, 2 for bad usage.
func Main(version string, window Window) int {
	parser := kong.Must(&commands{}, kong.Name("backlog-mcp"), kong.Vars{"version": "backlog-mcp " + version},
		kong.Description("A local MCP server for Nulab's Backlog, with a tray app. Not a Nulab product."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
	command, err := parser.Parse(os.Args[1:])
	if err != nil {
		if len(os.Args) > 1 && os.Args[1] == "login" {
			// The parser would repeat the stray argument, which is most likely the key.
			err = errors.New("login takes only the space's address and --allow-http. The key is asked for or read from stdin, never an argument")
		}
		complain(fmt.Errorf("%w\nRun `backlog-mcp --help` for the commands and their options", err))
		return 2
	}
	home, err := settings.Home()
	if err == nil {
		ctx := context.Background()
		// The window and the key prompt leave Ctrl-C to the toolkit and the terminal.
		if name := command.Selected().Name; name != "window" && name != "login" {
			var stop context.CancelFunc
			ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
			defer stop()
		}
		err = command.Run(&environment{ctx: ctx, version: version, home: home, window: window, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr})
	}
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		complain(err)
	}
	return 1
}

func complain(err error) {
	fmt.Fprintln(os.Stderr, "backlog-mcp:", printableLines(err.Error()))
}

// printableLines keeps text from acting on the terminal, and keeps its lines.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = activity.Printable(line)
	}
	return strings.Join(lines, "\n")
}

type demoFlag struct {
	Demo bool `help:"Use the built-in demo space: no account, no network."`
}

type windowCmd struct {
	demoFlag
	Hidden bool `help:"Start in the tray."`
}

func (c *windowCmd) Run(env *environment) error { return env.window(c.Hidden, c.Demo) }
