package extract

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

// PDFium expects lines to run across. It sorts columns that start at one height from left to right,
// and may put each letter of a column on its own line. So a page with vertical text is laid out here.

// placedLetter is a letter with the middle and the size of its square on the page.
type placedLetter struct {
	letter     rune
	x, y, size float64
	// order is the place of its text object in the file, which is the order in which it was written.
	order int
}

func (t pageText) letterAt(index int) rune {
	got, err := engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: t.letters, Index: index})
	if err != nil {
		return 0
	}
	return rune(got.Unicode)
}

func (t pageText) placed(index int) placedLetter {
	placed := placedLetter{letter: t.letterAt(index)}
	box, err := engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: t.letters, Index: index})
	if err == nil {
		square := box.Rect
		placed.x = float64(square.Left+square.Right) / 2
		placed.y = float64(square.Top+square.Bottom) / 2
		placed.size = float64(max(square.Right-square.Left, square.Top-square.Bottom))
	}
	return placed
}

// isBelow and isBeside tell how a letter follows the one before it.
func (l placedLetter) isBelow(before placedLetter) bool {
	size := max(l.size, before.size)
	return math.Abs(l.x-before.x) < size/2 && l.y < before.y
}

func (l placedLetter) isBeside(before placedLetter) bool {
	size := max(l.size, before.size)
	return math.Abs(l.y-before.y) < size/2 && l.x > before.x-size/2
}

func isJapanese(letter rune) bool {
	return unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// hasColumns looks at a few places for three Japanese letters in a column. Looking at all would double a page's time.
func (t pageText) hasColumns() bool {
	const places, columnLetters = 24, 3
	for start := 0; start < t.count; start += t.count/places + 1 {
		var column []placedLetter
		for index := start; index < t.count && len(column) < columnLetters; index++ {
			next := t.placed(index)
			if unicode.IsSpace(next.letter) {
				continue
			}
			if !isJapanese(next.letter) || len(column) > 0 && !next.isBelow(column[len(column)-1]) {
				break
			}
			column = append(column, next)
		}
		if len(column) == columnLetters {
			return true
		}
	}
	return false
}

// inColumns returns the page's text as it was written, with a line for each column or row.
func (t pageText) inColumns() string {
	var text strings.Builder
	var before placedLetter
	var isColumn, isRow, wantsSpace bool
	for _, next := range t.inWrittenOrder() {
		if unicode.IsSpace(next.letter) && next.letter != '　' {
			wantsSpace = wantsSpace || next.letter == ' '
			continue
		}
		switch {
		case text.Len() == 0:
		case !isRow && next.isBelow(before):
			isColumn = true
		case !isColumn && next.isBeside(before):
			isRow = true
		case isColumn && next.isBeside(before) && next.letter < unicode.MaxASCII && before.letter < unicode.MaxASCII:
			// Two digits stand side by side in a column.
		default:
			text.WriteByte('\n')
			isColumn, isRow, wantsSpace = false, false, false
		}
		isTouching := math.Hypot(next.x-before.x, next.y-before.y) < 1.5*next.size
		if wantsSpace && !(isTouching && next.letter > unicode.MaxLatin1) {
			text.WriteByte(' ')
		}
		text.WriteRune(next.letter)
		before, wantsSpace = next, false
	}
	return text.String()
}

func (t pageText) inWrittenOrder() []placedLetter {
	// The wrapper gives an object a new handle each time, so its outline stands for it.
	orders := map[responses.FPDFPageObj_GetBounds]int{}
	if count, err := engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: t.page}); err == nil {
		for index := range count.Count {
			if got, err := engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: t.page, Index: index}); err == nil {
				numberObjects(got.PageObject, orders)
			}
		}
	}
	var letters []placedLetter
	var order int
	for index := range t.count {
		// A space that PDFium made up has no object, and stays with the letter before it.
		if got, err := engine.FPDFText_GetTextObject(&requests.FPDFText_GetTextObject{TextPage: t.letters, Index: index}); err == nil {
			order = cmp.Or(orders[outlineOf(got.TextObject)], order)
		}
		next := t.placed(index)
		next.order = order
		// A rare kanji comes in two halves.
		if last := len(letters) - 1; last >= 0 && utf16.IsSurrogate(letters[last].letter) {
			letters[last].letter = utf16.DecodeRune(letters[last].letter, next.letter)
			continue
		}
		letters = append(letters, next)
	}
	slices.SortStableFunc(letters, func(a, b placedLetter) int { return a.order - b.order })
	return letters
}

// numberObjects gives the next numbers, from 1, to a text object or to those in a group.
func numberObjects(object references.FPDF_PAGEOBJECT, orders map[responses.FPDFPageObj_GetBounds]int) {
	kind, err := engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return
	}
	if kind.Type == enums.FPDF_PAGEOBJ_TEXT {
		if outline := outlineOf(object); orders[outline] == 0 {
			orders[outline] = len(orders) + 1
		}
	}
	if kind.Type != enums.FPDF_PAGEOBJ_FORM {
		return
	}
	count, err := engine.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
	if err != nil {
		return
	}
	for index := range uint64(count.Count) {
		if got, err := engine.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: index}); err == nil {
			numberObjects(got.PageObject, orders)
		}
	}
}

func outlineOf(object references.FPDF_PAGEOBJECT) responses.FPDFPageObj_GetBounds {
	outline, err := engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object})
	if err != nil {
		return responses.FPDFPageObj_GetBounds{}
	}
	return *outline
}
