package cli

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"golang.org/x/term"

	"backlog-mcp/app/doctor"
)

type doctorCmd struct {
	demoFlag
	Full bool `help:"Also run every reading tool, and test how the space behaves. The output names nothing private, so it can go into a bug report."`
}

func (c *doctorCmd) Run(env *environment) error {
	host := env.host(c.Demo)
	var checks []doctor.Check
	if c.Full {
		env.say("backlog-mcp %s, %s/%s", env.version, runtime.GOOS, runtime.GOARCH)
		checks = doctor.RunFull(env.ctx, host, showSteps)
	} else {
		checks = doctor.Run(env.ctx, host)
	}
	if err := env.ctx.Err(); err != nil {
		return err
	}
	fmt.Fprint(env.stdout, doctor.Report(checks))
	if slices.ContainsFunc(checks, func(check doctor.Check) bool { return check.Status == doctor.Failed }) {
		return errReported
	}
	return nil
}

// showSteps keeps a count on a terminal. The cursor goes back to the start of the line, so the report writes over it.
func showSteps(done, total int) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprintf(os.Stderr, "Checking %d of %d\r", done, total)
	}
}
