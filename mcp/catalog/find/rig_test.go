package find_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/demo"
	"backlog-mcp/backlog/index"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

type args = catalogtest.Args

// rig is a connected demo space whose index is on.
type rig struct {
	*catalogtest.Rig
	t *testing.T
}

// emptyRig has not fetched anything yet.
func emptyRig(t *testing.T, options demo.Options) rig {
	t.Helper()
	r := rig{catalogtest.Start(t, options), t}
	r.must(r.Spaces.TurnIndexOn(r.URL, settings.Index{}))
	return r
}

func filledRig(t *testing.T, options demo.Options) rig {
	t.Helper()
	r := emptyRig(t, options)
	r.sync(index.Sweep)
	return r
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) trySync(depth index.Depth) error {
	r.Spaces.SearchPause = 0
	kept, err := r.Spaces.IndexAt(r.URL)
	if err != nil {
		return err
	}
	return kept.Fill(r.t.Context(), depth, nil)
}

func (r rig) sync(depth index.Depth) {
	r.t.Helper()
	r.must(r.trySync(depth))
	if status := r.status(); !status.IsComplete() {
		r.t.Fatalf("%d items are left after a sync: %s", status.Left, status.Problem)
	}
}

func (r rig) status() index.Status {
	r.t.Helper()
	status, err := r.Spaces.IndexStatus(r.t.Context(), r.URL)
	r.must(err)
	return status
}

// admin changes the space behind the back of the index.
func (r rig) admin() demo.Actor { return r.As(demo.AdminID) }

func (r rig) comment(author int64, key, text string) int64 {
	r.t.Helper()
	id, err := r.As(author).Comment(key, text)
	r.must(err)
	return id
}

func (r rig) addIssue(summary string, fields ...string) string {
	r.t.Helper()
	key, err := r.admin().AddIssue(demo.AppProject, summary, fields...)
	r.must(err)
	return key
}

type table struct {
	Columns           []string
	Rows              [][]any
	Next, Note, Index string
}

func (r rig) query(sql string) table {
	r.t.Helper()
	return catalogtest.Get[table](r.Rig, "query", args{"sql": sql})
}

// wantRows compares a statement's rows with their JSON.
func (r rig) wantRows(sql, want string) {
	r.t.Helper()
	answer := r.query(sql)
	got, err := json.Marshal(answer.Rows)
	r.must(err)
	if string(got) != want || answer.Index != "" {
		r.t.Errorf("%s\n got %s %s\nwant %s", sql, got, answer.Index, want)
	}
}

// allRows returns every row of a statement as a line, past the size of a result.
func (r rig) allRows(sql string) []string {
	r.t.Helper()
	kept, err := r.Spaces.IndexAt(r.URL)
	r.must(err)
	opened, status, err := kept.Fresh(r.t.Context())
	r.must(err)
	answer, err := opened.Query(r.t.Context(), index.Query{Projects: backlog.IDs(status.Projects), SQL: sql, MaxBytes: 1 << 30})
	r.must(err)
	lines := make([]string, len(answer.Rows))
	for i, row := range answer.Rows {
		lines[i] = line(row...)
	}
	return lines
}

// line writes nothing for a NULL.
func line(cells ...any) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if cell != nil {
			texts[i] = fmt.Sprint(cell)
		}
	}
	return strings.Join(texts, "|")
}

type hit struct {
	Ref, Kind, Title, Status, Excerpt string
	Comment                           int64 `json:"comment_id"`
}

type hits struct {
	Results           []hit
	Next, Note, Index string
}

func (h hits) refs() []string {
	refs := []string{}
	for _, result := range h.Results {
		refs = append(refs, result.Ref)
	}
	return refs
}

func (r rig) search(arguments args) hits {
	r.t.Helper()
	return catalogtest.Get[hits](r.Rig, "search", arguments)
}

// first returns the best result, which must be want.
func (r rig) first(arguments args, want string) hit {
	r.t.Helper()
	found := r.search(arguments)
	if len(found.Results) == 0 || found.Results[0].Ref != want {
		r.t.Fatalf("search %v gave %v, want %s first", arguments, found.refs(), want)
	}
	return found.Results[0]
}

func (r rig) none(arguments args) {
	r.t.Helper()
	if found := r.search(arguments); len(found.Results) > 0 {
		r.t.Errorf("search %v gave %v, want nothing", arguments, found.refs())
	}
}
