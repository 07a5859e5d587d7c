package doctor

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

const sendReport = "Please put the output of `backlog-mcp doctor --full` in a bug report. It holds nothing private."

type finding struct {
	topic       string
	status      Status
	detail, fix string
}

// Codes lists every value of Check.Code.
func Codes() []string { return slices.Sorted(maps.Keys(findings())) }

func found(code, subject string, cause error) Check {
	f := findings()[code]
	fill := strings.NewReplacer("{subject}", subject).Replace
	check := Check{Topic: f.topic, Subject: subject, Status: f.status, Code: code, Detail: fill(f.detail), Fix: fill(f.fix)}
	if cause != nil {
		check.Cause = cause.Error()
	}
	return check
}

var findings = sync.OnceValue(func() map[string]finding {
	const (
		setProxy = "set it in the app under Settings, or as \"proxy\" in settings.json"
		newKey   = "Enter a key in the app under Settings, or run: backlog-mcp login {subject}"
		unlock   = "Unlock it. On Linux, a Secret Service such as GNOME Keyring or KWallet must be running. " +
			"With no keychain, set BACKLOG_BASE_URL and BACKLOG_API_KEY."
		repair = "Repair it in the app under Clients, or run: backlog-mcp config {client}{http} --install"
	)
	all := map[string]finding{
		"settings_ok": {"settings", OK, "The server is on. Its settings are in {subject}.", ""},
		"settings_unreadable": {"settings", Failed,
			"The settings cannot be used, so every call is refused.",
			"Mend {subject}, or move it away to start afresh."},
		"environment_bad": {"settings", Failed,
			"An environment variable is wrong, so every call is refused.",
			"Correct or unset the variable."},
		"no_space": {"settings", Failed,
			"No Backlog space is connected.",
			"Connect one in the app, or run: backlog-mcp login"},
		"switched_off": {"settings", Warning,
			"The server is switched off, so every call is refused.",
			"Switch it on in the app, or run: backlog-mcp on"},

		"keychain_ok":         {"keychain", OK, "The OS keychain answers.", ""},
		"keychain_not_needed": {"keychain", OK, "The OS keychain cannot be used, and nothing needs it.", ""},
		"keychain_unused": {"keychain", Warning,
			"The OS keychain cannot be used. This space does not need it, but HTTP does.",
			"For HTTP, unlock the keychain or set BACKLOG_MCP_TOKEN."},
		"keychain_failed": {"keychain", Failed, "The OS keychain cannot be used.", unlock},

		"proxy_none": {"proxy", OK, "No proxy is used.", ""},
		"proxy_set":  {"proxy", OK, "Requests go through {subject}.", ""},
		"proxy_from_environment": {"proxy", Warning,
			"The proxy {subject} comes from an environment variable, which AI clients may not pass on.",
			"To be sure, " + setProxy + "."},
		"proxy_invalid": {"proxy", Failed,
			"The proxy setting is not an address.",
			"Write it as http://proxy.example.com:8080: " + setProxy + "."},
		"proxy_unreachable": {"proxy", Failed,
			"The proxy for {subject} cannot be reached.",
			"Check its address and port, or clear the setting if this network has no proxy."},
		"proxy_refused": {"proxy", Failed,
			"The proxy refuses to connect to {subject}.",
			"Ask its administrator to allow {subject}."},
		"proxy_wants_login": {"proxy", Failed,
			"The proxy for {subject} wants a login.",
			"Write it as http://USER:PASSWORD@HOST:PORT: " + setProxy + ". A proxy that takes only a Windows sign-in " +
				"(NTLM or Kerberos) is not supported."},
		"proxy_from_system": {"proxy", OK, "Requests go through {subject}, from this computer's proxy settings.", ""},
		"proxy_from_script": {"proxy", OK,
			"Requests go through {subject}, as this computer's proxy script (PAC) says.",
			""},
		"proxy_script_direct": {"proxy", OK, "This computer's proxy script (PAC) says that Backlog needs no proxy.", ""},
		"proxy_script_failed": {"proxy", Warning,
			"This computer's proxy script (PAC) gives no answer, so it is passed over.",
			"If this network needs a proxy, " + setProxy + "."},

		"demo_space": {"network", OK, "The demo space needs no network and no key.", ""},
		"network_ok": {"network", OK, "{subject} answers, and its certificate is trusted.", ""},
		"network_plain_http": {"network", Warning,
			"{subject} answers over plain HTTP, so the key travels unencrypted.",
			"Connect it again by its https:// address, if it has one."},
		"network_timeout": {"network", Failed,
			"{subject} does not answer in time.",
			"Check the network and any VPN. If this network needs a proxy, " + setProxy + "."},
		"network_unreachable": {"network", Failed,
			"{subject} cannot be reached.",
			"Check the address, the network and any VPN. If this network needs a proxy, " + setProxy + "."},
		"network_no_such_host": {"network", Failed,
			"The name {subject} cannot be looked up.",
			"Check its spelling and the network. If this network needs a proxy, " + setProxy + "."},
		"network_certificate": {"network", Failed,
			"The certificate of {subject} is not trusted.",
			"Check this computer's clock. " +
				"If your company inspects HTTPS or runs its own Backlog, add its root certificate to the OS (on Linux, " +
				"SSL_CERT_FILE works too)."},
		"network_gateway": {"network", Failed,
			"A gateway in front of {subject} turns requests away before Backlog sees the key.",
			"Connect to your company's network or VPN, or ask the gateway's administrator to let /api/v2 through. " +
				"A new key will not help."},
		"network_not_backlog": {"network", Failed,
			"{subject} answers, but not as Backlog does.",
			"Check the space's address; an on-premise one usually ends in /backlog. " +
				"A guest network may want you to sign in first."},

		"key_ok":      {"key", OK, "{subject} accepts the API key.", ""},
		"key_missing": {"key", Failed, "The keychain holds no API key for {subject}.", newKey},
		"key_locked": {"key", Failed,
			"The API key for {subject} cannot be read from the keychain.",
			"Mend the keychain first."},
		"key_refused": {"key", Failed,
			"{subject} refuses the API key.",
			"Issue a new one in Backlog under Personal Settings, API. If BACKLOG_API_KEY is set, correct that. " + newKey},
		"key_forbidden": {"key", Failed,
			"{subject} does not allow this user or this network address.",
			"Ask an administrator of the space about its plan and its IP address restrictions."},
		"key_rate_limited": {"key", Warning, "The rate limit of {subject} is used up.", "Wait a minute and check again."},
		"key_unchecked": {"key", Failed,
			"The API key for {subject} could not be checked.",
			"Deal with the cause, or wait if it lies with Backlog, and check again."},

		"port_free": {"port", OK,
			"Port {subject} is free. HTTP clients need the app, or `backlog-mcp serve`, to be running.",
			""},
		"port_serving": {"port", OK, "backlog-mcp serves HTTP on port {subject}.", ""},
		"port_busy": {"port", Warning,
			"Another program holds port {subject}, so HTTP is unavailable. Stdio clients are unaffected.",
			"Choose another port in the app under Settings, or as \"port\" in settings.json."},

		"no_client": {"client", Warning,
			"No AI client has this server yet.",
			"Add one in the app under Clients, or run: backlog-mcp config CLIENT --install"},
		"program_path": {"client", Failed,
			"This program has no lasting path to give to clients.",
			"Move it to a folder where it will stay, and open it from there."},
		"client_connected": {"client", OK, "{subject} is set up and has connected.", ""},
		"client_not_added": {"client", OK, "{subject} is installed, without this server.", ""},
		"client_never_seen": {"client", Warning,
			"{subject} is set up, but has not connected yet.",
			"Quit {subject} fully, open it again, and look for \"backlog\" among its MCP servers."},
		"client_disabled": {"client", Warning,
			"The server is disabled in {subject}.",
			"Enable \"backlog\" in the MCP settings of {subject}."},
		"client_demo": {"client", Warning,
			"{subject} is set up for the demo space.",
			"For your own space, run: backlog-mcp config {client} --install"},
		"client_unreadable": {"client", Failed,
			"The config file of {subject} cannot be read.",
			"Mend the file. To add the server by hand, run: backlog-mcp config {client}"},
		"client_utf16": {"client", Failed,
			"The config file of {subject} is saved as UTF-16, which clients do not read.",
			"Save it as UTF-8."},
		"client_bom": {"client", Failed,
			"The config file of {subject} starts with a byte order mark, which that client refuses.",
			"Save it as UTF-8 without BOM."},
		"client_not_strict": {"client", Failed,
			"The config file of {subject} has comments or trailing commas, which that client refuses.",
			"Take them out."},
		"client_name_taken": {"client", Warning,
			"{subject} has another server named \"backlog\".",
			"Rename that one, or replace it: backlog-mcp config {client} --install --force"},
		"client_nulab_key": {"client", Warning,
			"{subject} has Nulab's server, with an API key in plain text.",
			"Move the key to the keychain in the app under Clients, or run: backlog-mcp config {client} --install --replace-nulab"},
		"client_program_missing": {"client", Failed,
			"{subject} starts a program that has been moved or deleted.",
			repair},
		"client_other_program": {"client", Warning,
			"{subject} starts another copy of this program, or looks for it on PATH.",
			repair},
		"client_other_home":  {"client", Warning, "{subject} uses another settings folder (BACKLOG_MCP_HOME).", repair},
		"client_other_port":  {"client", Failed, "{subject} connects to another port.", repair},
		"client_other_token": {"client", Failed, "{subject} has an old token.", repair},

		"login_stale": {"login", Warning,
			"Start at login points to another copy of this program, or another settings folder.",
			"Switch it off and on again in the app under Settings."},

		"check_crashed": {"settings", Failed, "One check ran into a bug of this program.", sendReport},

		"space_surveyed": {"space", OK, "Space {subject} was read for the checks below.", ""},
		"space_not_surveyed": {"space", Failed,
			"Space {subject} cannot be read, so its tools were not tried.",
			"Mend the faults above, and check again."},
		"tool_ok":      {"tool", OK, "{subject} works.", ""},
		"tool_untried": {"tool", OK, "{subject} was not tried: nothing was found for it to read.", ""},
		"tool_partial": {"tool", Warning, "{subject} gives an incomplete answer.", sendReport},
		"tool_rate_limited": {"tool", Warning,
			"{subject} was not tried: the rate limit is used up.",
			"Wait a minute and check again."},
		"tool_failed":      {"tool", Failed, "{subject} fails.", sendReport},
		"shapes_ok":        {"backlog", OK, "All {subject} records that were read have the expected types.", ""},
		"shape_unexpected": {"backlog", Warning, "A field has an unexpected type ({subject}).", sendReport},
	}
	for _, assumed := range assumptions() {
		maps.Copy(all, assumed.findings())
	}
	return all
})
