//go:build !headless

package activitypage

import (
	"slices"
	"time"

	"backlog-mcp/app/feed"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/state"
	"backlog-mcp/app/ui"
	"backlog-mcp/app/window/shell"
	"backlog-mcp/backlog/text"
)

func (v *view) setFilter(edit func(*feed.Filter)) {
	filter := v.Calls.Filter()
	edit(&filter)
	v.Calls.SetFilter(filter)
	if v.Calls.Index(v.selected) < 0 {
		v.selected = ""
	}
	v.Shell.Redraw()
	v.list.ScrollToTop()
}

func (v *view) toolbar(s *state.Scope) ui.Object {
	search := ui.NewInput(i18n.T("Search by key or word"), v.Calls.Filter().Search)
	search.OnChanged = func(typed string) { v.setFilter(func(f *feed.Filter) { f.Search = typed }) }
	v.Shell.OnFind = func() { v.Shell.Focus(search) }

	kinds := func() []feed.Kind {
		return []feed.Kind{feed.Read, feed.Changed, feed.Waiting, feed.Refused, feed.Failed, feed.Access}
	}
	name := func(name string) string { return text.Shorten(name, 40) }
	// Calls.Feed is replaced when the language changes, so its methods are looked up each time.
	days := func() []time.Time { return v.Calls.Days() }
	clients := func() []string { return v.Calls.Clients() }
	projects := func() []string { return v.Calls.Projects() }
	return ui.Row(8, ui.Grow(search),
		chooser(v, s, i18n.T("Everything"), kinds, kindName, func(f *feed.Filter) *feed.Kind { return &f.Kind }),
		chooser(v, s, i18n.T("Any day"), days, dayName, func(f *feed.Filter) *time.Time { return &f.Day }),
		chooser(v, s, i18n.T("Any client"), clients, name, func(f *feed.Filter) *string { return &f.Client }),
		chooser(v, s, i18n.T("Any project"), projects, name, func(f *feed.Filter) *string { return &f.Project }))
}

// chooser sets one field of the filter. Its first option, called all, is that field's zero value.
func chooser[Option comparable](
	v *view, s *state.Scope, all string, options func() []Option, label func(Option) string, field func(*feed.Filter) *Option,
) ui.Object {
	type choices struct {
		options []Option
		chosen  Option
	}
	width := max(ui.NewButton(all, nil).MinSize().Width+16, 116)
	return ui.Width(width, shell.Live(s, func() choices {
		filter := v.Calls.Filter()
		return choices{options(), *field(&filter)}
	}, func(now choices) ui.Object {
		var none Option
		offered := append([]Option{none}, now.options...)
		if !slices.Contains(offered, now.chosen) {
			offered = append(offered, now.chosen)
		}
		labels := []string{all}
		for _, option := range offered[1:] {
			labels = append(labels, label(option))
		}
		return ui.Select(labels, slices.Index(offered, now.chosen), func(index int) {
			v.setFilter(func(f *feed.Filter) { *field(f) = offered[index] })
		})
	}))
}

func kindName(kind feed.Kind) string {
	return map[feed.Kind]string{
		feed.Read: i18n.T("Read"), feed.Changed: i18n.T("Changed"), feed.Waiting: i18n.T("Waiting"),
		feed.Refused: i18n.T("Refused"), feed.Failed: i18n.T("Failed"), feed.Access: i18n.T("Access"),
	}[kind]
}

func dayName(day time.Time) string {
	today := feed.DayOf(time.Now())
	switch {
	case day.Equal(today):
		return i18n.T("Today")
	case day.Equal(today.AddDate(0, 0, -1)):
		return i18n.T("Yesterday")
	case i18n.Japanese():
		return day.Format("1月2日") + "（" + string([]rune("日月火水木金土")[day.Weekday()]) + "）"
	}
	return day.Format("Mon 2 Jan")
}
