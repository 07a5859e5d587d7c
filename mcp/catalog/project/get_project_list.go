package project

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/internal/slice"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type projectRow struct {
	Key      string `json:"key"`
	Name     string `json:"name"`
	Access   string `json:"access"`
	Archived bool   `json:"archived,omitempty"`
}

func newProjectRow(call *tool.Call, project backlog.Project) projectRow {
	return projectRow{project.Key, project.Name, call.Space.Level(project).String(), project.Archived}
}

type projectList struct {
	Total    int          `json:"total"`
	Projects []projectRow `json:"projects"`
	Next     string       `json:"next,omitempty"`
}

var getProjectList = tool.Read(tool.Spec{
	Name:        "get_project_list",
	Purpose:     "List the projects",
	Description: "List projects, with your access to each (read, ask, write).",
}, func(ctx context.Context, call *tool.Call, in struct {
	All    bool   `json:"all" doc:"Administrators: also those not joined"`
	Cursor string `json:"cursor"`
}) (list projectList, err error) {
	fetch := call.Backlog.Projects().Fresh().All
	if in.All {
		fetch = call.Backlog.ProjectsOfSpace
	}
	projects, err := fetch(ctx)
	if err != nil {
		return list, err
	}
	rows := slice.Map(projects, func(project backlog.Project) projectRow { return newProjectRow(call, project) })
	list.Total = len(rows)
	list.Projects, list.Next, err = result.PageList(call.PageBudget(), rows, result.Scope("projects", in.All), in.Cursor)
	return list, err
})
