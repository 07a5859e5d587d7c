package inbox

import (
	"cmp"
	"context"
	"maps"
	"net/url"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/backlog/text"
	"backlog-mcp/internal/safe"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/catalog/internal/view"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type watchingRow struct {
	view.IssueRow
	Updated string `json:"updated,omitempty"`
	Unread  bool   `json:"unread,omitempty"`
	Note    string `json:"note,omitempty"`
}

type watchingList struct {
	Total     *int          `json:"total,omitempty"`
	Watchings []watchingRow `json:"watchings"`
	Warning   string        `json:"warning,omitempty"`
	Next      string        `json:"next,omitempty"`
}

var getWatchingListItems = tool.Read(tool.Spec{
	Name:        "get_watching_list_items",
	Purpose:     "List the issues that you watch",
	Description: "Watched issues with their notes, last updated first.",
}, func(ctx context.Context, call *tool.Call, in struct {
	User   string `json:"user" doc:"Default: me"`
	Unread bool   `json:"unread" doc:"Only those changed since last read"`
	Cursor string `json:"cursor" doc:"The last result's next"`
}) (list watchingList, err error) {
	session := call.Backlog
	session.PrefetchZone(ctx)
	user, err := search.Person(ctx, session, nil, cmp.Or(in.User, "me"))
	if err != nil {
		return list, err
	}
	filter := url.Values{}
	if in.Unread {
		filter.Set("resourceAlreadyRead", "false")
	}
	var count safe.Group
	if !session.HidesProjects() {
		list.Total = new(0)
		count.Go(func() (err error) { *list.Total, err = session.CountWatchings(ctx, user.ID, filter); return err })
	}
	list.Watchings, list.Next, err = result.PageSource(func(offset int) ([]watchingRow, int, error) {
		query := result.OffsetQuery(offset, backlog.MaxPageSize)
		maps.Copy(query, filter)
		page, err := session.Watchings(ctx, user.ID, query)
		if err != nil {
			return nil, 0, err
		}
		zone, err := session.Zone(ctx)
		if err != nil {
			return nil, 0, err
		}
		return slice.Map(page.Items, func(w backlog.Watching) watchingRow {
			return watchingRow{view.NewIssueRow(w.Issue, zone), backlog.FormatTime(w.Issue.Updated, zone), w.Unread(), text.Shorten(w.Note, view.LongestCell)}
		}), result.OffsetAfter(page, offset, backlog.MaxPageSize), nil
	}, result.Scope("watchings", user.ID, in.Unread), in.Cursor)
	if slices.ContainsFunc(list.Watchings, func(row watchingRow) bool { return view.IsLonger(row.Note, view.LongestCell) }) {
		list.Warning = view.CutForGoodNote
	}
	if list.Total == nil && in.Cursor+list.Next == "" {
		list.Total = new(len(list.Watchings))
	}
	return list, cmp.Or(err, count.Wait())
})
