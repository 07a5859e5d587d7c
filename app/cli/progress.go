package cli

import (
	"fmt"
	"time"
)

// progress returns a function that says on stderr how far a long job has got. A short one prints nothing.
func (e *environment) progress() func(done, total int) {
	const interval = 2 * time.Second
	last := time.Now()
	return func(done, total int) {
		if done < total && time.Since(last) >= interval {
			last = time.Now()
			fmt.Fprintf(e.stderr, "%d of %d done. Ctrl-C stops the rest.\n", done, total)
		}
	}
}
