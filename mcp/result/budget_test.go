package result

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tiktoken-go/tokenizer/codec"
)

func span(first, last rune) (runes []rune) {
	for r := first; r <= last; r++ {
		runes = append(runes, r)
	}
	return runes
}

func TestNoTextPassesTheBudgetByTheRealTokenizer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tokenizer := codec.NewO200kBase()
	for name, alphabet := range map[string][]rune{
		"lower case": span('a', 'z'), "upper case": span('A', 'Z'), "words": []rune("abcdefghijklmnopqrstuvwxyz      "), "hex": []rune("0123456789abcdef"),
		"numbers": []rune("0123456789, "), "ASCII": span(' ', '~'), "punctuation": span('!', '/'), "controls": span(0, ' '),
		"kana": span('ぁ', 'ヶ'), "kanji": span(0x4e00, 0x9fff), "half-width": span('ｦ', 'ﾟ'), "hangul": span(0xac00, 0xd7a3),
		"emoji": span(0x1f300, 0x1f64f), "rare kanji": span(0x20000, 0x20fff), "prose": []rune("課題の期限を確認し、担当者へ連絡する。API 2\n"),
	} {
		var text strings.Builder
		for i := range 45_000 {
			// The tokenizer takes quadratic time over an unbroken run.
			if text.WriteRune(alphabet[random.IntN(len(alphabet))]); i%200 == 199 {
				text.WriteByte('\n')
			}
		}
		part := FullBudget().TakeText(text.String())
		result := string(MustEncode(struct{ Content string }{part}))
		tokens, err := tokenizer.Count(result)
		characters := len(utf16.Encode([]rune(result)))
		if err != nil || tokens > MaxTokens || characters > MaxCharacters || !Fits(result) {
			t.Errorf("%s: %d tokens, %d characters, fits %v, %v", name, tokens, characters, Fits(result), err)
		}
		if tokens < MaxTokens/4 {
			t.Errorf("%s: only %d tokens were allowed", name, tokens)
		}
	}
}

func TestTextPagesCutAtLineEndsAndLoseNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		longestLine := 1 << random.IntN(16)
		var lines []string
		for size := 0; size < 60_000; {
			length := random.IntN(longestLine + 1)
			lines, size = append(lines, strings.Repeat([]string{"あ", `"`, "x ", "🙂"}[random.IntN(4)], length)), size+length+1
		}
		for rest := strings.Join(lines, "\n"); rest != ""; {
			part := PageBudget().TakeText(rest)
			if part == "" || !utf8.ValidString(part) || !strings.HasPrefix(rest, part) || len(MustEncode(part)) > PageBytes {
				t.Fatalf("a bad part of %d bytes", len(part))
			}
			if rest = rest[len(part):]; rest != "" && longestLine <= 256 && !strings.HasSuffix(part, "\n") {
				t.Fatalf("cut inside a short line: %q", part[len(part)-20:])
			}
		}
	}
}

func TestOversizedResultStaysValidJSON(t *testing.T) {
	result := Render([]string{strings.Repeat("長い\"", 100_000)}, nil)
	if !Fits(result.Text) || !json.Valid([]byte(result.Text)) || !strings.Contains(result.Text, "to get the rest") {
		t.Errorf("%d bytes: %.100s", len(result.Text), result.Text)
	}
}

func FuzzCursor(f *testing.F) {
	f.Add("scope", uint32(7), uint32(0), "7.0.c1")
	f.Fuzz(func(t *testing.T, scope string, first, second uint32, forged string) {
		cursor := Cursor(scope, int64(first), int64(second))
		var a, b int64
		if err := ReadCursor(" "+cursor, scope, &a, &b); err != nil || a != int64(first) || b != int64(second) {
			t.Fatalf("%q gives %d, %d, %v", cursor, a, b, err)
		}
		if ReadCursor(cursor, scope, &a) == nil {
			t.Fatalf("%q passed for a cursor of another shape", cursor)
		}
		if ReadCursor(forged, scope, &a, &b) == nil && (a < 0 || b < 0) {
			t.Fatalf("%q gives a negative position", forged)
		}
	})
}

func TestCursorFitsOnlyItsOwnRequest(t *testing.T) {
	var position int64
	if err := ReadCursor(Cursor("status=1", 20), "status=2", &position); err == nil || position != 0 {
		t.Errorf("position %d, %v", position, err)
	}
}
