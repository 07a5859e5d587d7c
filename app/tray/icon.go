//go:build !headless

package tray

import (
	"encoding/binary"
	"runtime"

	"backlog-mcp/app/words"
	"backlog-mcp/assets"
)

// look is which icon the tray shows.
type look int

const (
	lookOn look = iota
	lookOff
	lookAttention
)

func (t *tray) look() look {
	switch {
	case t.Settings.Err == nil && !t.Settings.On:
		return lookOff
	case len(t.Settings.Spaces) == 0 || len(t.Proposals.Waiting) > 0 || len(t.Problems()) > 0:
		return lookAttention
	}
	return lookOn
}

func (l look) icon() []byte {
	picture := [...][]byte{assets.TrayOn, assets.TrayOff, assets.TrayAttention}[l]
	if runtime.GOOS == "windows" {
		return asICO(picture)
	}
	return picture
}

// asICO wraps a PNG of 64 by 64 pixels in the only format that the tray of Windows takes.
func asICO(picture []byte) []byte {
	const headerSize = 22
	file := []byte{
		0, 0, 1, 0, 1, 0, // an icon file with one picture
		64, 64, 0, 0, 1, 0, 32, 0, // its size, one plane, 32 bits a pixel
	}
	file = binary.LittleEndian.AppendUint32(file, uint32(len(picture)))
	file = binary.LittleEndian.AppendUint32(file, headerSize)
	return append(file, picture...)
}

// titleBesideIcon is the icon's name. macOS would write it into the menu bar.
func titleBesideIcon() string {
	if runtime.GOOS == "darwin" {
		return ""
	}
	return words.AppName
}
