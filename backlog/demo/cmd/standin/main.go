// Command standin serves the demo space over HTTPS on loopback until it is
// interrupted, and prints the environment that points a client at it.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "standin:", err)
		os.Exit(1)
	}
}

func run() error {
	var options demo.Options
	port := flag.Int("port", 0, "port on 127.0.0.1; 0 picks a free one")
	certFile := flag.String("cert", "", "where to write the certificate (default: a temporary file)")
	unlimited := flag.Bool("no-rate-limits", false, "lift the rate limits")
	free := flag.Bool("free-plan", false, "use the rate limits of the free plan")
	flag.IntVar(&options.Bulk, "bulk", 0, "issues in project BULK; 0 leaves it out")
	flag.IntVar(&options.Scale, "scale", 1, "multiplies comments, page length, projects and members")
	flag.DurationVar(&options.Delay, "delay", 0, "time added to every request, such as 80ms")
	flag.DurationVar(&options.Jitter, "jitter", 0, "the most time added to a request at random")
	flag.StringVar(&options.Prefix, "prefix", "", "path before /api/v2, such as /backlog")
	flag.Parse()
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; see -help", flag.Arg(0))
	}
	if *free {
		options.RateLimits = demo.FreePlan(time.Minute)
	}
	if *unlimited {
		options.RateLimits = demo.NoRateLimits()
	}
	if *certFile == "" {
		dir, err := os.MkdirTemp("", "standin")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		*certFile = filepath.Join(dir, "cert.pem")
	}
	certPath, err := filepath.Abs(*certFile)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	stand, err := demotest.Listen(options, *port, certPath)
	if err != nil {
		return err
	}
	defer stand.Close()

	environment := append(stand.Env(), stand.NulabEnv()...)
	slices.Sort(environment)
	for _, entry := range slices.Compact(environment) {
		name, value, _ := strings.Cut(entry, "=")
		fmt.Printf("export %s='%s'\n", name, strings.ReplaceAll(value, "'", `'\''`))
	}
	<-ctx.Done()
	return nil
}
