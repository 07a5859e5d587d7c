package index

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"backlog-mcp/backlog/index/internal/sqlite"
	"backlog-mcp/backlog/text"
)

const (
	maxSQLBytes = 20_000
	// maxValueBytes holds a change of the longest description, with its old and new text.
	maxValueBytes   = 1 << 20
	maxPatternBytes = 1000
	maxColumns      = 100
)

var errNotOneSelect = errors.New("pass one SELECT statement; this tool only reads, and only the views")

// checkReach compiles a statement against an empty database that has nothing but the views' names and columns.
// What compiles there names no stored table. An authorizer cannot tell that, since it takes a WITH for the view of that name.
func checkReach(ctx context.Context, sql string, used words) error {
	return sqlite.Use(ctx, ":memory:", func(db *sqlite.DB) error {
		for _, view := range used.views() {
			db.Script("CREATE TEMP TABLE " + view.String())
		}
		defineFunctions(db, "", time.Time{})
		statement, err := prepareGuarded(db, sql)
		if err != nil {
			return explain(err, used)
		}
		if statement.BindCount() > 0 {
			// SQLite would take each as NULL, and find nothing.
			return errors.Join(badSQL("Nothing fills ? or :name. Write the values into the statement."), statement.Close())
		}
		return statement.Close()
	})
}

// prepareGuarded compiles exactly one statement, on a connection that from now on can only read.
func prepareGuarded(db *sqlite.DB, sql string) (*sqlite3.Stmt, error) {
	db.Conn.Limit(sqlite3.LIMIT_LENGTH, maxValueBytes)
	db.Conn.Limit(sqlite3.LIMIT_LIKE_PATTERN_LENGTH, maxPatternBytes)
	db.Conn.Limit(sqlite3.LIMIT_COLUMN, maxColumns)
	db.Fail(db.Conn.SetAuthorizer(onlyReads))
	if err := db.Err(); err != nil {
		return nil, err
	}
	statement, tail, err := db.Conn.Prepare(sql)
	if err != nil {
		return nil, err
	}
	// What follows may be semicolons and comments, which compile to nothing.
	second, _, err := db.Conn.Prepare(tail)
	if statement == nil || second != nil || err != nil || !statement.ReadOnly() || strings.ContainsRune(sql, 0) {
		return nil, errors.Join(errNotOneSelect, statement.Close(), second.Close())
	}
	return statement, nil
}

func onlyReads(action sqlite3.AuthorizerActionCode, table, _, _, _ string) sqlite3.AuthorizerReturnCode {
	switch action {
	case sqlite3.AUTH_SELECT, sqlite3.AUTH_FUNCTION, sqlite3.AUTH_RECURSIVE:
		return sqlite3.AUTH_OK
	case sqlite3.AUTH_READ:
		// SQLite's own tables are in every database, the empty one too.
		if name := strings.ToLower(table); !strings.HasPrefix(name, "sqlite_") && !strings.HasPrefix(name, "pragma_") {
			return sqlite3.AUTH_OK
		}
	}
	return sqlite3.AUTH_DENY
}

// explain turns a fault of the statement into a message with the columns to choose from. Other errors stay.
func explain(err error, used words) error {
	if errors.Is(err, sqlite3.AUTH) {
		err = errNotOneSelect
	}
	isOfStatement := errors.Is(err, errNotOneSelect) || errors.Is(err, sqlite3.ERROR) ||
		errors.Is(err, sqlite3.TOOBIG) || errors.Is(err, sqlite3.MISMATCH) || errors.Is(err, sqlite3.RANGE)
	if !isOfStatement {
		return err
	}
	message := strings.NewReplacer("sqlite3: ", "", "SQL logic error: ", "").Replace(err.Error())
	views := used.views()
	if len(views) == 0 || strings.Contains(message, "no such table") {
		views = Views()
	}
	var columns []string
	for _, view := range views {
		columns = append(columns, view.String())
	}
	return badSQL("SQLite: %s. Views: %s", text.Shorten(message, 300), strings.Join(columns, " "))
}
