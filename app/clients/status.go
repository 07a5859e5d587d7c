package clients

import (
	"path/filepath"
	"strings"

	"backlog-mcp/settings"
)

// State says what a client's file holds under our name.
type State int

// The states of a client's file.
const (
	NotAdded   State = iota
	Added            // and up to date
	Moved            // ours but stale, see Status.Reason; PlanAdd repairs it
	Unreadable       // see Status.Err; offer the snippet
	Taken            // another server has our name; offer PlanReplaceNulab if Status.Nulab is set, else PlanOverwrite
)

// Reason says what is stale about an entry. The values are stable, so that the window can translate them.
type Reason string

// The reasons for Moved.
const (
	ProgramMissing Reason = "program_missing"
	OtherProgram   Reason = "other_program"
	OtherHome      Reason = "other_home"
	OtherPort      Reason = "other_port"
	OtherToken     Reason = "other_token"
	OtherDemo      Reason = "demo" // it asks for the demo space and we do not, or the reverse
)

// Status is what a look at a client's file found.
type Status struct {
	Found    bool // the client seems to be installed
	State    State
	Reason   Reason
	HTTP     bool     // the entry uses HTTP; set Entry.HTTP to this to repair it as it is
	Packages []string // the custom tool packages that the entry names
	Disabled bool     // the user switched the entry off in the client
	Err      error    // why the file is Unreadable
	Warning  error    // the file can be edited, but the client itself will refuse it
	Nulab    *Nulab
}

// Inspect judges the entry in the client's file by its own transport, whatever e.HTTP says.
// An empty e.Token is not compared.
func (c Client) Inspect(e Entry) Status {
	status := Status{Found: c.installed()}
	f, err := readFile(c.Path(), c.dialect)
	if err != nil {
		status.State, status.Err = Unreadable, err
		return status
	}
	status.Nulab = findNulab(f.servers)
	status.Warning = c.warning(f)
	now, present := f.entry()
	switch {
	case !present:
	case now.isOurs(e) || e.Token == "" && now.looksOurs(e.Command):
		status.HTTP = now.isHTTP()
		status.Packages = settings.SplitList(now.options().packages)
		status.Disabled = now.disabled
		status.Reason = c.staleness(now, e)
		status.State = Added
		if status.Reason != "" {
			status.State = Moved
		}
	default:
		status.State = Taken
	}
	return status
}

// InspectWithToken is Inspect, but asks for the token if, and only if, there is an HTTP entry to compare it with.
// It also gives e with that token, for a plan.
func (c Client) InspectWithToken(e Entry, token func() (string, error)) (Status, Entry) {
	status := c.Inspect(e)
	if status.HTTP && e.Token == "" {
		e.Token, _ = token() // with no keychain, the port alone decides
		status = c.Inspect(e)
	}
	return status, e
}

// staleness says why an entry of ours no longer reaches this server, or "" if it does.
func (c Client) staleness(now server, e Entry) Reason {
	if now.isHTTP() {
		switch {
		case !now.hasPort(e.Port):
			return OtherPort
		case e.Token != "" && !now.tokenElsewhere() && now.authorization != bearer(e.Token):
			return OtherToken
		}
		return ""
	}
	isThisProgram := c.sameProgram(now.command, e.Command)
	isPath := strings.ContainsAny(now.command, `/\`)
	switch {
	case !isThisProgram && isPath && !exists(now.command):
		return ProgramMissing
	case !isThisProgram:
		return OtherProgram
	case asText(now.env[settings.HomeVariable]) != e.Home:
		return OtherHome
	case now.options().demo != e.Demo:
		return OtherDemo
	}
	return ""
}

// sameProgram also accepts a link to the program and, on Windows, its console or windowed twin.
func (c Client) sameProgram(written, running string) bool {
	twin := c.system.os == "windows" && exists(written) && sameFile(filepath.Dir(written), filepath.Dir(running))
	return written == running || filepath.IsAbs(written) && (twin || sameFile(written, running))
}
