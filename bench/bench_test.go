package main

import (
	"runtime"
	"slices"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestBothServersAnswerEveryJob(t *testing.T) {
	servers := []contender{ours(harness.HeadlessBinary(t)), nulab(t)}
	for _, j := range jobs {
		t.Run(j.name, func(t *testing.T) {
			for _, server := range servers {
				m, take, _ := server.begin(t, j, 0)
				for range 2 {
					if spent, _ := m.do(j, take); !server.isNulab && len(spent.results) != 1 {
						t.Errorf("ours took %d calls", len(spent.results))
					}
				}
			}
		})
	}
}

func TestEveryToolHasASampleThatWorks(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("CPU time comes from /proc")
	}
	space := openSite(t, harness.HeadlessBinary(t), 1)
	for _, name := range space.admin.stdio.ToolNames() {
		if !slices.ContainsFunc(samples, func(call sample) bool { return call.tool == name }) {
			t.Errorf("add a sample call of %s to bench/tools.go", name)
		}
	}
	for _, call := range samples {
		space.measure(t, call, 1)
	}
}

func TestTheTrivialCustomToolRuns(t *testing.T) {
	home := ours(harness.HeadlessBinary(t)).home(t, demotest.Start(t, demo.Options{}))
	callTrivialTool(t, home.Stdio(installPackages(t, home, 2)))
}
