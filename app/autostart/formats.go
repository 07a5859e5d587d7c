package autostart

import (
	"errors"
	"fmt"
	"html"
	"strings"
	"unicode/utf16"

	"backlog-mcp/settings"
)

// desktopExec quotes twice, as the Desktop Entry specification asks: once as arguments, once as a string.
func (l launch) desktopExec() string {
	escape := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", `$`, `\\$`, `%`, `%%`)
	quote := func(arg string) string { return `"` + escape.Replace(arg) + `"` }
	line := quote(l.executable) + " " + hiddenFlag
	if strings.ContainsAny(l.executable, "=%") { // neither desktops nor env take these in a program's own path
		line = "sh -c " + quote(`exec "$0" "$1"`) + " " + line
	}
	if l.home != "" {
		line = "env " + quote(settings.HomeVariable+"="+l.home) + " " + line
	}
	return "Exec=" + line + "\n"
}

func (l launch) desktopEntry() string {
	return "[Desktop Entry]\nType=Application\nName=" + name + "\nIcon=" + name + "\nTerminal=false\n" + l.desktopExec()
}

// switchedOff tells whether the desktop's own settings have disabled an entry.
func switchedOff(desktopEntry string) bool {
	for line := range strings.Lines(desktopEntry) {
		switch strings.Join(strings.Fields(line), "") {
		case "Hidden=true", "X-GNOME-Autostart-enabled=false":
			return true
		}
	}
	return false
}

func (l launch) launchAgent() string {
	environment := ""
	if l.home != "" {
		environment = fmt.Sprintf("\t<key>EnvironmentVariables</key>\n\t<dict><key>%s</key><string>%s</string></dict>\n", settings.HomeVariable, html.EscapeString(l.home))
	}
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>ProgramArguments</key>
	<array><string>%s</string><string>%s</string></array>
%s	<key>RunAtLoad</key><true/>
	<key>ProcessType</key><string>Interactive</string>
	<key>LimitLoadToSessionType</key><string>Aqua</string>
</dict>
</plist>
`, name, html.EscapeString(l.executable), hiddenFlag, environment)
}

// runCommand is the value for Windows' Run key, which cannot set a variable without cmd.
func (l launch) runCommand() (string, error) {
	const longestRunCommand = 260
	line := `"` + l.executable + `" ` + hiddenFlag
	if l.home != "" {
		line = `cmd.exe /d /v:off /c set "` + settings.HomeVariable + "=" + l.home + `" && start "" ` + line
	}
	if strings.ContainsAny(l.executable+l.home, `"%`) {
		return "", errors.New(`the path of the program or of ` + settings.HomeVariable + ` holds % or ": rename the folder`)
	}
	if len(utf16.Encode([]rune(line))) > longestRunCommand {
		return "", fmt.Errorf("the command is longer than the %d characters that Windows runs at login: move the program to a shorter path", longestRunCommand)
	}
	return line, nil
}
