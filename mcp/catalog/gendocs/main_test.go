package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/tool"
	"backlog-mcp/mcp/worker"
	"backlog-mcp/settings"
)

func TestMain(m *testing.M) {
	worker.ServeIfChild()
	os.Exit(m.Run())
}

func TestThePageIsCurrent(t *testing.T) {
	want, err := render()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile(filepath.Join("..", "..", "..", pagePath))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), strings.ReplaceAll(string(got), "\r\n", "\n")); diff != "" {
		t.Errorf("%s is stale: run `make docs`\n%s", pagePath, diff)
	}
}

func TestEachOfNulabsToolsHasACallThatWorks(t *testing.T) {
	rig := catalogtest.Start(t, demo.Options{})
	rig.Allow(settings.Write)
	tools, covered := catalog.Tools(), map[string]bool{}
	for _, row := range counterparts {
		covered[row.Nulab] = true
		index := slices.IndexFunc(tools, func(builtin tool.Tool) bool { return builtin.Name == row.Tool })
		if index < 0 {
			t.Errorf("%s: there is no tool %s", row.Nulab, row.Tool)
			continue
		}
		if !tools[index].Writes {
			if result := rig.Call(row.Tool, row.Arguments); result.IsError {
				t.Errorf("%s: %s", row.Nulab, result.Text)
			}
			continue
		}
		// A write is only planned, since some need the user's approval or an administrator.
		plan := tool.Custom(tool.Spec{Name: "plan"}, true, nil, func(ctx context.Context, call *tool.ScriptCall, raw json.RawMessage) (any, error) {
			changes, err := call.Plan(ctx, row.Tool, raw)
			return len(changes), err
		})
		if result := rig.Pipeline.Run(t.Context(), rig.Caller, plan, json.RawMessage(row.Arguments)); result.IsError || result.Text == "0" {
			t.Errorf("%s: %s", row.Nulab, result.Text)
		}
	}
	if len(covered) != 63 || len(counterparts) != 63 {
		t.Errorf("%d rows cover %d of Nulab's 63 tools", len(counterparts), len(covered))
	}
}
