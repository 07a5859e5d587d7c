//go:build !linux

package harness

// RunOnTerminal skips the test, since only Linux's terminals are opened here.
func (h *Home) RunOnTerminal(string, ...string) Output {
	h.t.Skip("this needs a terminal, which the harness opens only on Linux")
	return Output{}
}
