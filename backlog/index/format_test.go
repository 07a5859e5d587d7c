package index

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"backlog-mcp/backlog/index/rank"
)

// An index is never migrated. A new format gets a new file, and the old one is deleted once it has gone unused.
func TestTheFormatChangesOnlyWithItsVersion(t *testing.T) {
	terms, _ := rank.Terms("Retried the statuses of APP-3. ﾊﾞｸﾞの障害です")
	sum := sha256.Sum256([]byte(strings.ReplaceAll(schema, "\r", "") + terms))
	name := filepath.Base(Open("home", "https://acme.backlog.jp", "key").path)
	if got, want := fmt.Sprintf("%s %x", name, sum[:8]), "f7faaee39e5d-00e550172ca57943-1.db 49b7b7f4e261bb76"; got != want {
		t.Errorf("the format is %q, and was %q. Raise formatVersion, and then update this test.", got, want)
	}
}
