package catalog

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// Whatever the line ends, an edit is a plain replacement, and leaves the bytes around it alone.
func TestReplacementIgnoresLineEnds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) (text string) {
		for range random.IntN(most) {
			text += []string{"a", "語", " ", "\n", "\r\n"}[random.IntN(5)]
		}
		return text
	}
	for range 5000 {
		head, inner, tail := some(12), "<"+some(5)+">", some(12)
		find := withLineEnd(inner, []string{"\n", "\r\n"}[random.IntN(2)])
		got, err := bodyEdit{Edits: []replacement{{find, "X"}}}.apply(head+inner+tail, "", lineGap)
		if err != nil || got != head+"X"+tail {
			t.Fatalf("replacing %q in %q gave %q, %v", find, head+inner+tail, got, err)
		}
	}
}

func TestAppendToDocumentStartsAParagraph(t *testing.T) {
	for _, c := range [][3]string{
		{"one", "two", "one\n\ntwo"}, {"one\n", "\ntwo", "one\n\ntwo"}, {"- one", "- two", "- one\n- two"},
		{"| 1 |\n", "| 2 |", "| 1 |\n| 2 |"}, {"| 1 |", "two", "| 1 |\n\ntwo"}, {"", "one", "one"},
	} {
		if got, err := (bodyEdit{Append: c[1]}).apply(c[0], "", paragraphGap); err != nil || got != c[2] {
			t.Errorf("%q and %q gave %q, %v", c[0], c[1], got, err)
		}
	}
}

func TestEditedTextHasALimit(t *testing.T) {
	if _, err := (bodyEdit{Append: "more"}).apply(strings.Repeat("a", maxBodyBytes), "", lineGap); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}
