package index

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index/internal/sqlite"
	"backlog-mcp/internal/safe"
)

// QueryTime is the longest that a statement may run.
const QueryTime = 5 * time.Second

// runningQueries bounds the memory and processor time that statements take together.
var runningQueries = make(chan struct{}, 4)

// Query is one SELECT over the views.
type Query struct {
	// Projects are the ids of those that may be shown. An empty list shows nothing.
	Projects []int64
	SQL      string
	// Skip rows are passed over. Rows are then taken until they hold about MaxBytes.
	Skip, MaxBytes int
	// MaxCells, if above 0, also ends them.
	MaxCells int
}

// Table is the answer to a Query.
type Table struct {
	Columns []string
	// Rows hold nil, int64, float64 and string.
	Rows    [][]any
	HasMore bool
	// LastSkipped is the row before Rows, if any was skipped.
	LastSkipped []any
	// Hints name likely slips in the statement.
	Hints []string
}

// Query runs a statement that a model wrote.
func (x *Index) Query(ctx context.Context, query Query) (Table, error) {
	select {
	case runningQueries <- struct{}{}:
	case <-ctx.Done():
		return Table{}, ctx.Err()
	}
	limited, cancel := context.WithTimeout(ctx, QueryTime)
	defer cancel()
	type answer struct {
		table Table
		err   error
	}
	// SQLite cannot be interrupted inside one function, such as a search in a huge text, so the caller does not wait for it.
	answered := make(chan answer, 1)
	go func() {
		defer func() { <-runningQueries }()
		var got answer
		got.err = safe.Do(func() (err error) {
			got.table, err = x.runQuery(limited, query)
			return err
		})
		answered <- got
	}()
	var got answer
	select {
	case got = <-answered:
	case <-limited.Done():
		got.err = limited.Err()
	}
	switch {
	case got.err == nil:
		return got.table, nil
	case ctx.Err() != nil:
		return Table{}, ctx.Err()
	case limited.Err() != nil:
		return Table{}, badSQL("The statement was stopped after %.0f seconds. Join on issue or key, filter earlier, or end the recursion.", QueryTime.Seconds())
	case errors.Is(got.err, sqlite.ErrMemory), errors.Is(got.err, sqlite3.NOMEM):
		return Table{}, badSQL("The statement needs more than %d MB. Select fewer rows, or leave out long texts.", sqlite.MaxMemory>>20)
	}
	return Table{}, got.err
}

func badSQL(format string, args ...any) error {
	return backlog.Errorf(backlog.BadInput, format, args...)
}

func (x *Index) runQuery(ctx context.Context, query Query) (table Table, err error) {
	if len(query.SQL) > maxSQLBytes {
		return Table{}, badSQL("The statement is over the limit of %d bytes.", maxSQLBytes)
	}
	sql := inSpaceTime(query.SQL)
	used := wordsOf(sql)
	if err := checkReach(ctx, sql, used); err != nil {
		return Table{}, err
	}
	err = x.use(ctx, func(s *store) error {
		s.Script("BEGIN")
		s.defineViews(used, query.Projects)
		hints := s.hints(sql, used)
		me := s.Text("SELECT name FROM people WHERE id = (SELECT me FROM state)")
		defineFunctions(s.DB, me, time.Now().In(s.zone))
		statement, err := prepareGuarded(s.DB, sql)
		if err != nil {
			return explain(err, used)
		}
		table, err = readTable(statement, query)
		table.Hints = hints
		// Closing only repeats the statement's error. It is not deferred, since it must not run after a panic.
		_ = statement.Close()
		return explain(err, used)
	})
	return table, err
}

// defineViews gives the connection the views that a statement names, with only the rows of the projects.
func (s *store) defineViews(used words, projects []int64) {
	ids := make([]string, len(projects))
	for i, id := range projects {
		ids[i] = idText(id)
	}
	list := "(" + strings.Join(ids, ",") + ")"
	holdsOthers := s.Int("SELECT count(*) FROM projects WHERE id NOT IN "+list) > 0
	for _, view := range used.views() {
		definition := fmt.Sprintf("CREATE TEMP VIEW %s AS %s", view.Name, view.selectFor(used))
		if holdsOthers {
			// A view that filters is not enough. SQLite may test the statement's own conditions on a row
			// before the filter, and their errors would tell what the row holds. So the visible rows are copied.
			definition = fmt.Sprintf("CREATE TEMP TABLE %[1]s AS %[2]s WHERE %[3]s; CREATE INDEX temp.%[1]s_first ON %[1]s (%[4]s)",
				view.Name, view.selectFor(used), view.visible, view.columns[0].name)
		}
		s.Script(strings.ReplaceAll(definition, "{projects}", list))
	}
}

func readTable(statement *sqlite3.Stmt, query Query) (Table, error) {
	table := Table{Rows: [][]any{}}
	for i := range statement.ColumnCount() {
		table.Columns = append(table.Columns, statement.ColumnName(i))
	}
	for position, bytes := 0, 0; statement.Step(); position++ {
		if position == query.Skip-1 {
			table.LastSkipped = readRow(statement)
		}
		if position < query.Skip {
			continue
		}
		hasAllCells := query.MaxCells > 0 && len(table.Rows)*len(table.Columns) >= query.MaxCells
		if table.HasMore = bytes >= query.MaxBytes || hasAllCells; table.HasMore {
			break
		}
		row := readRow(statement)
		for _, value := range row {
			text, _ := value.(string)
			bytes += len(text) + 2
		}
		table.Rows = append(table.Rows, row)
	}
	return table, statement.Err()
}

func readRow(statement *sqlite3.Stmt) []any {
	row := make([]any, statement.ColumnCount())
	for i := range row {
		row[i] = cell(statement, i)
	}
	return row
}

func cell(statement *sqlite3.Stmt, i int) any {
	switch statement.ColumnType(i) {
	case sqlite3.NULL:
		return nil
	case sqlite3.INTEGER:
		return statement.ColumnInt64(i)
	case sqlite3.BLOB:
		return hex.EncodeToString(statement.ColumnRawBlob(i))
	case sqlite3.FLOAT:
		if number := statement.ColumnFloat(i); !math.IsInf(number, 0) {
			// Twelve digits turn a sum such as 0.30000000000000004 back into 0.3.
			rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 12, 64), 64)
			return rounded
		}
	}
	return statement.ColumnText(i)
}
