package activity

import (
	"slices"
	"strings"
	"testing"
)

func TestTargetsAreKeptUpToALimit(t *testing.T) {
	var entry Entry
	if entry.SetTargets([]string{"APP-4", "APP-7"}); entry.Target != "APP-4 +1" || entry.AllTargets() != "APP-4, APP-7" {
		t.Errorf("two targets: %+v", entry)
	}
	entry.SetTargets(slices.Repeat([]string{"APP-4"}, 5000))
	if entry.Target != "APP-4 +4999" || len(entry.Targets) != maxTargetBytes/len("APP-4") || !strings.HasSuffix(entry.AllTargets(), ", …") {
		t.Errorf("%q keeps %d", entry.Target, len(entry.Targets))
	}
}
