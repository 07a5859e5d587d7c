//go:build !headless

// Package ui is the window's look: its theme, layouts and widgets. It knows
// nothing of Backlog or MCP, and all of it runs on the UI thread.
package ui

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Colours that Fyne has no name for.
const (
	ColorSurface fyne.ThemeColorName = "surface"
	ColorSidebar fyne.ThemeColorName = "sidebar"
	colorMuted   fyne.ThemeColorName = "muted"
	colorScrim   fyne.ThemeColorName = "scrim"
	colorKnob    fyne.ThemeColorName = "knob"
	colorNone    fyne.ThemeColorName = "none"
)

// Tone says what a colour means.
type Tone int

// The tones.
const (
	Neutral Tone = iota
	Accent
	Good
	Warn
	Bad
)

func (t Tone) ink() fyne.ThemeColorName {
	return [...]fyne.ThemeColorName{
		colorMuted, theme.ColorNamePrimary, theme.ColorNameSuccess, theme.ColorNameWarning, theme.ColorNameError,
	}[t]
}

func (t Tone) tint() fyne.ThemeColorName {
	return [...]fyne.ThemeColorName{"neutralTint", "accentTint", "goodTint", "warnTint", "badTint"}[t]
}

// Theme is the app's theme, in light and dark.
type Theme struct {
	// Variant is "light" or "dark". Anything else follows the system.
	Variant string
}

// Color implements fyne.Theme.
func (t Theme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	switch t.Variant {
	case "light":
		variant = theme.VariantLight
	case "dark":
		variant = theme.VariantDark
	}
	light, dark, ok := palette(name)
	if !ok {
		return theme.DefaultTheme().Color(name, variant)
	}
	rgba := light
	if variant == theme.VariantDark {
		rgba = dark
	}
	return color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
}

func palette(name fyne.ThemeColorName) (light, dark uint32, ok bool) {
	switch name {
	case theme.ColorNameBackground:
		return 0xf5f7f7ff, 0x15191cff, true
	case ColorSidebar:
		return 0xe9eeeeff, 0x101316ff, true
	case ColorSurface, theme.ColorNameOverlayBackground, theme.ColorNameMenuBackground:
		return 0xffffffff, 0x1e2428ff, true
	case theme.ColorNameButton:
		return 0xffffffff, 0x2a3237ff, true
	case theme.ColorNameInputBackground:
		return 0xffffffff, 0x15191cff, true
	case theme.ColorNameForeground:
		return 0x182426ff, 0xe8edeeff, true
	case colorMuted, theme.ColorNamePlaceHolder:
		return 0x59686bff, 0x9aa8acff, true
	case theme.ColorNameDisabled:
		return 0x94a1a3ff, 0x69767bff, true
	case theme.ColorNameSeparator:
		return 0xdde4e4ff, 0x2f383dff, true
	case theme.ColorNameInputBorder:
		return 0xbcc8c9ff, 0x48555bff, true
	case theme.ColorNamePrimary, theme.ColorNameHyperlink:
		return 0x0b726dff, 0x4fd1c2ff, true
	case theme.ColorNameForegroundOnPrimary, theme.ColorNameForegroundOnError:
		return 0xffffffff, 0x0b1a19ff, true
	case theme.ColorNameSuccess:
		return 0x1a7036ff, 0x6fd58cff, true
	case theme.ColorNameWarning:
		return 0x8a5600ff, 0xf3bd5bff, true
	case theme.ColorNameError:
		return 0xb5281fff, 0xff9188ff, true
	case theme.ColorNameHover:
		return 0x18242610, 0xffffff14, true
	case theme.ColorNameFocus, theme.ColorNameSelection:
		return 0x0b726d30, 0x4fd1c238, true
	case theme.ColorNameScrollBar:
		return 0x18242655, 0xffffff55, true
	case theme.ColorNameScrollBarBackground, colorNone:
		return 0, 0, true
	case theme.ColorNameShadow:
		return 0x00000022, 0x00000055, true
	case colorScrim:
		return 0x10181a70, 0x000000a0, true
	case colorKnob:
		return 0xffffffff, 0xffffffff, true
	case Neutral.tint(), theme.ColorNameDisabledButton:
		return 0xebefefff, 0x2a3237ff, true
	case Accent.tint():
		return 0xd7eeebff, 0x173a39ff, true
	case Good.tint():
		return 0xe1f5e6ff, 0x193524ff, true
	case Warn.tint():
		return 0xfdf1d6ff, 0x3a2f17ff, true
	case Bad.tint():
		return 0xfde7e4ff, 0x432323ff, true
	}
	return 0, 0, false
}

// Font implements fyne.Theme. Japanese comes from the system's fonts.
func (Theme) Font(style fyne.TextStyle) fyne.Resource { return theme.DefaultTheme().Font(style) }

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	switch name {
	case theme.SizeNameText:
		return bodySize
	case theme.SizeNameInputRadius, theme.SizeNameSelectionRadius:
		return controlRadius
	case theme.SizeNameInlineIcon:
		return iconSize
	case theme.SizeNameInnerPadding:
		return 7
	case theme.SizeNameScrollBarSmall:
		return 4
	}
	return theme.DefaultTheme().Size(name)
}

const (
	bodySize      = 14
	smallSize     = 12.5
	iconSize      = 18
	controlHeight = 34
	controlRadius = 7
	cardRadius    = 10
)

func translucent(solid color.Color) color.Color {
	faded := color.NRGBAModel.Convert(solid).(color.NRGBA)
	faded.A = 0x48
	return faded
}
