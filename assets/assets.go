// Package assets holds the icons and translations that are built into the binary.
package assets

import "embed"

//go:generate rsvg-convert -w 512 -o icons/app.png icons/app.svg
//go:generate rsvg-convert -w 128 -o icons/window.png icons/app.svg
//go:generate rsvg-convert -w 64 -o icons/tray-on.png icons/tray-on.svg
//go:generate rsvg-convert -w 64 -o icons/tray-off.png icons/tray-off.svg
//go:generate rsvg-convert -w 64 -o icons/tray-attention.png icons/tray-attention.svg

// The icons are PNG, because Linux trays draw nothing for an SVG.
var (
	//go:embed icons/window.png
	WindowIcon []byte
	//go:embed icons/tray-on.png
	TrayOn []byte
	//go:embed icons/tray-off.png
	TrayOff []byte
	//go:embed icons/tray-attention.png
	TrayAttention []byte
)

// The translations are JSON objects from English text to Japanese.
var (
	// Japanese has a file for each package of the app.
	//go:embed translations/ja/*.json
	Japanese embed.FS
	// FindingsJapanese has the doctor's findings, by their codes.
	//go:embed translations/doctor.ja.json
	FindingsJapanese []byte
	// ToolsJapanese says what each built-in tool is for, by its name.
	//go:embed translations/tools.ja.json
	ToolsJapanese []byte
	// ToolkitJapanese covers Fyne's own menus and file dialog.
	//go:embed translations/toolkit.ja.json
	ToolkitJapanese []byte
)

// ArgumentsJapanese words the arguments of the built-in tools.
//
//go:embed translations/arguments.ja.json
var ArgumentsJapanese []byte
