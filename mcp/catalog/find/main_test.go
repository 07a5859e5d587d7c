package find_test

import (
	"os"
	"testing"

	"backlog-mcp/mcp/worker"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild()
	os.Exit(m.Run())
}
