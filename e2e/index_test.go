package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/demo/demotest"
	"backlog-mcp/e2e/harness"
)

func indexFiles(t *testing.T, home *harness.Home) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(home.Dir, "index", "*"))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestIndexCommands(t *testing.T) {
	t.Parallel()
	stand := demotest.Start(t, demo.Options{})
	home := harness.NewHome(t, stand.Env()...)
	home.Run("index").Want(t, 0, "is off")
	home.Run("index", "sync").Want(t, 1, "is off")
	home.Run("index", "on", "NOPE").Want(t, 1, "APP")
	home.With("BACKLOG_MCP_INDEX=maybe").Run("index", "status").Want(t, 1, "neither on nor off")

	home.Run("index", "on", "ａｐｐ", "--files").Want(t, 0, "for APP")
	home.Run("index", "status").Want(t, 0, "still empty")
	home.Run("index", "sync").Want(t, 0, "18 issues", "it is complete")
	home.Run("call", "query", `{"sql":"SELECT DISTINCT project FROM issues"}`).Want(t, 0, `[["APP"]]`, "Left out")
	// This word is only inside a spreadsheet.
	home.Run("call", "search", `{"query":"Pixel","kind":"file"}`).Want(t, 0, demo.WorkbookFile)
	for _, word := range []string{demo.MyName, "refresh token", "Pixel"} {
		inIndex := func(path string) bool { return strings.Contains(filepath.ToSlash(path), "/index") }
		if paths := home.FilesContaining(word); slices.ContainsFunc(paths, inIndex) {
			t.Errorf("%q can be read in %v", word, paths)
		}
	}

	stand.Inject(demo.Fault{Path: "/documents", Status: 200, Body: "<html>"})
	home.Run("index", "sync").Want(t, 1, "Problem")
	home.MustRun("off")
	home.Run("index", "sync").Want(t, 1, "switched off")
	home.Run("index", "off").Want(t, 0, "deleted")
	if left := indexFiles(t, home); len(left) > 0 {
		t.Errorf("index off left %v", left)
	}
}

func TestARunningServerFillsTheIndexOnceItIsTurnedOn(t *testing.T) {
	t.Parallel()
	stand := demotest.Start(t, demo.Options{})
	home := harness.NewHome(t, stand.Env()...)
	clients := []*harness.Client{home.Stdio(), home.Stdio()}
	if slices.Contains(clients[0].ToolNames(), "query") || stand.Stats().Requests > 0 || len(indexFiles(t, home)) > 0 {
		t.Fatal("the index is in use before it was turned on")
	}
	home.MustRun("index", "on", "--space", stand.URL)
	harness.Eventually(t, "the index to be complete", func() bool {
		return strings.Contains(home.MustRun("index", "status"), "it is complete")
	})
	if stats := stand.Stats(); stats.MaxParallel != 1 {
		t.Errorf("%d requests went at once", stats.MaxParallel)
	}
	for _, client := range clients {
		harness.WantText(t, client.MustCall("query", harness.Args{"sql": "SELECT me()"}).Text, demo.MyName)
	}
	home.MustRun("index", "off")
	clients[0].Call("query", harness.Args{"sql": "SELECT 1"}).WantError(t, "needs a local index")
	if left := indexFiles(t, home); len(left) > 0 {
		t.Errorf("a running server kept %v", left)
	}
}

func TestAFillGoesOnAfterItIsKilled(t *testing.T) {
	t.Parallel()
	const issues, kills = 220, 4
	stand := demotest.Start(t, demo.Options{Bulk: issues, RateLimits: demo.NoRateLimits()})
	newHome := func() *harness.Home {
		return harness.NewHome(t, stand.Env()...).With("BACKLOG_MCP_INDEX=on", "BACKLOG_MCP_PROJECTS="+demo.BulkProject)
	}
	home := newHome()
	var threads atomic.Int64
	stand.Inject(demo.Fault{Path: "/issues/*/comments", Kind: demo.Hook, Before: func() { threads.Add(1) }})
	for range kills {
		until := threads.Load() + 20
		process := home.Start("index", "sync")
		process.Await("more threads to be read", func() bool { return threads.Load() >= until || threads.Load() >= issues })
		process.Kill()
	}
	home.Run("index", "sync").Want(t, 0, "220 issues", "it is complete")
	if read := threads.Load(); read > issues+kills {
		t.Errorf("%d threads were read for %d issues", read, issues)
	}

	fresh := newHome()
	fresh.MustRun("index", "sync")
	const everything = `{"sql":"SELECT (SELECT count(*)||' '||sum(reopened)||' '||count(closed) FROM issues),` +
		` (SELECT count(*)||' '||sum(length(content)) FROM comments), (SELECT count(*) FROM changes),` +
		` (SELECT count(*) FROM status_periods), (SELECT sum(hours) FROM hours), (SELECT count(*) FROM mentions)"}`
	if got, want := home.MustRun("call", "query", everything), fresh.MustRun("call", "query", everything); got != want {
		t.Errorf("after the kills it holds\n%s\nand a new one\n%s", got, want)
	}
}

func TestTheDemoHasAnIndexInMemory(t *testing.T) {
	t.Parallel()
	home := harness.NewHome(t, "BACKLOG_MCP_ACCESS=write")
	client := home.Stdio("--demo")
	client.MustCall("add_issue_comment", harness.Args{"issue": "APP-7", "content": "An okapi ate the cable."})
	found := client.MustCall("search", harness.Args{"query": "okapi"}).Text
	if !strings.Contains(found, `"ref":"APP-7"`) || strings.Contains(found, `"index"`) || len(indexFiles(t, home)) > 0 {
		t.Errorf("got %s, with the files %v", found, indexFiles(t, home))
	}
	harness.WantText(t, client.MustCall("query", harness.Args{"sql": "SELECT issue FROM comments WHERE content LIKE '%okapi%'"}).Text, "APP-7")
}
