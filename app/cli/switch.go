package cli

import (
	"fmt"
	"strings"

	"backlog-mcp/backlog"
	"backlog-mcp/mcp"
	"backlog-mcp/mcp/approval"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

type (
	onCmd     struct{}
	offCmd    struct{}
	statusCmd struct{}
)

func (*onCmd) Run(env *environment) error  { return setSwitch(env, true) }
func (*offCmd) Run(env *environment) error { return setSwitch(env, false) }

func setSwitch(env *environment, on bool) error {
	host := env.host(false)
	err := host.Store.Update(func(current *settings.Settings) error {
		current.On = on
		return nil
	})
	if err != nil {
		return err
	}
	// A faulty variable does not undo the switch; `status` reports it.
	state, _ := host.Spaces.State()
	env.say("%s", stateInWords(state))
	return nil
}

func (*statusCmd) Run(env *environment) error {
	state, err := env.host(false).Spaces.State()
	if err != nil {
		return err
	}
	env.say("%s", stateInWords(state))
	if len(state.Spaces) == 0 {
		env.say("Run `backlog-mcp login`, or open the app, to connect a space.")
	}
	if approval.AppIsRunning(env.home) {
		env.say("App:      running; HTTP at %s", mcp.Endpoint(state.Settings.Port))
	} else {
		env.say("App:      not running; stdio clients work without it, and changes that need approval wait")
	}
	if open := len(env.host(false).Proposals.Unfinished()); open > 0 {
		env.say("Changes:  %d waiting or running; `backlog-mcp review` lists them", open)
	}
	env.say("Settings: %s", env.home)
	return nil
}

var levelInWords = map[settings.Level]string{
	settings.Hidden: "hidden", settings.Read: "read-only", settings.Ask: "asks before changes", settings.Write: "changes allowed",
}

// stateInWords gives a line such as "On, read-only, acme.backlog.jp".
func stateInWords(state space.State) string {
	words := "Off, "
	if state.On {
		words = "On, "
	}
	if len(state.Spaces) == 0 {
		return words + "no space connected"
	}
	var spaces []string
	for _, space := range state.Spaces {
		text := levelInWords[space.Access.Level]
		if space.Access.Highest() != space.Access.Lowest() {
			text += " (some projects differ)"
		}
		switch {
		case space.Demo:
			text += ", demo space"
		case space.FromEnv:
			text += fmt.Sprintf(", %s (from the environment)", backlog.Host(space.URL))
		default:
			text += ", " + backlog.Host(space.URL)
		}
		if len(space.OnlyProjects) > 0 {
			text += ", only " + strings.Join(space.OnlyProjects, " ")
		}
		spaces = append(spaces, text)
	}
	return words + strings.Join(spaces, "; ")
}
