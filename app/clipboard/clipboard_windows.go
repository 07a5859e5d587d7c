package clipboard

import "github.com/atotto/clipboard"

// Write copies text.
func Write(text string) error { return clipboard.WriteAll(text) }
