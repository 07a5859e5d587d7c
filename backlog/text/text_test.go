package text

import "testing"

func TestInvisibleCharactersGoAndRealOnesStay(t *testing.T) {
	for _, kept := range []string{"👨\u200d👩\u200d👧", "葛\U000E0100飾区", "❤\ufe0f 1\ufe0f\u20e3", taggedFlags[1], "שלום\u200f", "plain \xff"} {
		if got, removed := WithoutInvisible(kept); got != kept || removed != 0 {
			t.Errorf("%+q became %+q", kept, got)
		}
	}
	for hidden, want := range map[string]string{
		"ok\U000E0072\U000E006D!":         "ok!",
		"a\u202egnp.exe\u202c \u2066b":    "agnp.exe b",
		"🏴\U000E0072\U000E006D\U000E007F": "🏴",
		"葛\U000E0100\U000E0161\U000E0162": "葛\U000E0100",
		"😀\U000E0161\ufe0f\ufe01\u2062":   "😀\ufe0f",
	} {
		if got, removed := WithoutInvisible(hidden); got != want || removed == 0 {
			t.Errorf("%+q became %+q", hidden, got)
		}
	}
}

func TestVersionIgnoresOnlyLineEnds(t *testing.T) {
	if Version("a\r\nb", "c") != Version("a\nb", "c") {
		t.Error("line ends count")
	}
	if Version("ab", "c") == Version("a", "bc") || Version("a") == Version("a ") {
		t.Error("different texts have one version")
	}
}
