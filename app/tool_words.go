//go:build !headless

package app

func builtinPurpose(name string) string {
	return map[string]string{}[name]
}
