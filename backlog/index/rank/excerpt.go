package rank

import (
	"strings"
	"unicode/utf8"
)

const (
	// passageBytes is about 1,300 characters of Japanese or 650 words of English.
	passageBytes = 4000
	// An excerpt is a few neighbouring pieces: about 70 characters of Japanese or 200 of English.
	pieceBytes    = 50
	excerptPieces = 4
)

// Cut divides a text into the bodies of its passages, at line ends where it can. An empty text has one.
func Cut(text string) []string {
	var parts []string
	for len(text) > passageBytes {
		end := passageBytes
		for !utf8.RuneStart(text[end]) && end > passageBytes-utf8.UTFMax {
			end--
		}
		for _, boundary := range []string{"\n", "。", " "} {
			if at := strings.LastIndex(text[:end], boundary); at > passageBytes/2 {
				end = at + len(boundary)
				break
			}
		}
		parts = append(parts, text[:end])
		text = text[end:]
	}
	return append(parts, text)
}

// Excerpt returns the part of the best passage that matches most, on one line.
func (r Ranked) Excerpt() string {
	if r.scorer == nil {
		return ""
	}
	pieces := cutPieces(singleSpaced(r.Best.Body))
	start := r.scorer.bestWindow(pieces)
	end := min(start+excerptPieces, len(pieces))
	excerpt := strings.TrimSpace(strings.Join(pieces[start:end], ""))
	if start > 0 {
		excerpt = "…" + excerpt
	}
	if end < len(pieces) {
		excerpt += "…"
	}
	return excerpt
}

// bestWindow returns the first of the pieces to show.
func (s *Scorer) bestWindow(pieces []string) int {
	bestStart, bestScore := 0, 0.0
	for start := range max(len(pieces)-excerptPieces+1, 0) {
		// The middle counts again, so that a match has words on both sides.
		score := s.worthOf(pieces[start:start+excerptPieces]) + s.worthOf(pieces[start+1:start+excerptPieces-1])/100
		if score > bestScore {
			bestStart, bestScore = start, score
		}
	}
	return bestStart
}

// worthOf says how much of the query is in pieces. A phrase counts as much as all its words.
func (s *Scorer) worthOf(pieces []string) float64 {
	text := strings.Join(pieces, "")
	worth := s.Overlap(text)
	for _, phrase := range s.phrases {
		if strings.Contains(Fold(text), phrase) {
			worth++
		}
	}
	return worth
}

// cutPieces divides text into short pieces, between words unless a word is very long.
func cutPieces(text string) []string {
	var pieces []string
	start := 0
	for i, r := range text {
		length := i - start
		if length >= pieceBytes && !isWordCharacter(r) || length >= 2*pieceBytes {
			pieces = append(pieces, text[start:i])
			start = i
		}
	}
	return append(pieces, text[start:])
}
