//go:build !windows && !darwin

package proxy

import "context"

// On other systems a proxy comes from the environment alone.
func readSystem(context.Context) systemSettings { return systemSettings{} }

var runScript scriptRunner
