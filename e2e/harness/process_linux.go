package harness

import (
	"os/exec"
	"syscall"
)

// endWithParent covers a test binary that times out, and so runs no clean-ups.
func endWithParent(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
}
