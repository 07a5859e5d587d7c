package activity

import (
	"slices"
	"strings"

	"backlog-mcp/backlog"
)

// Projects returns the keys of the projects that a call was about, or returned something of.
func (e Entry) Projects() (projects []string) {
	add := func(name string) {
		project := name
		if end := strings.IndexAny(name, "-/ "); end >= 0 {
			project = name[:end]
		}
		if !slices.Contains(projects, project) && isProjectKey(project) {
			projects = append(projects, project)
		}
	}
	add(e.Target)
	for _, name := range slices.Concat(e.Targets, e.Returned) {
		add(name)
	}
	for _, changed := range e.Access {
		add(changed.Project)
	}
	return projects
}

// Address returns where Backlog shows what the call was about, or "" if that is not one thing.
func (e Entry) Address() string {
	if e.URL != "" || e.Space == "" || e.Targets != nil {
		return e.URL
	}
	words := strings.Fields(e.Target)
	project := ProjectOfKey(e.Target)
	repository, number, isPull := strings.Cut(strings.TrimPrefix(e.Target, project+"/"), "#")
	switch {
	case project != "" && isPull:
		return e.Space + backlog.Path("/git/%s/%s/pullRequests/%s", project, repository, number)
	case project != "":
		return e.Space + backlog.Path("/view/%s", e.Target)
	case slices.Contains(words, "wiki") && backlog.IsID(words[len(words)-1]):
		return e.Space + backlog.Path("/alias/wiki/%s", words[len(words)-1])
	case len(words) == 3 && words[1] == "document":
		return e.Space + backlog.Path("/document/%s/%s", words[0], words[2])
	case len(words) > 0 && isProjectKey(words[0]):
		return e.Space + backlog.Path("/projects/%s", words[0])
	}
	return ""
}
