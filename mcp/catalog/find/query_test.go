package find_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/mcp/catalog/find"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/tool"
)

func TestAnIssuesPast(t *testing.T) {
	t.Parallel()
	var hoursPassed atomic.Int64
	start := time.Date(2027, 3, 1, 14, 30, 0, 0, time.UTC)
	r := filledRig(t, demo.Options{Now: func() time.Time { return start.Add(time.Duration(hoursPassed.Load()) * time.Hour) }})
	r.SetQuirks(demo.Quirks{BulkOmitsOldValues: true})
	key := r.addIssue("Export fails", "actualHours=1.5", "dueDate=2027-03-05", "description=Seen by "+demo.Mention(demo.ColleagueID))
	emma := r.As(demo.ColleagueID)
	for _, step := range []func() error{
		func() error { return emma.BulkUpdate([]string{key}, "statusId=2") },
		func() error { return emma.Update(key, "statusId=3", "actualHours=4", "dueDate=2027-03-09") },
		func() error {
			return emma.Update(key, "statusId=4", "comment=Done. "+demo.Mention(demo.MyID)+" please check")
		},
		func() error { return r.admin().BulkUpdate([]string{key}, "statusId=1", "dueDate=2027-03-12") },
		func() error { return r.admin().Update(key, "statusId=4", "actualHours=3.7", "dueDate=2027-03-10") },
	} {
		hoursPassed.Add(1)
		r.must(step())
	}
	of := fmt.Sprintf(" WHERE issue = '%s'", key)
	r.wantRows("SELECT created, closed, reopened, postponed FROM issues WHERE key = '"+key+"'", `[["2027-03-01 23:30","2027-03-02 04:30",1,2]]`)
	r.wantRows("SELECT status, substr(since,12), substr(until,12), is_closed FROM status_periods"+of,
		`[["Open","23:30","00:30",0],["In Progress","00:30","01:30",0],["Resolved","01:30","02:30",0],`+
			`["Closed","02:30","03:30",1],["Open","03:30","04:30",0],["Closed","04:30",null,1]]`)
	r.wantRows("SELECT author, hours FROM hours"+of, `[["Ken Sato",1.5],["Emma Clarke",2.5],["Ken Sato",-0.3]]`)
	r.wantRows("SELECT old_value, new_value FROM changes"+of+" AND field = 'due_date'",
		`[["2027-03-05","2027-03-09"],["2027-03-09","2027-03-12"],["2027-03-12","2027-03-10"]]`)
	mentions := "SELECT author, person, person = me(), answered FROM mentions" + of
	r.wantRows(mentions, `[["Ken Sato","Emma Clarke",0,1],["Emma Clarke","Mika Tanaka",1,0]]`)
	r.comment(demo.MyID, key, "Checked.")
	r.wantRows(mentions, `[["Ken Sato","Emma Clarke",0,1],["Emma Clarke","Mika Tanaka",1,1]]`)
}

