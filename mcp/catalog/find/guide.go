package find

import (
	"slices"

	"backlog-mcp/backlog"
	"backlog-mcp/backlog/index"
)

// guide is what query answers with no SQL.
type guide struct {
	Views    []viewGuide `json:"views"`
	Notes    string      `json:"notes"`
	Projects string      `json:"projects"`
	Statuses []string    `json:"statuses"`
	Examples []Example   `json:"examples"`
	Index    string      `json:"index,omitempty"`
}

type viewGuide struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	About   string   `json:"about"`
}

// Example is a question with the statement that answers it.
type Example struct {
	Question string `json:"question"`
	SQL      string `json:"sql"`
}

func newGuide(status index.Status, gaps string) guide {
	const mostStatuses = 60
	statuses := slices.Compact(slices.Sorted(slices.Values(backlog.Names(status.Statuses))))
	answer := guide{
		Notes: "project, issue and parent hold keys. People, statuses and options are names, in each project's language. " +
			"Times are 'YYYY-MM-DD HH:MM' in the space's zone, so compare a day as date(at), or with < the next day. " +
			"Also: me(), today(), now(), median(x), percentile(x, 0 to 100). To find by meaning use search, not LIKE.",
		Projects: someKeys(status.Projects),
		Statuses: statuses[:min(len(statuses), mostStatuses)],
		Examples: Examples(),
		Index:    gaps,
	}
	for _, view := range index.Views() {
		answer.Views = append(answer.Views, viewGuide{view.Name, view.Columns(), view.About})
	}
	return answer
}

// Examples returns the worked examples of query.
func Examples() []Example {
	return []Example{{
		"Hours by person and month",
		"SELECT substr(at,1,7) month, author, sum(hours) hours FROM hours GROUP BY 1,2",
	}, {
		"Closed this week, with the days each took",
		"SELECT key, summary, round(julianday(closed)-julianday(created),1) days FROM issues " +
			"WHERE closed >= date(today(),'-6 days','weekday 1')",
	}, {
		"Reopened or postponed, and still open",
		"SELECT key, summary, reopened, postponed FROM issues WHERE closed IS NULL AND reopened+postponed > 0 " +
			"ORDER BY reopened+postponed DESC LIMIT 20",
	}, {
		"How things stood at the end of last Friday",
		"SELECT status, count(*) FROM status_periods, (SELECT date(today(),'-7 days','weekday 5','+1 day') t) " +
			"WHERE since < t AND (until IS NULL OR until >= t) GROUP BY 1",
	}, {
		"Burndown of a milestone over two weeks",
		"WITH RECURSIVE d(day) AS (SELECT date(today(),'-13 days') UNION ALL SELECT date(day,'+1 day') FROM d WHERE day < today()), " +
			"p AS MATERIALIZED (SELECT since, until FROM status_periods JOIN issue_values USING (issue) " +
			"WHERE field = 'milestone' AND value = 'Sprint 1' AND NOT is_closed AND (until IS NULL OR until >= date(today(),'-13 days'))) " +
			"SELECT day, count(since) open FROM d LEFT JOIN p ON since <= day||' 24' AND (until IS NULL OR until > day||' 24') GROUP BY 1",
	}, {
		"Who waits for my answer",
		"SELECT key, summary, author, at FROM mentions JOIN issues ON key = issue " +
			"WHERE person = me() AND NOT answered AND closed IS NULL ORDER BY at",
	}, {
		"Days spent in each status",
		"SELECT status, round(median(julianday(coalesce(until,now()))-julianday(since)),1) days FROM status_periods " +
			"WHERE NOT is_closed GROUP BY 1",
	}, {
		"A number field summed by assignee",
		"SELECT assignee, sum(value) FROM issues JOIN issue_values ON issue = key WHERE field = 'Story points' GROUP BY 1",
	}}
}
