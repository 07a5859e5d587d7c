package state

import (
	"errors"
	"slices"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/words"
	"backlog-mcp/backlog"
	"backlog-mcp/settings"
)

// Problem is something that keeps the app from working.
type Problem struct {
	Severe        bool
	Title, Detail string
	Fixes         []Fix
	// Subject is the space's URL or the client's id, for the fixes that need one.
	Subject string
}

// Fix is something that the window can offer to do about a problem.
type Fix int

// The fixes.
const (
	OpenHome Fix = iota
	StartAfresh
	EnterKey
	CheckKey
	Diagnose
	RetryPort
	UseFreePort
	RepairClient
)

// Problems lists what keeps the app from working, worst first.
func (s *State) Problems() []Problem {
	found := slices.Concat(s.settingsProblems(), s.keyProblems())
	if s.Calls.Err != nil {
		found = append(found, Problem{
			Title:  i18n.T("The activity log cannot be read"),
			Detail: words.Sentence(s.Calls.Err),
			Fixes:  []Fix{OpenHome},
		})
	}
	if s.BusyPort != 0 {
		found = append(found, Problem{
			Title:  i18n.T("Port %d is in use by another program", s.BusyPort),
			Detail: i18n.T("Only clients that connect over HTTP are affected."),
			Fixes:  []Fix{RetryPort, UseFreePort},
		})
	}
	return append(found, s.clientProblems()...)
}

func (s *State) settingsProblems() []Problem {
	err := s.Settings.Err
	problem := Problem{Severe: true}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, settings.ErrNewer):
		problem.Title = i18n.T("The settings are from a newer version")
		problem.Detail = i18n.T("Install the newer backlog-mcp. The file is left as it is.")
		problem.Fixes = []Fix{OpenHome}
	case errors.Is(err, settings.ErrUnreadable):
		problem.Title = i18n.T("The settings file cannot be read")
		problem.Detail = words.Advice(words.ReasonOf(err)) + "\n" + words.Technical(err)
		problem.Fixes = []Fix{OpenHome, StartAfresh}
	default:
		problem.Title = i18n.T("An environment variable is wrong")
		problem.Detail = words.Technical(err)
	}
	return []Problem{problem}
}

func (s *State) keyProblems() (found []Problem) {
	if !s.Settings.On {
		return nil
	}
	for _, space := range s.Settings.Spaces {
		err := s.Keys.checks[space.URL].err
		if err == nil || backlog.KindOf(err) == backlog.RateLimited {
			continue
		}
		explained := words.Explain(err)
		problem := Problem{
			Title:   i18n.T("%s: %s", words.Space(space), explained.Summary),
			Detail:  explained.Advice,
			Fixes:   []Fix{CheckKey, Diagnose},
			Subject: space.URL,
		}
		reason := words.ReasonOf(err)
		if (reason == string(backlog.BadKey) || reason == words.ReasonNoKey) && !space.FromEnv {
			problem.Severe, problem.Fixes = true, []Fix{EnterKey}
		}
		found = append(found, problem)
	}
	return found
}

func (s *State) clientProblems() (found []Problem) {
	fatal := []clients.Reason{clients.ProgramMissing, clients.OtherPort, clients.OtherToken}
	for _, client := range s.Clients.All {
		if client.Status.State == clients.Moved && slices.Contains(fatal, client.Status.Reason) {
			found = append(found, Problem{
				Title:   i18n.T("%s cannot connect", client.Name),
				Detail:  words.Stale(client.Status.Reason),
				Fixes:   []Fix{RepairClient},
				Subject: client.ID,
			})
		}
	}
	return found
}
