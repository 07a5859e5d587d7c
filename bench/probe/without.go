//go:build !withindex

package main

var linked []any
