package words

import (
	"sync"

	"backlog-mcp/app/clients"
	"backlog-mcp/app/i18n"
	"backlog-mcp/mcp/activity"
)

// WindowClient is the client of the calls that the window itself makes.
const WindowClient = "backlog-mcp app"

var productNames sync.Map // a client's own name → the product's name, or ""

// Product returns the supported client that introduces itself by this name, or "".
func Product(name string) string {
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

// Client names the client of a call.
func Client(name string) string {
	switch product := Product(name); {
	case name == WindowClient:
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

// Stale says what is out of date in a client's entry.
func Stale(reason clients.Reason) string {
	return map[clients.Reason]string{
		clients.ProgramMissing: i18n.T("It starts this program from a place where it no longer is."),
		clients.OtherProgram:   i18n.T("It starts another copy of this program."),
		clients.OtherHome:      i18n.T("It uses another settings folder."),
		clients.OtherPort:      i18n.T("It connects to another port."),
		clients.OtherToken:     i18n.T("It has an old HTTP token."),
		clients.OtherDemo:      i18n.T("Only one of it and this app uses the demo space."),
	}[reason]
}

// AfterEdit says what to do so that a client notices a change of its file.
func AfterEdit(client clients.Client) string {
	return map[clients.Hint]string{
		clients.QuitAndReopen: i18n.T("Quit %s fully (its tray icon too), then open it again.", client.Name),
		clients.NewSession:    i18n.T("Start a new %s session.", client.Name),
		clients.Restart:       i18n.T("Restart %s.", client.Name),
		clients.Refresh:       i18n.T("Press Refresh in the MCP panel of %s.", client.Name),
		clients.Trust:         i18n.T("%s notices the change by itself, and may ask whether you trust the server.", client.Name),
		clients.Live:          i18n.T("%s notices the change by itself.", client.Name),
	}[client.AfterEdit]
}
