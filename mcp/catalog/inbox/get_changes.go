package inbox

import (
	"context"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/change"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/tool"
)

type proposalView struct {
	ID     string `json:"id"`
	State  string `json:"state"`
	Reason string `json:"reason,omitempty"`
	Undone bool   `json:"undone,omitempty"`
	Tool   string `json:"tool"`
	At     string `json:"at"`
	// Result is what the call would have answered.
	Result change.Batch `json:"result"`
}

type proposalList struct {
	Changes []proposalView `json:"changes"`
	Note    string         `json:"note,omitempty"`
}

var getChanges = tool.Read(tool.Spec{
	Name:        "get_changes",
	Description: "What became of recent changes that waited for approval or ran in the background.",
	Purpose:     "See what became of waiting changes and long batches",
}, func(ctx context.Context, call *tool.Call, in struct {
	ID string `json:"id"`
}) (proposalList, error) {
	list := proposalList{Changes: []proposalView{}}
	zone, err := call.Backlog.Zone(ctx)
	if err != nil {
		return list, err
	}
	statuses, err := call.Proposals(ctx, in.ID)
	budget := result.FullBudget()
	if in.ID == "" {
		budget = result.PageBudget()
	}
	for i, status := range statuses {
		shown := proposalView{
			ID: status.ID, State: status.State, Reason: status.Reason, Undone: status.Undone,
			Tool: status.Tool, At: backlog.FormatTime(status.At, zone),
			Result: status.Report.Batch(budget.Share(len(statuses) - i)),
		}
		shown.Result.State, shown.Result.ID = "", ""
		if !budget.Take(shown) && i > 0 {
			list.Note = "Older ones are left out. Pass id for one of them."
			break
		}
		list.Changes = append(list.Changes, shown)
	}
	return list, err
})
