package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Children returns the ids of the processes that this one has started and that still run. Only Linux tells.
func (p *Process) Children() (ids []int) {
	lists, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, list := range lists {
		status, _ := os.ReadFile(list) // the process may have ended
		if strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", p.PID())) {
			id, _ := strconv.Atoi(filepath.Base(filepath.Dir(list)))
			ids = append(ids, id)
		}
	}
	return ids
}
