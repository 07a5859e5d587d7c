package project

import (
	"context"

	"backlog-mcp/mcp/tool"
)

type myselfView struct {
	userRow
	Now   string `json:"now"`
	Space struct {
		Name       string `json:"name"`
		URL        string `json:"url"`
		Timezone   string `json:"timezone"`
		Language   string `json:"language,omitempty"`
		TextFormat string `json:"text_format,omitempty"`
	} `json:"space"`
}

var getMyself = tool.Read(tool.Spec{
	Name:        "get_myself",
	Purpose:     "Look up your name and the space's time zone",
	Description: "Who you are, the space, its time zone, and the date and time there.",
}, func(ctx context.Context, call *tool.Call, _ struct{}) (view myselfView, err error) {
	call.Backlog.PrefetchZone(ctx)
	me, err := call.Backlog.CheckKey(ctx)
	if err != nil {
		return view, err
	}
	space, err := call.Backlog.Space(ctx)
	if err != nil {
		return view, err
	}
	now, err := call.Now(ctx)
	view.userRow, view.Now = newUserRow(me), now.Format("2006-01-02 15:04 Mon")
	view.Space.Name, view.Space.URL, view.Space.Timezone = space.Name, call.Backlog.URL(), space.Timezone
	view.Space.Language, view.Space.TextFormat = space.Language, space.TextFormat
	return view, err
})
