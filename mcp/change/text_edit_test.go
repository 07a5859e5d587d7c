package change

import (
	"math/rand/v2"
	"strings"
	"testing"

	"backlog-mcp/backlog/record"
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
		find := record.WithLineEnd(inner, []string{"\n", "\r\n"}[random.IntN(2)])
		got, err := (&Adjustment{Replacements: []Replacement{{find, "X"}}}).text(head + inner + tail)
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
		if got, err := (&Adjustment{Append: c[1], AsParagraph: true}).text(c[0]); err != nil || got != c[2] {
			t.Errorf("%q and %q gave %q, %v", c[0], c[1], got, err)
		}
	}
}

func TestEditedTextHasALimit(t *testing.T) {
	if _, err := (&Adjustment{Append: "more"}).text(strings.Repeat("a", maxTextBytes)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}
