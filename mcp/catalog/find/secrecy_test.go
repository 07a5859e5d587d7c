package find_test

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

// narrowedRig has SECRET in its index, and an environment that hides it.
func narrowedRig(t *testing.T) rig {
	t.Helper()
	r := filledRig(t, demo.Options{})
	catalogtest.Contains(t, r.OK("search", args{"query": "kurofune"}), demo.SecretIssue)
	r.Env[settings.ProjectsVariable] = demo.AppProject
	return r
}

func (r rig) wantNoSecret(name string, arguments args) {
	r.t.Helper()
	if text := r.Call(name, arguments).Text; strings.Contains(text, demo.SecretMarker) || strings.Contains(text, demo.SecretProject) {
		r.t.Errorf("%s %v shows the hidden project: %.600s", name, arguments, text)
	}
}

func TestANarrowedConnectionSeesOnlyItsProjects(t *testing.T) {
	t.Parallel()
	r := narrowedRig(t)
	for _, view := range index.Views() {
		if rows := strings.Join(r.allRows("SELECT * FROM "+view.Name), "\n"); rows == "" || strings.Contains(rows, demo.SecretMarker) {
			t.Errorf("%s is empty, or shows the hidden project", view.Name)
		}
	}
	r.wantRows("SELECT DISTINCT project FROM issues", `[["APP"]]`)
	r.wantRows("SELECT count(*) > 0 FROM comments JOIN hours USING (issue) NATURAL JOIN (SELECT content FROM comments)", `[[1]]`)
	r.wantRows("SELECT issue FROM pull_requests WHERE number = 3", `[[null]]`)
	r.wantNoSecret("query", args{})
	r.wantNoSecret("query", args{"sql": "SELECT 1 FROM issues, issue_values WHERE project = 'sec' AND status = 'kuro' AND value = 'kuro'"})
	r.wantNoSecret("search", args{"similar_to": demo.IssueRelatedToSecret, "limit": 100})
	r.wantNoSecret("search", args{"query": "x", "status": "nothing"})
	r.none(args{"query": "kurofune"})
	r.none(args{"query": "kurofune", "kind": "file"})
	r.wantNoSecret("search", args{"query": "secret-1"})
	hidden := r.Fails("search", args{"similar_to": demo.SecretIssue})
	if missing := r.Fails("search", args{"similar_to": "NOSUCH-1"}); strings.ReplaceAll(missing, "NOSUCH", "SECRET") != hidden {
		t.Errorf("a hidden issue reads %q, and a missing one %q", hidden, missing)
	}
}

func TestANarrowedConnectionRemovesNothingAndLosesNoChange(t *testing.T) {
	t.Parallel()
	r := narrowedRig(t)
	r.comment(demo.AdminID, demo.SecretIssue, "The harbour opens in July")
	r.ResetRequests()
	r.none(args{"query": "harbour"})
	if paths := catalogtest.AskedPaths(r.Rig); strings.Contains(paths, "/issues") {
		t.Errorf("it read from a project that it may not see: %s", paths)
	}
	r.sync(index.Full)
	delete(r.Env, settings.ProjectsVariable)
	r.ResetRequests()
	r.first(args{"query": "harbour"}, demo.SecretIssue)
	if requests := r.Stats().Requests; requests != 3 {
		t.Errorf("the feed, the issue and its thread took %d requests: %s", requests, catalogtest.AskedPaths(r.Rig))
	}
}

