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
	Cursor string `json:"cursor"`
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
	awaitTotal := safe.Start(func() (*int, error) {
		if session.HidesProjects() {
			return nil, nil
		}
		total, err := session.CountWatchings(ctx, user.ID, filter)
		return &total, err
	})
	longestNote := call.TextLimit(view.LongestCell)
	source := func(offset int) (rows []watchingRow, next int, err error) {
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
		for _, watching := range page.Items {
			rows = append(rows, watchingRow{
				IssueRow: view.NewIssueRow(watching.Issue, zone),
				Updated:  backlog.FormatTime(watching.Issue.Updated, zone),
				Unread:   watching.Unread(),
				Note:     text.Shorten(watching.Note, longestNote),
			})
		}
		return rows, result.OffsetAfter(page, offset, backlog.MaxPageSize), nil
	}
	list.Watchings, list.Next, err = result.PageSource(source, result.Scope("watchings", user.ID, in.Unread), in.Cursor)
	if err != nil {
		return list, err
	}
	if slices.ContainsFunc(list.Watchings, func(row watchingRow) bool { return view.IsLonger(row.Note, longestNote) }) {
		list.Warning = view.CutForGoodNote
	}
	list.Total, err = awaitTotal()
	if list.Total == nil && in.Cursor == "" && list.Next == "" {
		list.Total = new(len(list.Watchings))
	}
	return list, err
})
