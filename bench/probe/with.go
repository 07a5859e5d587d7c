//go:build withindex

package main

import "backlog-mcp/backlog/index"

var linked = []any{index.Open, index.InMemory, (*index.Index).Fill, (*index.Index).Search, (*index.Index).Query}
