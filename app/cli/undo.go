package cli

import "fmt"

type undoCmd struct {
	ID string `arg:"" help:"The call's id, as the log shows it."`
}

func (c *undoCmd) Run(env *environment) error {
	caller := commandLineCaller()
	caller.Progress = env.progress()
	undone, err := env.host(false).Pipeline.Undo(env.ctx, caller, c.ID)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(env.stdout, printableLines(undone.Summary))
	return err
}