func TestQuery(t *testing.T) {
	t.Parallel()
	r := filledRig(t, demo.Options{Bulk: 120})

	t.Run("every example runs and finds something", func(t *testing.T) {
		guide := r.OK("query", args{"sql": "", "cursor": ""})
		for _, view := range index.Views() {
			catalogtest.Contains(t, guide, `"name":"`+view.Name+`"`)
		}
		for _, example := range find.Examples() {
			sql := strings.NewReplacer("Sprint 1", demo.CurrentSprint, "'-6 days'", "'-60 days'").Replace(example.SQL)
			if answer := r.query(sql); len(answer.Rows) == 0 {
				t.Errorf("%s gave no rows", example.Question)
			}
		}
	})
	t.Run("the description names only columns that exist", func(t *testing.T) {
		tools := find.Tools()
		description := tools[slices.IndexFunc(tools, func(each tool.Tool) bool { return each.Name == "query" })].Description
		for _, word := range strings.Fields(description) {
			if view, columns, isView := strings.Cut(strings.TrimRight(word, ").,"), "("); isView && columns != "" {
				r.query("SELECT " + columns + " FROM " + view + " LIMIT 1")
			}
		}
	})
	t.Run("a quiet call is one request", func(t *testing.T) {
		r.sync(index.Sweep)
		r.Restart()
		r.ResetRequests()
		r.wantRows("select count(*) from ISSUES where project = 'BULK'; -- all", `[[120]]`)
		if requests := r.Stats().Requests; requests != 1 {
			t.Errorf("it made %d requests: %s", requests, catalogtest.AskedPaths(r.Rig))
		}
	})
	t.Run("values", func(*testing.T) {
		r.wantRows("```sql\nSELECT 0.1+0.2, me(), 9e999, x'00ff', NULL\n```", `[[0.3,"Mika Tanaka","Inf","00ff",null]]`)
		r.wantRows("SELECT DISTINCT typeof(value) FROM issue_values WHERE field = 'Story points'", `[["real"]]`)
		r.wantRows("SELECT median(value), percentile(value, 75) FROM json_each('[4,1,null,3,2]')", `[[2.5,3.25]]`)
		r.wantRows("SELECT date('now') = today(), datetime('now','localtime') = now(), strftime('%H', 'now', '+9 hours') = substr(now(),12,2),"+
			" current_date = today(), 'date(''now'')'", `[[1,1,1,1,"date('now')"]]`)
		r.wantRows("SELECT datetime() = now(), strftime('%H') = substr(now(),12,2), current_time = time(now()), "+
			"datetime(coalesce(until, 'now')) = now(), datetime(since, 'localtime') = datetime(since) "+
			"FROM status_periods WHERE until IS NULL LIMIT 1", `[[1,1,1,1,1]]`)
		r.wantRows("SELECT key FROM issues WHERE parent = 'APP-3' ORDER BY 1", `[["APP-4"],["APP-5"],["APP-6"]]`)
		r.wantRows("SELECT ref, issue, status FROM pull_requests WHERE project = 'APP' AND number = 2", `[["APP/mobile-app#2","APP-3","Open"]]`)
	})
	t.Run("slips that would count too little are pointed out", func(t *testing.T) {
		catalogtest.Contains(t, r.query("SELECT count(*) FROM issues WHERE status = 'Closed' OR assignee = '山田花子'").Note, "'完了'", "'山田 花子'")
		catalogtest.Contains(t, r.query("SELECT sum(hours) FROM hours h WHERE h.at BETWEEN '2026-10-01' AND '2026-10-31'").Note, "date(at)")
		for condition, want := range map[string]string{
			"i.type IN ('Task', 'bug')":              "'バグ'",
			"CASE status WHEN 'Closed' THEN 1 END":   "'完了'",
			"project = 'app'":                        "No project is 'app'. Some that are: 'APP'.",
			"assignee <> '山田'":                       "'山田 花子'",
			"assignee = 'O''Neil'":                   "No assignee is 'O'Neil'",
			"field = 'dueDate'":                      "'due_date'",
			"field = 'status' AND new_value = '完了'":  "'Closed'",
			"closed = today()":                       "date(closed)",
			"at BETWEEN date('now') AND date('now')": "date(at)",
			"created >= '2026/11/01'":                "YYYY-MM-DD",
			"created < '2026-9-1'":                   "YYYY-MM-DD",
		} {
			catalogtest.Contains(t, r.query("SELECT count(*) FROM issues i JOIN changes ON issue = key WHERE "+condition).Note, want)
		}
		const right = "SELECT count(*) FROM issues WHERE status IN ('Closed','完了') AND date(closed) <= '2026-10-31' " +
			"AND project = 'APP' AND assignee != 'Mika Tanaka' AND created >= '2026-01-01 09:00'"
		if note := r.query(right).Note; note != "" {
			t.Errorf("a right statement got the note %q", note)
		}
		r.Fails("query", args{"sql": "SELECT * FROM issues WHERE key = ?"}, "Write the values")
	})
	t.Run("an error lists the columns", func(*testing.T) {
		r.Fails("query", args{"sql": "SELECT person FROM hours"}, "no such column: person", "hours(issue,at,author,hours)")
		r.Fails("query", args{"sql": "SELECT * FROM tickets"}, "no such table", "issues(key,", "pages(ref,")
		r.Fails("query", args{"sql": "SELEC 1"}, "syntax error")
	})
	t.Run("pages give each row once", func(t *testing.T) {
		var keys []any
		parts := catalogtest.FollowNext[table](t, r.Rig, "query", args{"sql": "SELECT key, summary, description FROM issues WHERE project = 'BULK'"})
		for _, part := range parts {
			if part.Note != "" {
				t.Errorf("nothing changed, yet a page has the note %q", part.Note)
			}
			for _, row := range part.Rows {
				keys = append(keys, row[0])
			}
		}
		catalogtest.WantEachOnce(t, keys, 120)
		r.Fails("query", args{"sql": "SELECT 1", "cursor": parts[0].Next}, "cursor")
	})
	t.Run("a page says when rows have shifted", func(t *testing.T) {
		const sql = "SELECT key, summary, description FROM issues WHERE project = 'BULK'"
		first := r.query(sql)
		r.must(r.admin().DeleteIssue(fmt.Sprint(first.Rows[0][0])))
		catalogtest.Contains(t, r.OK("query", args{"sql": sql, "cursor": first.Next}), "rows may repeat or be missed")
	})
	t.Run("a row that is too long says so", func(t *testing.T) {
		answer := r.query(fmt.Sprintf("SELECT title, content, 7 FROM pages WHERE ref = '%d'", demo.LongWikiID))
		content, _ := answer.Rows[0][1].(string)
		if !strings.HasSuffix(content, "…") || len(content) < 10_000 || answer.Rows[0][2] != 7.0 {
			t.Errorf("the row has %d bytes of content, and ends in %v", len(content), answer.Rows[0][2])
		}
		catalogtest.Contains(t, answer.Note, "substr()")
	})
}

func TestQueryIsListedOnlyWithAnIndex(t *testing.T) {
	t.Parallel()
	r := emptyRig(t, demo.Options{})
	isListed := func() bool {
		return slices.ContainsFunc(r.Pipeline.List(t.Context(), pipeline.Filter{}), func(each tool.Tool) bool { return each.Name == "query" })
	}
	if !isListed() {
		t.Error("query is not listed with the index on")
	}
	r.must(r.Spaces.TurnIndexOff(r.URL))
	if isListed() {
		t.Error("query is listed with the index off")
	}
	if refusal := r.Fails("query", args{"sql": "SELECT 1"}, "in the backlog-mcp app"); strings.Contains(refusal, "index on") {
		t.Errorf("the refusal names the command that lifts it: %s", refusal)
	}
}
