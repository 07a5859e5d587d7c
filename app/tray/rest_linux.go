//go:build !headless

package tray

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// releaseProgramPages lets go of the pages of the program's own file. Starting up maps most of it, the window's
// toolkit included, and the tray needs little of that again. A page that it does need comes back from the file.
func releaseProgramPages() {
	program, err := os.Readlink("/proc/self/exe")
	if err != nil {
		return
	}
	mappings, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		return
	}
	var start, end uintptr
	isReadOnlyProgram := false
	for line := range strings.Lines(string(mappings)) {
		fields := strings.Fields(line)
		switch {
		case len(fields) < 2:
		case !strings.HasSuffix(fields[0], ":"): // the first line of a mapping
			_, err := fmt.Sscanf(fields[0], "%x-%x", &start, &end)
			isReadOnlyProgram = err == nil && !strings.Contains(fields[1], "w") && strings.HasSuffix(line, " "+program+"\n")
		case fields[0] == "Anonymous:" && fields[1] == "0" && isReadOnlyProgram:
			// A mapping with anonymous pages was written to by the loader, and would lose that.
			_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, end-start, syscall.MADV_DONTNEED)
		}
	}
}
