package clipboard

import (
	"os/exec"
	"strings"
)

// Write copies text.
func Write(text string) error {
	command := exec.Command("/usr/bin/pbcopy")
	command.Env = []string{"LC_CTYPE=UTF-8"} // an app that is started from the Finder has no locale
	command.Stdin = strings.NewReader(text)
	return command.Run()
}
