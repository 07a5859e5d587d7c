package catalogtest

import (
	"sync"
	"testing"

	"github.com/tiktoken-go/tokenizer/codec"
)

var o200k = sync.OnceValue(codec.NewO200kBase)

// Tokens counts text as the o200k_base tokenizer does.
func Tokens(t testing.TB, text string) int {
	t.Helper()
	count, err := o200k().Count(text)
	if err != nil {
		t.Fatal(err)
	}
	return count
}
