package harness

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// RunOnTerminal is Run with a terminal as standard input, on which a person has typed these keys.
func (h *Home) RunOnTerminal(keys string, args ...string) Output {
	h.t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	must(h.t, err)
	defer keyboard.Close()
	must(h.t, unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	must(h.t, err)
	terminal, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(h.t, err)
	defer terminal.Close()

	_, err = keyboard.WriteString(keys)
	must(h.t, err)
	cmd := h.Command(args...)
	cmd.Stdin = terminal
	return Start(h.t, cmd).Wait()
}
