package autostart

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

func TestLaunchAgentKeepsPathsAsText(t *testing.T) {
	l := launch{`/Applications/R&D <"新">.app/backlog-mcp`, "/Users/a's & b"}
	var plist struct {
		Arguments   []string `xml:"dict>array>string"`
		Environment []string `xml:"dict>dict>string"`
	}
	if err := xml.Unmarshal([]byte(l.launchAgent()), &plist); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(plist.Arguments, []string{l.executable, "--hidden"}) || !slices.Equal(plist.Environment, []string{l.home}) {
		t.Errorf("got %+v", plist)
	}
}

func TestRunCommand(t *testing.T) {
	const program = `C:\Program Files\R&D\backlog-mcp.exe`
	for l, want := range map[launch]string{
		{program, ""}:                       `"` + program + `" --hidden`,
		{program, `D:\a & b`}:               `cmd.exe /d /v:off /c set "BACKLOG_MCP_HOME=D:\a & b" && start "" "` + program + `" --hidden`,
		{program, `D:\%PATH%`}:              "",
		{program, strings.Repeat("d", 260)}: "",
	} {
		if got, err := l.runCommand(); got != want || (err != nil) != (want == "") {
			t.Errorf("%+v: got %q, %v", l, got, err)
		}
	}
}
