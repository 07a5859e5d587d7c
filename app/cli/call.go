package cli

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/settings"
)

type callCmd struct {
	demoFlag
	Tool      string `arg:"" help:"The tool's name, such as get_issue."`
	Arguments string `arg:"" optional:"" name:"json" help:"Its arguments, such as {\"issue\":\"APP-3\"}, or - to read them from stdin."`
}

func commandLineCaller() pipeline.Caller {
	return pipeline.Caller{Client: "command line", Transport: "cli", Filter: pipeline.Filter{Packages: []string{pipeline.AllPackages}}}
}

func (c *callCmd) Run(env *environment) error {
	arguments := []byte(c.Arguments)
	if c.Arguments == "-" {
		piped, err := io.ReadAll(io.LimitReader(env.stdin, tool.MaxArgumentBytes+1))
		if err != nil {
			return err
		}
		arguments = piped
		if len(piped) <= tool.MaxArgumentBytes {
			if arguments, err = settings.DecodeText(piped); err != nil {
				return fmt.Errorf("stdin: %w", err)
			}
		}
	}
	if c.Demo {
		_, _ = fmt.Fprintln(env.stderr, "Demo space: sample data, and changes last only for this call.")
	}
	host := env.host(c.Demo)
	defer host.Finish(env.ctx)
	caller := commandLineCaller()
	caller.Progress = env.progress()
	result := host.Pipeline.CallToTheEnd(env.ctx, caller, c.Tool, arguments)
	for _, line := range result.Console {
		_, _ = fmt.Fprintln(env.stderr, printableLines(line))
	}
	if result.Note != "" {
		_, _ = fmt.Fprintln(env.stderr, printableLines(result.Note))
	}
	if result.Image != nil {
		_, _ = fmt.Fprintf(env.stderr, "The result also has an image (%s, %d bytes), which only an MCP client can show.\n", result.Image.MIMEType, len(result.Image.Data))
	}
	if _, err := fmt.Fprintln(env.stdout, escapeControls(result.Text)); err != nil {
		return err
	}
	if result.IsError {
		return errReported
	}
	return nil
}

// escapeControls writes what could act on a terminal as \u escapes, which leaves JSON meaning the same.
func escapeControls(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
