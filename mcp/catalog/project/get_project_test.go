package project_test

import (
	"fmt"
	"strings"
	"testing"

	"backlog-mcp/backlog/demo"
	"backlog-mcp/mcp/catalog/catalogtest"
	"backlog-mcp/settings"
)

func TestProjectHasAllThatAWriteNeeds(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	catalogtest.Contains(t, rig.OK("get_project", `{"project":"mobile app"}`),
		`"text_format":"markdown"`, `"In Review"`, `"types":["Task","Bug","Request","Other"]`, `"priorities":["High","Normal","Low"]`, `"Won't Fix"`, `"Priya Nair"`,
		`"categories":["iOS","Android","Backend"]`, `{"name":"Sprint 12","start_date":"`+catalogtest.TokyoDay(-8), `"archived_milestones":[{"name":"Sprint 10"`,
		`"type":"text_area","only_for_types":["Bug"]`, `"type":"number","min":"0","max":"100"`, `"options":["Tests","Docs","Security review"],"allows_other":true`)
	catalogtest.Contains(t, rig.OK("get_project", catalogtest.Args{"project": rig.URL + "/view/SHOP-1"}),
		`"text_format":"backlog"`, "Not Markdown", `{"name":"影響範囲","type":"single_list","required":true,"options":["全顧客"`, `"佐藤 健 (id 410011)"`)

	rig.Inject(demo.Fault{Path: "/projects/*/customFields", Status: 403, Body: `{"errors":[{"message":"msg.featureRestrictedError","code":5}]}`})
	catalogtest.Contains(t, rig.OK("get_project", `{"project":"APP"}`), `"statuses"`)
}

func TestAProjectWithYearsOfMilestonesIsPaged(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	for n := range 600 {
		catalogtest.ActAs(t, rig, demo.AdminAPIKey, "POST", "/projects/APP/versions", "name", fmt.Sprint("第", n, "週"), "description", strings.Repeat("改善", 20))
	}
	var milestones []struct{ Name string }
	var members []string
	for _, part := range catalogtest.FollowNext[struct {
		Milestones []struct{ Name string }
		Members    []string
	}](t, rig, "get_project", catalogtest.Args{"project": "APP"}) {
		milestones, members = append(milestones, part.Milestones...), append(members, part.Members...)
	}
	catalogtest.WantEachOnce(t, milestones, 604)
	catalogtest.WantEachOnce(t, members, 5)
}

func TestProjectListShowsAccess(t *testing.T) {
	t.Parallel()
	rig := catalogtest.Start(t, demo.Options{})
	rig.Allow(settings.Ask, demo.JapaneseProjectID)
	catalogtest.Contains(t, rig.OK("get_project_list", `{}`), `"total":4`, `"name":"通販サイト刷新","access":"ask"`, `"name":"Old Website","access":"read","archived":true`)
	rig.UseKey(demo.AdminAPIKey)
	catalogtest.Contains(t, rig.OK("get_project_list", `{"all":true}`), `"key":"HR"`)
	if last := rig.Requests()[len(rig.Requests())-1]; last.Query.Get("all") != "true" {
		t.Errorf("asked for %+v", last)
	}
}
