package autostart

import (
	"errors"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows/registry"
)

const (
	runKey = `Software\Microsoft\Windows\CurrentVersion\Run`
	// Task Manager notes here which entries the user has disabled.
	approvedKey = `Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run`
)

// windowed swaps the console program for the windowed one beside it, which is the one to start at login.
func windowed(l launch) launch {
	if strings.EqualFold(filepath.Base(l.executable), name+"-cli.exe") {
		l.executable = filepath.Join(filepath.Dir(l.executable), name+".exe")
	}
	return l
}

func register(l launch) error {
	command, err := windowed(l).runCommand()
	if err != nil {
		return err
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	return errors.Join(key.SetStringValue(name, command), key.Close(), deleteValue(approvedKey))
}

func unregister() error { return errors.Join(deleteValue(runKey), deleteValue(approvedKey)) }

func deleteValue(path string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err == nil {
		err = errors.Join(key.DeleteValue(name), key.Close())
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

// registered gives the active command, or "".
func registered() string {
	if approved, err := registry.OpenKey(registry.CURRENT_USER, approvedKey, registry.QUERY_VALUE); err == nil {
		state, _, _ := approved.GetBinaryValue(name)
		_ = approved.Close()
		if len(state) > 0 && state[0]&1 == 1 {
			return ""
		}
	}
	key, err := registry.OpenKey(registry.CURRENT_USER, runKey, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	command, _, _ := key.GetStringValue(name)
	_ = key.Close()
	return command
}

func starts(command string, l launch) bool {
	wanted, _ := windowed(l).runCommand()
	return strings.EqualFold(command, wanted)
}
