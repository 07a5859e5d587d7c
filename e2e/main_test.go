// Package e2e tests the built program from outside, as its users and their AI clients meet it.
package e2e

import (
	"testing"

	"backlog-mcp/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
