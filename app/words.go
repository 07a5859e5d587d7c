//go:build !headless

package app

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"sync"
	"time"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/app/ui"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/pipeline"
	"backlog-mcp/mcp/refusal"
	"backlog-mcp/mcp/space"
	"backlog-mcp/settings"
)

// windowClient is the client of the calls that the window itself makes.
const windowClient = "backlog-mcp app"

// Reasons of the activity log that the window acts on.
const (
	reasonNoKey    = "no_key"
	reasonKeychain = "keychain"
	reasonDemo     = "demo"
	reasonNoUndo   = "cannot_undo"
)

func spaceName(space space.Served) string {
	if space.Demo {
		return i18n.T("demo space")
	}
	return backlog.Host(space.URL)
}

func levelNames() []string {
	return []string{i18n.T("Hidden"), i18n.T("Read-only"), i18n.T("Ask first"), i18n.T("Read and write")}
}

func levelMeaning(level settings.Level) string {
	return [...]string{
		i18n.T("AI clients see nothing."),
		i18n.T("AI clients can read Backlog, and change nothing."),
		i18n.T("You see each change and approve it before it is made."),
		i18n.T("AI clients make changes without asking. Deleting still asks."),
	}[level]
}

var productNames sync.Map // a client's own name → the product's name, or ""

// productName returns the supported client that introduces itself by this name, or "".
func productName(name string) string {
	if product, ok := productNames.Load(name); ok {
		return product.(string)
	}
	product := ""
	for _, client := range clients.All() {
		if client.GoesBy(name) {
			product = client.Name
			break
		}
	}
	productNames.Store(name, product)
	return product
}

func clientName(name string) string {
	switch product := productName(name); {
	case name == windowClient:
		return i18n.T("This app")
	case name == "command line":
		return i18n.T("Command line")
	case name == "":
		return i18n.T("Unnamed client")
	case product != "":
		return product
	}
	return activity.Printable(name)
}

func outcomeWord(outcome activity.Outcome) (string, ui.Tone) {
	switch outcome {
	case activity.Running:
		return i18n.T("Running"), ui.Accent
	case activity.OK:
		return i18n.T("Done"), ui.Good
	case activity.Refused:
		return i18n.T("Refused"), ui.Warn
	case activity.Denied:
		return i18n.T("Not approved"), ui.Warn
	case activity.Cancelled:
		return i18n.T("Cancelled"), ui.Neutral
	default:
		return i18n.T("Failed"), ui.Bad
	}
}

// outcomeText is the reason where there is one, which says more than the outcome.
func outcomeText(entry activity.Entry) string {
	if text := reasonText(entry.Reason); text != "" {
		return text
	}
	word, _ := outcomeWord(entry.Outcome)
	return word
}

func reasonText(reason string) string   { text, _ := reasonWords(reason); return text }
func reasonAdvice(reason string) string { _, advice := reasonWords(reason); return advice }

// reasonWords words a reason of the activity log, or gives nothing for one it does not know.
func reasonWords(reason string) (text, advice string) {
	switch reason {
	case "off":
		return i18n.T("Switched off"), i18n.T("Turn on the switch at the top of the window.")
	case "tool_off":
		return i18n.T("Tool is off"), i18n.T("Switch the tool on under Tools.")
	case "read_only":
		return i18n.T("Read-only"), i18n.T("To allow changes, raise the access level under Settings.")
	case "no_space":
		return i18n.T("No space"), i18n.T("Connect a Backlog space under Settings.")
	case string(backlog.Hidden):
		return i18n.T("Hidden project"), i18n.T("The access levels under Settings hide it from AI clients.")
	case "no_log":
		return i18n.T("Log not writable"), i18n.T("A change that cannot be logged is not made. Check the free disk space.")
	case "denied":
		return i18n.T("Denied"), i18n.T("You denied the change, so nothing was changed.")
	case "no_app":
		return i18n.T("App not running"), i18n.T("Keep this app running, in the tray if you like, so that it can ask you.")
	case "no_answer":
		return i18n.T("No answer"), i18n.T("The change was not approved in time, so nothing was changed.")
	case "unknown_tool":
		return i18n.T("Unknown tool"), i18n.T("The client called a tool that it is not offered.")
	case reasonDemo:
		return i18n.T("Cannot be undone"), i18n.T("Each AI client has a copy of the demo space of its own, which cannot be undone from here.")
	case reasonNoUndo:
		return i18n.T("Cannot be undone"), i18n.T("This kind of change cannot be undone.")
	case "outcome_unknown":
		return i18n.T("Outcome unknown"), i18n.T("The change may have been made. Look in Backlog before repeating it.")
	case reasonKeychain:
		return i18n.T("Keychain unavailable"), i18n.T("API keys are kept in the system's keychain. Unlock it and try again. Linux needs GNOME Keyring or KWallet.")
	case reasonNoKey:
		return i18n.T("No API key"), i18n.T("The keychain holds no API key for this space. Enter one.")
	case "settings":
		return i18n.T("Settings unreadable"), i18n.T("Mend the settings file, or start afresh.")
	case backlog.NameUnknown:
		return i18n.T("Unknown name"), i18n.T("A status, person, project or other name matches none. The client was told the choices.")
	case backlog.NameAmbiguous:
		return i18n.T("Ambiguous name"), i18n.T("A name matches more than one person or item. The client was told which.")
	case backlog.ArgumentUnknown:
		return i18n.T("Unknown argument"), i18n.T("The call had an argument that the tool does not take.")
	case backlog.ArgumentMissing:
		return i18n.T("Argument missing"), i18n.T("The call lacked an argument that the tool needs.")
	case activity.ReasonInterrupted:
		return i18n.T("Interrupted"), i18n.T("The client or the server ended during the call.")
	}
	return backlogWords(backlog.Kind(reason))
}

