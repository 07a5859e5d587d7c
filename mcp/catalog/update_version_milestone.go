package catalog

import (
	"cmp"
	"context"
	"slices"

	"backlog-mcp/backlog/text"
	"backlog-mcp/mcp/tool"
)

var updateVersionMilestone = tool.Write(tool.Spec{
	Name:        "update_version_milestone",
	Purpose:     "Change a milestone",
	Description: "Change a milestone or version.",
	Destructive: true, Idempotent: true,
}, func(ctx context.Context, call *tool.Call, in struct {
	milestoneRef
	milestoneFields
	Archived *bool    `json:"archived"`
	Clear    []string `json:"clear"`
}) ([]tool.Change, error) {
	milestone, err := in.edit(ctx, call)
	if err != nil {
		return nil, err
	}
	if milestone.wanted, err = in.wanted(ctx, call); err != nil {
		return nil, err
	}
	if err := checkNotNone(milestone.current.like(fieldValue{Param: "description"}), in.Description); err != nil {
		return nil, err
	}
	for _, name := range in.Clear {
		i := slices.IndexFunc(milestone.current, func(value fieldValue) bool { return text.SameWord(value.Name, name) })
		if i < 0 || slices.Contains([]string{"name", "archived"}, milestone.current[i].Name) || milestone.wanted.text(milestone.current[i].Param) != "" {
			return nil, tool.BadInput("clear takes description, start_date and due_date, each only if it is not also given.")
		}
		milestone.wanted = milestone.wanted.with(milestone.current[i].cleared())
	}
	if milestone.wanted = milestone.wanted.with(archivedValue(in.Archived)...); len(milestone.wanted) == 0 {
		return nil, errNothingGiven()
	}
	return []tool.Change{milestone.change(call)}, cmp.Or(checkMilestonePeriod(milestone.current.with(milestone.wanted...)), milestone.checkReplaced())
})
