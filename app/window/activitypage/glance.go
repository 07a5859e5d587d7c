//go:build !headless

package activitypage

import (
	"time"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
)

// The kinds that a glance counts, and their colours in the counts and in the chart.
var (
	glanceKinds = []feed.Kind{feed.Read, feed.Changed, feed.Waiting, feed.Refused}
	glanceTones = []ui.Tone{ui.Neutral, ui.Accent, ui.Warn, ui.Bad}
)

// glance sums up the day. It makes way for the details of a call.
func (v *view) glance(s *state.Scope) ui.Object {
	return shell.Live(s, func() feed.Glance {
		if v.Calls.Total() == 0 || v.Calls.Find(v.selected) != nil {
			return feed.Glance{}
		}
		return v.Calls.Glance(time.Now())
	}, func(day feed.Glance) ui.Object {
		if day.Day.IsZero() {
			return nil
		}
		parts := []ui.Object{ui.Width(92, ui.Heading(dayName(day.Day)).OneLine())}
		for i, kind := range glanceKinds {
			count := ui.Title(i18n.Number(day.Counts[kind])).OneLine()
			if day.Counts[kind] > 0 && kind != feed.Read {
				count.Toned(glanceTones[i])
			}
			parts = append(parts, ui.Width(78, ui.Column(0, count, ui.Note(kindName(kind)).Toned(glanceTones[i]).OneLine())))
		}
		return ui.Sheet(ui.Pad(8, 14, ui.Row(8, append(parts, ui.Grow(chart(day)))...)))
	})
}

func chart(day feed.Glance) ui.Object {
	values := make([][]int, len(day.Hours))
	for hour, counts := range day.Hours {
		for _, kind := range glanceKinds {
			values[hour] = append(values[hour], counts[kind])
		}
	}
	var hours []ui.Object
	for _, hour := range []string{"0:00", "6:00", "12:00", "18:00"} {
		hours = append(hours, ui.Grow(ui.Note(hour).OneLine()))
	}
	return ui.Column(0, ui.Height(38, ui.Bars(glanceTones, values)), ui.Row(0, hours...))
}
