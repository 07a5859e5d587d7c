// Command probe is an idle process with the API client in it. The benchmark builds it with and without
// the tag withindex, and the difference is what the index costs a server that never uses it.
package main

import (
	"fmt"
	"io"
	"os"
	"regexp"

	"backlog-mcp/backlog"
	"backlog-mcp/settings/statefile"
)

// unused keeps in the program, without running it, the code that a server has with or without the index.
var unused = []any{
	backlog.NewClient, backlog.NewTransport, (*backlog.Session).Issues, (*backlog.Session).Zone,
	statefile.Lock, statefile.Watch, regexp.MustCompile, (*regexp.Regexp).ReplaceAllString,
}

func main() {
	fmt.Println("ready", unused, linked)
	_, _ = io.Copy(io.Discard, os.Stdin)
}
