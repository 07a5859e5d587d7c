// Package sqlite is a small layer over go-sqlite3 for the index's own statements.
// A connection remembers its first error and does nothing after it, so callers check once.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	_ "github.com/ncruces/go-sqlite3/vfs/adiantum" // the encrypted file format
)

// MaxMemory is the most that one connection may use.
const MaxMemory = 128 << 20

// ErrMemory is what Use returns when a connection needed more than MaxMemory.
var ErrMemory = errors.New("the index ran out of memory")

// DB is one connection, for one goroutine.
type DB struct {
	Conn       *sqlite3.Conn
	statements map[string]*sqlite3.Stmt
	err        error
}

// Row is the current row of a statement.
type Row = *sqlite3.Stmt

// Use opens a database for the length of work. It returns work's error or else the connection's.
func Use(ctx context.Context, uri string, work func(*DB) error) (err error) {
	db := &DB{statements: map[string]*sqlite3.Stmt{}}
	defer func() {
		// go-sqlite3 reports a lack of memory by a panic.
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the index failed: %v", fault)
			if fmt.Sprint(fault) == "sqlite3: out of memory" {
				err = ErrMemory
			}
			_ = db.Conn.Close()
		}
	}()
	db.Conn, err = sqlite3.OpenContext(sqlite3.WithMaxMemory(ctx, MaxMemory), uri)
	if err != nil {
		return fmt.Errorf("the local index cannot be opened: %w", err)
	}
	db.Conn.SetInterrupt(ctx)
	db.Fail(db.Conn.BusyTimeout(20 * time.Second))
	db.Fail(fts5.Register(db.Conn))
	// A temporary file would be one more place for Backlog's text.
	// A connection is short-lived, so a larger cache costs more in fresh memory than it saves.
	db.Script("PRAGMA temp_store = memory; PRAGMA synchronous = normal; PRAGMA cache_size = -4000")
	if db.err == nil {
		err = work(db)
	}
	for _, statement := range db.statements {
		_ = statement.Close()
	}
	closeErr := db.Conn.Close()
	switch {
	case errors.Is(db.err, sqlite3.INTERRUPT) && ctx.Err() != nil:
		return ctx.Err()
	case db.err != nil:
		// Whatever work concluded after this error rests on empty results.
		return fmt.Errorf("the local index failed: %w", db.err)
	case err != nil:
		return err
	}
	return closeErr
}

// IsDamaged reports whether err means that the file is not what was written.
func IsDamaged(err error) bool {
	return errors.Is(err, sqlite3.CORRUPT) || errors.Is(err, sqlite3.NOTADB) ||
		errors.Is(err, sqlite3.IOERR_DATA) || errors.Is(err, sqlite3.IOERR_SHORT_READ)
}

// Err returns the connection's first error.
func (db *DB) Err() error { return db.err }

// Fail records err, unless it is nil or there already is one.
func (db *DB) Fail(err error) {
	if db.err == nil {
		db.err = err
	}
}

// Script runs statements that take no arguments.
func (db *DB) Script(sql string) {
	if db.err == nil {
		db.Fail(db.Conn.Exec(sql))
	}
}

// Exec runs one statement.
func (db *DB) Exec(sql string, args ...any) {
	if statement := db.prepare(sql, args); statement != nil {
		db.Fail(statement.Exec())
	}
}

// Rows runs one statement and yields its rows. The same SQL must not be run inside the loop.
func (db *DB) Rows(sql string, args ...any) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		statement := db.prepare(sql, args)
		if statement == nil {
			return
		}
		for statement.Step() {
			if !yield(statement) {
				break
			}
		}
		db.Fail(statement.Err())
		db.Fail(statement.Reset())
	}
}

// Int returns the first column of the first row, or 0.
func (db *DB) Int(sql string, args ...any) int64 {
	for row := range db.Rows(sql, args...) {
		return row.ColumnInt64(0)
	}
	return 0
}

// Text returns the first column of the first row, or "".
func (db *DB) Text(sql string, args ...any) string {
	for row := range db.Rows(sql, args...) {
		return row.ColumnText(0)
	}
	return ""
}

// Texts returns the first column of every row.
func (db *DB) Texts(sql string, args ...any) []string {
	var texts []string
	for row := range db.Rows(sql, args...) {
		texts = append(texts, row.ColumnText(0))
	}
	return texts
}

// Write runs work as one transaction, which is kept only if no statement failed.
func (db *DB) Write(work func()) error {
	db.Script("BEGIN IMMEDIATE")
	if db.err == nil {
		work()
	}
	// After an error the connection is only closed, which rolls back.
	db.Script("COMMIT")
	return db.err
}

func (db *DB) prepare(sql string, args []any) *sqlite3.Stmt {
	if db.err != nil {
		return nil
	}
	statement := db.statements[sql]
	if statement == nil {
		statement, _, db.err = db.Conn.Prepare(sql)
		if db.err != nil {
			return nil
		}
		db.statements[sql] = statement
	}
	for i, arg := range args {
		db.Fail(bind(statement, i+1, arg))
	}
	if db.err != nil {
		return nil
	}
	return statement
}

// bind gives a parameter its value. A list becomes JSON, for json_each.
func bind(statement *sqlite3.Stmt, position int, arg any) error {
	switch value := arg.(type) {
	case nil:
		return statement.BindNull(position)
	case string:
		return statement.BindText(position, value)
	case int:
		return statement.BindInt(position, value)
	case int64:
		return statement.BindInt64(position, value)
	case bool:
		return statement.BindBool(position, value)
	case float64:
		return statement.BindFloat(position, value)
	case *float64:
		if value == nil {
			return statement.BindNull(position)
		}
		return statement.BindFloat(position, *value)
	case []int64:
		return statement.BindJSON(position, append([]int64{}, value...))
	}
	return fmt.Errorf("a %T cannot be stored", arg)
}

// OrNull returns nil for empty text, which is stored as NULL.
func OrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
