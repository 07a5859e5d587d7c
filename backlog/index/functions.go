package index

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/ncruces/go-sqlite3"

	"backlog-mcp/backlog/index/internal/sqlite"
)

// maxMedianValues bounds what is held outside SQLite's own memory.
const maxMedianValues = 2_000_000

// defineFunctions adds me(), today(), now(), median(x) and percentile(x, 0 to 100).
func defineFunctions(db *sqlite.DB, me string, now time.Time) {
	constants := map[string]string{
		"me":    me,
		"today": now.Format(time.DateOnly), "current_date": now.Format(time.DateOnly),
		"now": now.Format(time.DateTime), "current_timestamp": now.Format(time.DateTime),
		"current_time": now.Format(time.TimeOnly),
	}
	const flags = sqlite3.DETERMINISTIC | sqlite3.INNOCUOUS
	for name, value := range constants {
		db.Fail(db.Conn.CreateFunction(name, 0, flags, func(ctx sqlite3.Context, _ ...sqlite3.Value) { ctx.ResultText(value) }))
	}
	db.Fail(db.Conn.CreateAggregateFunction("median", 1, flags, percentile))
	db.Fail(db.Conn.CreateAggregateFunction("percentile", 2, flags, percentile))
}

func percentile(ctx *sqlite3.Context, rows iter.Seq[[]sqlite3.Value]) {
	var values []float64
	percent := 50.0
	for args := range rows {
		if len(args) > 1 {
			percent = args[1].Float()
		}
		if args[0].Type() != sqlite3.NULL && len(values) <= maxMedianValues {
			values = append(values, args[0].Float())
		}
	}
	switch {
	case len(values) > maxMedianValues:
		ctx.ResultError(fmt.Errorf("median and percentile take at most %d values", maxMedianValues))
	case percent < 0 || percent > 100:
		ctx.ResultError(errors.New("the second argument of percentile is from 0 to 100"))
	case len(values) > 0:
		slices.Sort(values)
		below, fraction := math.Modf(percent / 100 * float64(len(values)-1))
		lower, upper := values[int(below)], values[min(int(below)+1, len(values)-1)]
		ctx.ResultFloat(lower + fraction*(upper-lower))
	}
}

// inSpaceTime makes 'now' in a date function mean the space's time, as every stored time does.
// To SQLite it is UTC, which in Japan is yesterday until nine. A shift that was meant to allow for that is dropped.
func inSpaceTime(sql string) string {
	const dateCall = `\b(?:date|time|datetime|julianday|unixepoch)\s*\(`
	for _, rule := range []struct{ pattern, replacement string }{
		// Without a time, these functions take the present.
		{`(` + dateCall + `)\s*\)`, "${1}now())"},
		{`(\bstrftime\s*\(\s*'[^']*')\s*\)`, "${1},now())"},
		{`(` + dateCall + `|\bstrftime\s*\(\s*'[^']*'\s*,|\b(?:coalesce|ifnull|timediff)\s*\((?:[\w.\s]+,)*)` +
			`\s*'now'(\s*,\s*'\+9 hours?')?`, "${1}now()"},
		{`,\s*'localtime'(\s*[,)])`, "${1}"},
	} {
		sql = regexp.MustCompile("(?i)"+rule.pattern).ReplaceAllString(sql, rule.replacement)
	}
	return sql
}
