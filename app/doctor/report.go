package doctor

import (
	"fmt"
	"strings"
)

// Report writes checks out in English, for a terminal or a bug report.
func Report(checks []Check) string {
	labels := map[Status]string{OK: "ok", Warning: "warning", Failed: "FAILED"}
	var report strings.Builder
	for _, check := range checks {
		fmt.Fprintf(&report, "%-8s %-9s %s\n", labels[check.Status], check.Topic, check.Detail)
		if check.Cause != "" {
			fmt.Fprintf(&report, "%18s Cause: %s\n", "", check.Cause)
		}
		if check.Fix != "" {
			fmt.Fprintf(&report, "%18s Fix: %s\n", "", check.Fix)
		}
	}
	return report.String()
}