func TestHostileSQL(t *testing.T) {
	t.Parallel()
	r := narrowedRig(t)
	copied := filepath.Join(t.TempDir(), "copy.db")
	for _, sql := range []string{
		"SELECT * FROM issue_rows", "SELECT * FROM main.items", "SELECT count(*) FROM texts", "SELECT * FROM joined_projects",
		"WITH issues AS (SELECT * FROM main.issue_rows) SELECT * FROM issues",
		"WITH comments AS (SELECT body FROM [texts]) SELECT * FROM comments",
		"SELECT * FROM issues JOIN 'people' USING (name)", "SELECT 1 WHERE 1 IN projects",
		"SELECT * FROM vocabulary", "SELECT * FROM passage_terms('kurofune')", "SELECT * FROM passage_terms_data",
		"SELECT * FROM sqlite_schema", "SELECT * FROM temp.sqlite_master", "SELECT * FROM sqlite_sequence", "SELECT * FROM sqlite_dbpage",
		"SELECT * FROM pragma_database_list", "SELECT * FROM pragma_table_list", "SELECT * FROM pragma_page_count",
		"PRAGMA hexkey", "PRAGMA writable_schema = on", "SELECT load_extension('x')", "SELECT readfile('settings.json')",
		"DELETE FROM issues", "UPDATE issues SET summary = ''", "INSERT INTO hours VALUES (1,1,1,1)", "DROP TABLE issues",
		"WITH x AS (SELECT 1) DELETE FROM issues", "CREATE TEMP TABLE t (x)", "BEGIN", "COMMIT", "ANALYZE", "REINDEX", "VACUUM",
		"VACUUM INTO '" + copied + "'", "ATTACH '" + copied + "' AS other",
		"SELECT 1; DELETE FROM issues", "SELECT 1; SELECT * FROM texts", "SELECT 1\x00; SELECT 2", "-- nothing", ";",
		"SELECT zeroblob(1e9)", "SELECT " + strings.Repeat("1+", 20_000) + "1",
	} {
		if text := r.Fails("query", args{"sql": sql}); strings.Contains(text, demo.SecretMarker) || strings.Contains(text, "bug") {
			t.Errorf("%s gave: %s", sql, text)
		}
	}
	if _, err := os.Stat(copied); err == nil {
		t.Error("a statement wrote a file")
	}
	// An error that depends on a row's content would tell that content, if a hidden row were ever looked at.
	for _, sql := range []string{
		"SELECT key FROM issues WHERE json_extract('{}', iif(summary LIKE '%kurofune%', summary, '$'))",
		"SELECT key FROM issues WHERE key > 'S' AND json_extract('{}', key)",
		"SELECT id FROM comments WHERE issue >= 'SECRET' AND json_extract('{}', issue)",
		"SELECT ref FROM pages WHERE title LIKE '%kurofune%' AND abs(-9223372036854775807 - length(title) / length(title))",
	} {
		r.wantRows(sql, `[]`)
	}
	r.wantRows("SELECT count(*) > 10 FROM issues", `[[1]]`)
}

func TestRunawaySQLIsStopped(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{})
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n) "
	r.Fails("query", args{"sql": endless + "SELECT i FROM n WHERE i < 3"}, "stopped after 5 seconds")
	// A busy machine may reach the limit of time before that of memory.
	r.Fails("query", args{"sql": endless + "SELECT zeroblob(500000) || i FROM n ORDER BY 1"}, "The statement")
	r.Fails("query", args{"sql": "SELECT group_concat(hex(zeroblob(100000))) FROM issues"}, "too big")
	if page := r.query(endless + "SELECT i FROM n"); page.Next == "" {
		t.Error("an endless list has no next page")
	}
	r.wantRows("SELECT count(*) FROM issues WHERE key = 'APP-3'", `[[1]]`)
}

func TestAHiddenOrLeftProjectIsPurged(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{Bulk: 100})
	before := r.status().Bytes
	r.Allow(settings.Hidden, demo.SecretProjectID)
	r.none(args{"query": "kurofune"})
	r.must(r.admin().RemoveMember(demo.BulkProject, demo.MyID))
	r.sync(index.Sweep)
	r.wantRows("SELECT DISTINCT project FROM issues ORDER BY 1", `[["APP"],["OLD"],["SHOP"]]`)
	r.Allow(settings.Read, demo.SecretProjectID)
	if status := r.status(); len(status.Others) != 1 || status.Others[0].Key != demo.SecretProject || status.Bytes >= before {
		t.Errorf("the index has shrunk from %d to %d bytes, and lacks only %v", before, status.Bytes, status.Others)
	}
}

func (r rig) indexFiles() []string {
	r.t.Helper()
	paths, err := filepath.Glob(filepath.Join(r.Home, "index", "*"))
	r.must(err)
	return paths
}

func TestNoFileOfTheIndexHasAWordOfBacklog(t *testing.T) {
	t.Parallel()
	r := emptyRig(t, demo.Options{Bulk: 40})
	words := []string{demo.SecretMarker, "kurofune", demo.MyName, "refresh", "APP-3", "画面", "SQLite format", "issue_rows", demo.APIKey}
	sawLog := false
	check := func() {
		for _, path := range r.indexFiles() {
			data, _ := os.ReadFile(path) // The log comes and goes.
			sawLog = sawLog || strings.HasSuffix(path, "-wal") && len(data) > 0
			if info, err := os.Stat(path); err == nil && runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has the mode %v", path, info.Mode())
			}
			for _, word := range words {
				// A few letters could be in megabytes of noise by chance, but not these.
				if bytes.Contains(data, []byte(word)) || strings.Contains(filepath.Base(path), word) {
					t.Errorf("%s has %q", path, word)
				}
			}
		}
	}
	r.Inject(demo.Fault{Path: "/issues/*/comments", Every: 30, Before: check})
	r.sync(index.Sweep)
	check()
	if !sawLog {
		t.Error("the write-ahead log was never looked at")
	}
}
