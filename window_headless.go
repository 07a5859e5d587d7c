//go:build headless

package main

import "errors"

func openWindow(_, _ bool) error {
	return errors.New("this headless build has no window. Use `backlog-mcp login`, `config`, `stdio` or `serve`; `--help` lists every command")
}