func backlogWords(kind backlog.Kind) (text, advice string) {
	switch kind {
	case backlog.BadKey:
		return i18n.T("API key refused"), i18n.T("Copy the key again, or issue a new one in Backlog under Personal Settings, API.")
	case backlog.Forbidden:
		return i18n.T("Not permitted"), i18n.T("Your role, plan or network address does not allow it. Ask an administrator of the space.")
	case backlog.NotFound:
		return i18n.T("Not found"), i18n.T("Check the address, key or name.")
	case backlog.RateLimited:
		return i18n.T("Rate limit reached"), i18n.T("Backlog limits requests per minute. Wait a minute and try again.")
	case backlog.Timeout:
		return i18n.T("Timed out"), i18n.T("Backlog did not answer in time. Check the network and try again.")
	case backlog.Network:
		return i18n.T("Cannot reach Backlog"), i18n.T("Check the address and the network. If your company uses a proxy, set it under Settings, Network. Settings, Diagnosis looks for the cause.")
	case backlog.BadReply:
		return i18n.T("Unexpected reply"), i18n.T("The server did not answer as Backlog does. Check the address and the proxy.")
	case backlog.ServerFault:
		return i18n.T("Backlog failed"), i18n.T("The fault lies with Backlog or a proxy. Try again later.")
	case backlog.Conflict:
		return i18n.T("Changed meanwhile"), i18n.T("It was edited in the meantime, and that edit was left as it is. If a later call made it, undo that call first.")
	case backlog.Rejected:
		return i18n.T("Rejected by Backlog"), i18n.T("Backlog did not accept the values.")
	case backlog.BadInput:
		return i18n.T("Input not understood"), i18n.T("A value is missing or cannot be read.")
	default:
		return "", ""
	}
}

// reasonOf gives an error the reason that the activity log would, or "" if there is no particular one.
func reasonOf(err error) string {
	if _, reason := pipeline.OutcomeOf(err); reason != "failed" {
		return reason
	}
	return ""
}

// worded is an error that is already in the user's language.
type worded string

func (w worded) Error() string { return string(w) }

// explain words an error by its kind. Its own text, in English, follows where it adds facts.
func explain(err error) (summary, detail string) {
	if own, ok := errors.AsType[worded](err); ok {
		return "", string(own)
	}
	reason := reasonOf(err)
	summary, advice := reasonWords(reason)
	refusal, refused := errors.AsType[*refusal.Error](err)
	addsNothing := refused && refusal.Message == err.Error() && reason != reasonNoUndo
	switch {
	case errors.Is(err, clients.ErrChanged):
		return i18n.T("The file changed meanwhile"), i18n.T("Nothing was written. Try again.")
	case reason == string(backlog.Network):
		return summary, networkCause(err) + advice
	case summary == "" && errors.Is(err, fs.ErrPermission):
		return i18n.T("No permission for a file or folder"), err.Error()
	case summary == "":
		return "", err.Error()
	case addsNothing || reason == string(backlog.BadKey) || reason == reasonNoKey:
		return summary, advice
	case !i18n.Japanese() && reason != reasonKeychain:
		return summary, err.Error()
	}
	return summary, advice + "\n" + err.Error()
}

// networkCause is a line for the causes that a person can act on, or nothing.
func networkCause(err error) string {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return i18n.T("This computer does not trust the server's certificate.") + "\n"
	}
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return i18n.T("No server of that name was found.") + "\n"
	}
	return ""
}

// clock gives the time of today's moments, and the date too of others.
func clock(moment time.Time) string {
	moment = moment.Local()
	if moment.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return moment.Format(time.TimeOnly)
	}
	return moment.Format("01/02 15:04")
}

func durationText(duration time.Duration) string {
	if duration < time.Second {
		return fmt.Sprintf("%d ms", max(duration.Milliseconds(), 1))
	}
	return i18n.T("%.1f s", duration.Seconds())
}

func sizeText(bytes int) string {
	if bytes < 1000 {
		return fmt.Sprintf("%d B", bytes)
	}
	return fmt.Sprintf("%.1f KB", float64(bytes)/1000)
}
