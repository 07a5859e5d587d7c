// Command bench measures the built program, alone and beside Nulab's server,
// and prints Markdown tables. docs/performance.md describes the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"testing"

	"backlog-mcp/e2e/harness"
)

const usage = `Usage: make bench ARGS='[flags] [part...]'

Parts: compare (the default), breadth for all the others, or one that docs/performance.md names.
`

// bench is what every part needs.
type bench struct {
	desktop, headless string // the binaries
	runs              int
}

func main() {
	var b bench
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	flags.StringVar(&b.desktop, "desktop", filepath.Join(harness.Root(), "bin", "backlog-mcp"), "full path of the desktop build")
	flags.StringVar(&b.headless, "headless", filepath.Join(harness.Root(), "bin", "backlog-mcp-headless"), "full path of the headless build")
	flags.IntVar(&b.runs, "runs", 5, "how many times to take each figure")
	flags.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flags.PrintDefaults()
	}
	_ = flags.Parse(os.Args[1:]) // exits on an error
	parts, ok := b.parts(flags.Args())
	if !ok || b.runs < 1 {
		flags.Usage()
		os.Exit(2)
	}
	if runtime.GOOS != "linux" {
		fmt.Fprintln(os.Stderr, "The benchmark reads memory and CPU time from /proc, so it needs Linux.")
		os.Exit(1)
	}
	if err := errors.Join(dropFromCache(b.desktop), dropFromCache(b.headless)); err != nil {
		fmt.Fprintln(os.Stderr, "The builds cannot be found or read:", err)
		os.Exit(1)
	}
	fmt.Printf("%s. Medians of %d runs.\n", machine(), b.runs)

	// The parts run as tests, because the harness ends what it starts through testing.T.
	os.Args = os.Args[:1]
	testing.Main(regexp.MatchString, parts, nil, nil)
}

func (b bench) parts(names []string) (chosen []testing.InternalTest, ok bool) {
	all := []testing.InternalTest{
		{Name: "compare", F: b.compare},
		{Name: "tools", F: b.everyTool}, {Name: "log", F: b.longLog}, {Name: "scripts", F: b.customTools}, {Name: "window", F: b.window},
		{Name: "script-api", F: b.scriptAPI},
		{Name: "changes", F: b.changes},
		{Name: "files", F: b.files},
		{Name: "sheets", F: b.sheets},
		{Name: "index-jobs", F: b.indexJobs}, {Name: "index-fill", F: b.indexFill}, {Name: "index-off", F: b.indexOff},
		{Name: "search-quality", F: b.searchQuality}, {Name: "search-speed", F: b.searchSpeed},
	}
	if len(names) == 0 {
		return all[:1], true
	}
	for _, name := range names {
		index := slices.IndexFunc(all, func(part testing.InternalTest) bool { return part.Name == name })
		switch {
		case name == "breadth":
			chosen = append(chosen, all[1:]...)
		case name == "index-fill-large": // Its pauses between searches alone take 17 minutes, so breadth leaves it out.
			chosen = append(chosen, testing.InternalTest{Name: name, F: b.indexFillLarge})
		case index < 0:
			return nil, false
		default:
			chosen = append(chosen, all[index])
		}
	}
	return chosen, true
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
