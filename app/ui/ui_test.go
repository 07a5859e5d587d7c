//go:build !headless

package ui

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

func randomText(random *rand.Rand, pieces ...string) string {
	var text strings.Builder
	for range random.IntN(40) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestWrapKeepsEveryCharacterWithinTheWidth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text, width := randomText(random, "word", " ", "/", "日本語", "。", "「", "😀"), 1+random.IntN(20)
		lines := wrap(text, float32(width), func(rune) float32 { return 1 })
		if strings.Join(lines, "") != text || slices.ContainsFunc(lines, func(line string) bool { return utf8.RuneCountInString(line) > width }) {
			t.Fatalf("%q at %d: %q", text, width, lines)
		}
	}
}

func TestDiffHoldsBothTextsAndCondenseKeepsEveryChange(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	without := func(kind LineKind, lines []Line) (text string) {
		for _, line := range lines {
			if line.Kind != kind {
				text += line.Text + "\n"
			}
		}
		return text
	}
	marks := func(lines []Line) (marked []string) {
		for _, line := range lines {
			if line.Kind == AddedLine || line.Kind == RemovedLine {
				marked = append(marked, line.Text[line.MarkFrom:line.MarkTo])
			}
		}
		return marked
	}
	pieces := []string{"a", "あ", "い", "\n", "\n", strings.Repeat("長", 200)}
	for range 1000 {
		before, after := randomText(random, pieces...), randomText(random, pieces...)
		lines := Diff(before, after)
		brief, _ := Condense(lines, func(int) string { return "…" })
		if without(AddedLine, lines) != terminated(before) || without(RemovedLine, lines) != terminated(after) || !slices.Equal(marks(brief), marks(lines)) {
			t.Fatalf("%q to %q: %+v", before, after, lines)
		}
	}
}

func TestRevealSpellsOutWhatIsInvisible(t *testing.T) {
	if got, want := Reveal("a\u200bb\r\n\u202e日本\x1b"), "a<U+200B>b\n<U+202E>日本<U+001B>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextContrastMeetsWCAG(t *testing.T) {
	luminance := func(c color.Color) float64 {
		linear := func(channel uint32) float64 { return math.Pow((float64(channel)/0xffff+0.055)/1.055, 2.4) }
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	for _, variant := range []fyne.ThemeVariant{theme.VariantLight, theme.VariantDark} {
		for tone := Neutral; tone <= Bad; tone++ {
			for _, back := range []fyne.ThemeColorName{tone.tint(), ColorSurface, theme.ColorNameBackground} {
				a, b := luminance(Theme{}.Color(tone.ink(), variant)), luminance(Theme{}.Color(back, variant))
				if ratio := max(a, b) / min(a, b); ratio < 4.5 {
					t.Errorf("%s on %s in variant %d: %.1f", tone.ink(), back, variant, ratio)
				}
			}
		}
	}
}
