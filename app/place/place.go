// Package place names the places of the window, so that a page, the tray or a
// notification can lead to one without knowing how it is drawn.
package place

// Page is one entry of the window's sidebar, or the approval dialog.
type Page string

// The pages.
const (
	Setup    Page = "setup"
	Activity Page = "activity"
	Review   Page = "review"
	Clients  Page = "clients"
	Tools    Page = "tools"
	Settings Page = "settings"
	// Approval is the dialog, which has a window of its own.
	Approval Page = "approval"
)

// Place is a page and something on it. The zero Place is wherever the window already is.
type Place struct {
	Page Page `json:"page,omitempty"`
	// Item is a tab, or the id of a call or proposal.
	Item string `json:"item,omitempty"`
}

// The tabs.
var (
	BuiltinTools = Place{Tools, "builtin"}
	CustomTools  = Place{Tools, "custom"}
	Spaces       = Place{Settings, "spaces"}
	General      = Place{Settings, "general"}
	Network      = Place{Settings, "network"}
	Diagnosis    = Place{Settings, "diagnosis"}
)

// Top is the page with nothing chosen on it.
func (p Page) Top() Place { return Place{Page: p} }

// At is an item on the page.
func (p Page) At(item string) Place { return Place{p, item} }
