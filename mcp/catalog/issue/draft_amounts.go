package issue

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"backlog-mcp/backlog/record"
	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/catalog/internal/draft"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/tool"
)

func parseNumber(digits string) (number float64, ok bool) {
	number, err := strconv.ParseFloat(digits, 64)
	return number, err == nil && !math.IsNaN(number) && math.Abs(number) < 1<<53
}

// setHours takes a number, or with a sign what to add or take off.
func (d *issueDraft) setHours(field record.Field, typed string) error {
	if draft.IsBlank(typed) {
		return nil
	}
	digits := draft.FoldSigns(typed)
	for _, unit := range []string{"hours", "hour", "h", "時間"} {
		digits = strings.TrimSuffix(digits, unit)
	}
	hours, ok := parseNumber(digits)
	if !ok {
		err := tool.BadInput(`%s must be a number, or "+2" or "-1.5" to add or take off, not %q.`, field.Name, text.Shorten(typed, 40))
		return draft.PointToClear(err, typed)
	}
	if digits[0] == '+' || digits[0] == '-' {
		return d.adjust(field, change.Adjustment{Plus: hours})
	}
	d.set(field, record.Float(change.RoundHours(hours)))
	return nil
}

// setDate takes a date, or how far to move the current one. On a new issue it moves from today.
func (d *issueDraft) setDate(ctx context.Context, field record.Field, typed string) error {
	days, isRelative := draft.DaysToMove(typed)
	if !isRelative {
		date, err := draft.Date(ctx, d.call, field.Name, typed)
		if date != "" {
			d.set(field, record.Text(date))
		}
		return err
	}
	if d.change.Action == change.Create {
		now, err := d.call.Now(ctx)
		if err != nil {
			return err
		}
		d.set(field, record.Text(now.Format(time.DateOnly)))
	}
	return d.adjust(field, change.Adjustment{Plus: float64(days)})
}
