// Package examples holds the example packages of custom tools, so that the window can add them.
package examples

import "embed"

// Packages has one folder for each package.
//
//go:embed */*
var Packages embed.FS
