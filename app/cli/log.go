package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"backlog-mcp/app/sentence"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/proposal"
)

// defaultLogLines is how many calls a person is shown. Programs, with --json, get all.
const defaultLogLines = 50

type logCmd struct {
	Follow bool `short:"f" help:"Keep printing calls as they start and end."`
	JSON   bool `name:"json" help:"Print every call as one JSON object a line, oldest first."`
	Lines  *int `short:"n" placeholder:"N" help:"How many of the last calls to print. 0 prints all."`
}

func (c *logCmd) Run(env *environment) error {
	limit := defaultLogLines
	if c.Lines != nil {
		limit = max(*c.Lines, 0)
	} else if c.JSON {
		limit = 0
	}
	log := activity.Open(env.home)
	proposals := proposal.Open(env.home, log)
	out := bufio.NewWriter(env.stdout)
	encoder := json.NewEncoder(out)
	show := func(entries []activity.Entry) {
		for _, entry := range entries {
			if c.JSON {
				_ = encoder.Encode(entry)
			} else {
				said := sentence.Call(entry, sentence.Changes(proposals, entry))
				_, _ = fmt.Fprintln(out, activity.Printable(logLine(entry)+"  "+said))
			}
		}
		_ = out.Flush()
	}
	if c.Follow {
		return log.FollowLast(env.ctx, limit, show)
	}
	entries, err := log.Entries(limit)
	if err != nil {
		return err
	}
	if len(entries) == 0 && !c.JSON {
		env.say("No calls yet.")
	}
	show(entries)
	return out.Flush()
}

func logLine(entry activity.Entry) string {
	notes := []string{string(entry.Outcome)}
	if entry.Reason != "" {
		notes[0] += " (" + entry.Reason + ")"
	}
	if entry.IsCall() && entry.Outcome != activity.Running {
		notes = append(notes, entry.Duration.Round(time.Millisecond).String(), fmt.Sprintf("%d req", entry.Requests), fmt.Sprintf("%d B", entry.Bytes))
	}
	for _, origin := range slices.Sorted(maps.Keys(entry.Origins)) {
		notes = append(notes, fmt.Sprintf("%d to %s", entry.Origins[origin], origin))
	}
	if entry.Undoable {
		notes = append(notes, "can be undone")
	}
	if entry.Undoes != "" {
		notes = append(notes, "undoes "+entry.Undoes)
	}
	if entry.Demo {
		notes = append(notes, "demo")
	}
	return fmt.Sprintf("%s  %s  %-16s %-20s %-12s %s",
		entry.ID, entry.Time.Local().Format(time.DateTime), entry.Client, entry.Tool, entry.AllTargets(), strings.Join(notes, ", "))
}
