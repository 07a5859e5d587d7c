package project

import (
	"context"
	"net/url"
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/search"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

var roleNames = map[int]string{1: "administrator", 2: "member", 3: "reporter", 4: "viewer", 5: "guest reporter", 6: "guest viewer"}

type userRow struct {
	ID    int64  `json:"id"`
	Name  string `json:"name"`
	Login string `json:"login,omitempty"`
	Role  string `json:"role,omitempty"`
	Email string `json:"email,omitempty"`
	Stars *int   `json:"stars,omitempty"`
}

func newUserRow(user backlog.User) userRow {
	row := userRow{ID: user.ID, Name: user.Name, Role: roleNames[user.Role]}
	// A login can be the e-mail address, which is shown only when asked for.
	if user.Login != user.Email {
		row.Login = user.Login
	}
	return row
}

type userList struct {
	Total int       `json:"total"`
	Users []userRow `json:"users"`
	Next  string    `json:"next,omitempty"`
}

var getUsers = tool.Read(tool.Spec{
	Name:        "get_users",
	Purpose:     "Find people",
	Description: "List or find people. Other tools take names, so they need no look-up here.",
}, func(ctx context.Context, call *tool.Call, in struct {
	Project []string `json:"project" arg:"ref" doc:"Only its members"`
	Keyword string   `json:"keyword" doc:"Part of a name, or 'me'"`
	Email   bool     `json:"email" doc:"Add e-mail addresses"`
	Stars   string   `json:"stars" doc:"Add stars received in a period, such as 'last month' or '..today'"`
	Cursor  string   `json:"cursor"`
}) (list userList, err error) {
	users, err := findUsers(ctx, call.Backlog, in.Project, in.Keyword)
	if err != nil {
		return list, err
	}
	rows := slice.Map(users, func(user backlog.User) userRow {
		row := newUserRow(user)
		if in.Email {
			row.Email = user.Email
		}
		if in.Stars != "" {
			// Keeps room on the page for the count.
			row.Stars = new(999_999)
		}
		return row
	})
	list.Total = len(rows)
	scope := result.TypedScope("users", in.Project, in.Keyword)
	list.Users, list.Next, err = result.PageList(call.PageBudget(), rows, scope, in.Cursor)
	if err == nil && in.Stars != "" {
		err = countStars(ctx, call, list.Users, in.Stars)
	}
	return list, err
})

func findUsers(ctx context.Context, session *backlog.Session, projects []string, keyword string) ([]backlog.User, error) {
	users, err := search.People(ctx, session, projects)
	if err != nil {
		return nil, err
	}
	keep := func(user backlog.User) bool {
		return search.HasWords(user.Name+"\x00"+user.Login, keyword) || len(backlog.Matches([]backlog.User{user}, keyword)) > 0
	}
	if backlog.IsMe(keyword) {
		me, err := session.Myself(ctx)
		if err != nil {
			return nil, err
		}
		keep = func(user backlog.User) bool { return user.ID == me.ID }
	}
	return slices.DeleteFunc(slices.Clone(users), func(user backlog.User) bool { return !keep(user) }), nil
}

// countStars takes a request for each row.
func countStars(ctx context.Context, call *tool.Call, rows []userRow, text string) error {
	if call.Backlog.HidesProjects() {
		return backlog.Errorf(backlog.Hidden,
			"Backlog counts stars across all projects, so they are not given while the access settings hide any. Leave stars out.")
	}
	now, err := call.Now(ctx)
	if err != nil {
		return err
	}
	period, err := search.ParsePeriod(text, now)
	if err != nil {
		return err
	}
	query := url.Values{}
	since, until := period.Days()
	for name, day := range map[string]string{"since": since, "until": until} {
		if day != "" {
			query.Set(name, day)
		}
	}
	counts, err := backlog.Each(ctx, rows, func(ctx context.Context, row userRow) (int, error) {
		return call.Backlog.CountStars(ctx, row.ID, query)
	})
	for i := range rows {
		rows[i].Stars = &counts[i]
	}
	return err
}
