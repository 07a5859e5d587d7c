package words

import (
	"backlog-mcp/app/i18n"
	"backlog-mcp/backlog"
	"backlog-mcp/mcp/activity"
	"backlog-mcp/mcp/pipeline"
)

// Reasons of the activity log that the app acts on.
const (
	ReasonNoKey    = "no_key"
	ReasonKeychain = "keychain"
	ReasonDemo     = "demo"
	ReasonNoUndo   = "cannot_undo"
)

// Outcome words how a call ended. A known reason is more specific, so it is used instead.
func Outcome(outcome activity.Outcome, reason string) string {
	if text := Reason(reason); text != "" {
		return text
	}
	switch outcome {
	case activity.Running:
		return i18n.T("Running")
	case activity.OK:
		return i18n.T("Done")
	case activity.Waiting:
		return i18n.T("Waiting")
	case activity.Refused:
		return i18n.T("Refused")
	case activity.Denied:
		return i18n.T("Not approved")
	case activity.Cancelled:
		return i18n.T("Cancelled")
	default:
		return i18n.T("Failed")
	}
}

// Reason words a reason of the activity log.
func Reason(reason string) string {
	text, _ := reasonWords(reason)
	return text
}

// Advice says what a reason means, or what to do about it.
func Advice(reason string) string {
	_, advice := reasonWords(reason)
	return advice
}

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
	case ReasonDemo:
		return i18n.T("Cannot be undone"), i18n.T("Each AI client has a copy of the demo space of its own, which cannot be undone from here.")
	case ReasonNoUndo:
		return i18n.T("Cannot be undone"), i18n.T("This kind of change cannot be undone.")
	case "outcome_unknown":
		return i18n.T("Outcome unknown"), i18n.T("The change may have been made. Look in Backlog before repeating it.")
	case ReasonKeychain:
		return i18n.T("Keychain unavailable"), i18n.T("API keys are kept in the system's keychain. Unlock it and try again. Linux needs GNOME Keyring or KWallet.")
	case ReasonNoKey:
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
	case activity.ReasonInBackground:
		return i18n.T("Running"), i18n.T("The changes are being made in the background.")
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

// ReasonOf gives an error the reason that the activity log would, or "" if there is no particular one.
func ReasonOf(err error) string {
	if _, reason := pipeline.OutcomeOf(err); reason != "failed" {
		return reason
	}
	return ""
}
