package doctor

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/result"
	"backlog-mcp/mcp/space"
	"backlog-mcp/mcp/tool"
)

const largestTriedFile = 2 << 20

// narrowingArguments are optional, but given wherever a tool has them. They keep its cost down, or give it real work.
var narrowingArguments = []string{"project", "query", "sql"}

// tryTool calls a reading tool on something from the sample. Its arguments go by
// their names in the schema, so a new tool is covered as soon as it is listed.
func tryTool(ctx context.Context, calls *pipeline.Pipeline, served space.Served, reading tool.Tool, s *sample) Check {
	var schema struct {
		Properties map[string]json.RawMessage `json:"properties"`
		Required   []string                   `json:"required"`
	}
	if err := json.Unmarshal(reading.InputSchema(), &schema); err != nil {
		return found("tool_failed", reading.Name, reasonOf(err))
	}
	arguments := map[string]string{}
	for name := range schema.Properties {
		wanted := slices.Contains(schema.Required, name) || slices.Contains(narrowingArguments, name)
		if !wanted || name == "space" { // the caller names the space
			continue
		}
		values := s.valuesFor(reading.Name, name)
		if values == nil {
			return found("tool_untried", reading.Name, nil)
		}
		maps.Copy(arguments, values)
	}
	caller := pipeline.Caller{Client: "doctor", Transport: "cli", Within: &served}
	raw := result.MustEncode(arguments)
	return toolVerdict(reading.Name, calls.Call(ctx, caller, reading.Name, raw))
}

func toolVerdict(name string, answer result.Result) Check {
	var gaps struct {
		Partial   bool                        `json:"partial"`
		Warnings  []string                    `json:"warnings"`
		Retrieval struct{ Warnings []string } `json:"retrieval"`
	}
	_ = json.Unmarshal([]byte(answer.Text), &gaps) // not every answer is an object
	switch {
	case backlog.KindOf(answer.Err) == backlog.RateLimited:
		return found("tool_rate_limited", name, nil)
	case answer.IsError:
		return found("tool_failed", name, reasonOf(answer.Err))
	case gaps.Partial || len(gaps.Warnings)+len(gaps.Retrieval.Warnings) > 0:
		return found("tool_partial", name, nil)
	}
	return found("tool_ok", name, nil)
}

// valuesFor gives an argument, and any that go with it. It gives nil if the sample has nothing suitable.
func (s *sample) valuesFor(toolName, argument string) map[string]string {
	value := ""
	switch {
	case argument == "source":
		return s.smallAttachment()
	case argument == "project":
		value = s.projectFor(toolName)
	case argument == "sql":
		value = "SELECT status, count(*) FROM issues GROUP BY status"
	case argument == "query" && len(s.newest) > 0:
		value = s.newest[0].Summary
	case (argument == "issue" || argument == "backlog_url") && len(s.newest) > 0:
		value = s.newest[0].Key
	case argument == "wiki" && len(s.wikis) > 0:
		value = strconv.FormatInt(s.wikis[0].ID, 10)
	case argument == "document" && len(s.documents) > 0:
		value = s.documents[0].ID
	case argument == "pull_request" && len(s.pullRequests) > 0:
		number := strconv.FormatInt(s.pullRequests[0].Number, 10)
		value = backlog.PullRequestRef{Project: s.gitProject.Key, Repository: s.repository, Number: number}.String()
	}
	if value == "" {
		return nil
	}
	return map[string]string{argument: value}
}

// projectFor picks a project that has the feature which the tool is named after.
func (s *sample) projectFor(toolName string) string {
	var project *backlog.Project
	switch {
	case strings.Contains(toolName, "wiki"):
		project = s.wikiProject
	case strings.Contains(toolName, "document"):
		project = s.documentProject
	case strings.Contains(toolName, "pull_request"):
		project = s.gitProject
	case len(s.projects) > 0:
		project = &s.projects[0]
	}
	if project == nil {
		return ""
	}
	return project.Key
}

// smallAttachment picks a picture or a text, since a file of another kind may rightly be refused.
func (s *sample) smallAttachment() map[string]string {
	endings := []string{".png", ".jpg", ".jpeg", ".txt", ".csv", ".log"}
	for _, issue := range slices.Concat(s.newest, s.oldest) {
		for _, file := range issue.Attachments {
			plain := slices.Contains(endings, strings.ToLower(path.Ext(file.Name)))
			if plain && 0 < file.Size && file.Size < largestTriedFile {
				return map[string]string{"source": issue.Key, "name": file.Name}
			}
		}
	}
	return nil
}
