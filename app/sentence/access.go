package sentence

import (
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/settings"
)

func author(entry activity.Entry) string {
	switch entry.Transport {
	case activity.App.Transport:
		return i18n.T("You")
	case activity.SettingsFile.Transport:
		return i18n.T("An edit of the settings file")
	}
	return i18n.T("A command")
}

func accessAct(changes []activity.AccessChange) Act {
	// What widens goes first, so that a long list cannot bury it.
	var wider, others []string
	for _, changed := range changes {
		if changed.Wider {
			wider = append(wider, accessClause(changed))
		} else {
			others = append(others, accessClause(changed))
		}
	}
	act := does(append(wider, others...)...)
	if more := len(changes) - mostClauses; more > 1 {
		act.clauses = append(act.clauses[:mostClauses], i18n.T("make %s more changes", i18n.Number(more)))
	}
	return act
}

// Access says what one change of access does, as a line of a list.
func Access(changed activity.AccessChange) string { return does(accessClause(changed)).order() }

func accessClause(changed activity.AccessChange) string {
	either := func(on, off string) string {
		if changed.To == activity.On {
			return on
		}
		return off
	}
	space := backlog.Host(changed.Space)
	if changed.Space == activity.DemoSpace {
		space = i18n.T("the demo space")
	}
	switch changed.Subject {
	case activity.Switch:
		return either(i18n.T("switch access on"), i18n.T("switch access off"))
	case activity.ReadOnlyHold:
		return either(i18n.T("start “Read-only for now”"), i18n.T("end “Read-only for now”"))
	case activity.SpaceInUse:
		return either(i18n.T("connect %s", space), i18n.T("disconnect %s", space))
	case activity.UploadFolder:
		return either(i18n.T("allow uploads from %s", changed.Name), i18n.T("stop uploads from %s", changed.Name))
	case activity.ToolInUse:
		return either(i18n.T("switch on the tool %s", quoted(changed.Name)), i18n.T("switch off the tool %s", quoted(changed.Name)))
	case activity.Grant:
		where := space
		if changed.Project != "" {
			where = changed.Project
		}
		return i18n.T("let %s change %s without asking for 15 minutes", words.Client(changed.Name), where)
	case activity.SpaceLevel:
		return levelClause(space, changed)
	case activity.ProjectLevel:
		if changed.Project == "" {
			return levelClause(i18n.T("%s in %s", i18n.T("a project"), space), changed)
		}
		return levelClause(changed.Project, changed)
	}
	return i18n.T("change %s", string(changed.Subject))
}

func levelClause(what string, changed activity.AccessChange) string {
	from, _ := settings.ParseLevel(changed.From)
	to, _ := settings.ParseLevel(changed.To)
	return i18n.T("set %s from “%s” to “%s”", what, words.Level(from), words.Level(to))
}
