package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"backlog-mcp/e2e/harness"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

var diskFaults = map[string]func(*harness.Disk) (mend func()){
	"no space left on device": (*harness.Disk).Fill,
	"read-only file system":   (*harness.Disk).MakeReadOnly,
}

func TestFaultDiskFailsUnderARunningServer(t *testing.T) {
	t.Parallel()
	for cause, spoil := range diskFaults {
		t.Run(cause, func(t *testing.T) {
			stand, home := userWithSpace(t, settings.AccessVariable+"=write")
			home, disk := home.OnSmallDisk()
			home.MustRun("on")
			client := home.Stdio()
			client.MustCall("get_issue", reviewIssueArgs)

			mend := spoil(disk)
			for range 30 { // on a full disk, the first few lines still fit the file's last block
				harness.WantText(t, client.MustCall("get_issue", reviewIssueArgs).Text, reviewIssueSummary)
			}
			client.Call("add_issue_comment", sampleComment).WantError(t, "changed", cause)
			if writesReceived(stand) > 0 {
				t.Error("a change that cannot be logged was made")
			}
			home.Run("off").Want(t, 1, "not saved", cause)
			home.Run("status").Want(t, 0, "On")
			home.Run("log").Want(t, 0, "get_issue")

			mend()
			client.MustCall("add_issue_comment", sampleComment)
			if last := newestEntry(t, home); last.Tool != "add_issue_comment" || last.Outcome != activity.OK || writesReceived(stand) != 1 {
				t.Errorf("%d writes; the log shows %+v", writesReceived(stand), last)
			}
			if torn := tornLogLines(t, home); len(torn) > 0 {
				t.Errorf("torn lines: %q", torn)
			}
			home.Run("off").Want(t, 0, "Off")
		})
	}
}

func TestFaultDiskFailsBeforeTheFirstStart(t *testing.T) {
	t.Parallel()
	for cause, spoil := range diskFaults {
		t.Run(cause, func(t *testing.T) {
			stand, home := userWithSpace(t, settings.AccessVariable+"=write")
			home, disk := home.OnSmallDisk()
			mend := spoil(disk)
			for _, client := range []*harness.Client{home.Stdio(), home.Serve().Connect(harness.Identity{}, "")} {
				harness.WantText(t, client.MustCall("get_issue", reviewIssueArgs).Text, reviewIssueSummary)
				client.Call("add_issue_comment", sampleComment).WantError(t, "activity log", cause)
			}
			if writesReceived(stand) > 0 {
				t.Error("a change that cannot be logged was made")
			}
			home.Run("off").Want(t, 1, "not saved", cause)

			mend()
			home.Stdio().MustCall("add_issue_comment", sampleComment)
			home.Run("log").Want(t, 0, "add_issue_comment")
			home.Run("off").Want(t, 0, "Off")
		})
	}
}

func TestFaultAChangeWhoseUndoCannotBeKeptIsNotMade(t *testing.T) {
	t.Parallel()
	stand, home := userWithSpace(t, settings.AccessVariable+"=write")
	stopOn(t, os.MkdirAll(home.Dir, 0o700))
	stopOn(t, os.WriteFile(filepath.Join(home.Dir, "changes"), nil, 0o600))
	home.Run("call", "update_issue", `{"issues":"APP-3","summary":"Renamed"}`).Want(t, 1, "not made")
	if last := newestEntry(t, home); last.Outcome != activity.Refused || writesReceived(stand) > 0 {
		t.Errorf("%d writes; the log shows %+v", writesReceived(stand), last)
	}
}
